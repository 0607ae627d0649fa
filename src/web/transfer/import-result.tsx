import { useEffect, useRef } from 'react';
import type { ImportReport, RowFaults } from '../../core/api/transfer.ts';
import { faultText } from '../messages/faults.ts';
import { words } from '../messages/transfer.ts';
import { Notice } from '../ui/states.tsx';
import { MarkedDownload } from './marked-download.tsx';
import { reasonsFor } from './reasons.ts';
import type { Upload } from './requests.ts';

const MOST_SHOWN = 20;

interface RowsProps {
  rows: RowFaults[];
  upload: Upload;
  label: string;
}

function Rows({ rows, upload, label }: RowsProps) {
  return (
    <>
      <ul className="framed refused-rows" aria-label={label}>
        {rows.slice(0, MOST_SHOWN).map((row) => (
          <li key={row.line}>
            <span className="muted">{`${words().line} ${row.line}`}</span>
            <span className="grow">{reasonsFor(row)}</span>
          </li>
        ))}
      </ul>
      <div className="row">
        <MarkedDownload rows={rows} upload={upload} />
      </div>
    </>
  );
}

export function ImportResult({ report, upload }: { report: ImportReport; upload: Upload }) {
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
            ...file.faults.map((fault) => faultText(fault)),
            words().refused(refused.length),
            stopped ? words().stopped : '',
          ].join(' ')}
        </Notice>
      ) : (
        <Notice tone="info">{words()[outcome](records)}</Notice>
      )}
      {refused.length > 0 && <Rows rows={refused} upload={upload} label={words().refusedRows} />}
      {brokenCount > 0 && outcome !== 'refused' && (
        <>
          <Notice tone="warning">{words().broken(brokenCount)}</Notice>
          <Rows rows={broken} upload={upload} label={words().brokenRows} />
        </>
      )}
    </div>
  );
}
