import { Download } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { FileReading, ImportReport, RowFaults } from '../../core/api/transfer.ts';
import { words } from '../messages/transfer.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import { reasonFor, reasonsFor, rowsAsCsv } from './reasons.ts';

const MOST_SHOWN = 20;
const KEPT_MS = 60_000;

function Rows({ rows, file, label }: { rows: RowFaults[]; file: FileReading; label: string }) {
  function download() {
    const href = URL.createObjectURL(rowsAsCsv(rows, file));
    const name = `${file.name.replace(/\.\w+$/, '')} (${label}).csv`;
    Object.assign(document.createElement('a'), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  }
  return (
    <>
      <ul className="framed refused-rows" aria-label={label}>
        {rows.slice(0, MOST_SHOWN).map((row) => (
          <li key={row.line}>
            <span className="muted">{`${words().line} ${row.line}`}</span>
            <span className="grow">{reasonsFor(row, file)}</span>
          </li>
        ))}
      </ul>
      <div className="row">
        <Button icon={Download} onClick={download}>
          {words().downloadRows(rows.length)}
        </Button>
      </div>
    </>
  );
}

export function ImportResult({ report }: { report: ImportReport }) {
  const {
    outcome,
    records,
    refused,
    stopped,
    broken,
    brokenCount,
    files: [file],
  } = report;
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => top.current?.focus(), []);
  if (!file) return null;
  return (
    <div className="stack" ref={top} tabIndex={-1}>
      {outcome === 'refused' ? (
        <Notice tone="error">
          {[
            ...file.faults.map((fault) => reasonFor(fault, file)),
            words().refused(refused.length),
            stopped ? words().stopped : '',
          ].join(' ')}
        </Notice>
      ) : (
        <Notice tone="info">{words()[outcome](records)}</Notice>
      )}
      {refused.length > 0 && <Rows rows={refused} file={file} label={words().refusedRows} />}
      {brokenCount > 0 && outcome !== 'refused' && (
        <>
          <Notice tone="warning">{words().broken(brokenCount)}</Notice>
          <Rows rows={broken} file={file} label={words().brokenRows} />
        </>
      )}
    </div>
  );
}
