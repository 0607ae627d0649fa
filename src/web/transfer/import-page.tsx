import { FileSpreadsheet } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import {
  DATE_ORDERS,
  type DateOrder,
  DECIMAL_MARKS,
  type DecimalMark,
  type ImportPreview,
  LARGEST_IMPORT_MB,
} from '../../core/api/transfer.ts';
import { tablePath } from '../app/paths.ts';
import { t } from '../messages/catalogue.ts';
import { words } from '../messages/transfer.ts';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Loading, Notice } from '../ui/states.tsx';
import { toastFailure } from '../ui/toasts.tsx';
import { Choice } from './choice.tsx';
import { ColumnMapping } from './column-mapping.tsx';
import { FileNotes } from './file-notes.tsx';
import { ImportResult } from './import-result.tsx';
import { failureText } from './reasons.ts';
import type { Upload } from './requests.ts';
import { mayCreateByImport } from './transfer-menu.tsx';
import { usePreview, useRun } from './use-import.ts';

const ENCODINGS = [
  'UTF-8',
  'Windows-1252',
  'Windows-1250',
  'Windows-1251',
  'Windows-1253',
  'Shift_JIS',
  'GB18030',
  'Big5',
  'EUC-KR',
];

function FilePicker({
  file,
  rows,
  onPick,
}: {
  file?: File;
  rows?: number;
  onPick: (file: File) => void;
}) {
  return (
    <div className={`file-drop ${file ? 'chosen' : ''}`}>
      <span className="empty-icon">
        <FileSpreadsheet aria-hidden />
      </span>
      <div className="grow">
        <p className="empty-title">{file?.name ?? words().drop}</p>
        <p className="muted">
          {file ? rows !== undefined && words().rows(rows) : words().dropText}
        </p>
      </div>
      <span className={`button ${file ? '' : 'primary'}`} aria-hidden>
        {file ? words().another : words().choose}
      </span>
      {/* The input covers the whole box, so a file can be dropped anywhere on it. */}
      <input
        type="file"
        aria-label={words().choose}
        accept=".csv,.tsv,.txt,.xlsx"
        onChange={({ target }) => {
          const picked = target.files?.[0];
          if (picked && picked.size > LARGEST_IMPORT_MB * 2 ** 20)
            toastFailure(t.files.tooLarge(LARGEST_IMPORT_MB));
          else if (picked) onPick(picked);
          target.value = '';
        }}
      />
    </div>
  );
}

interface SettingsProps {
  entity: EntityView;
  upload: Upload;
  preview: ImportPreview | undefined;
  change: (changes: Partial<Upload>) => void;
}

function Settings({ entity, upload, preview, change }: SettingsProps) {
  const lines = entity.fields.filter((field) => field.fields && field.updatable);
  const sheets = preview?.sheets ?? [];
  const ways = <Way extends DateOrder | DecimalMark>(all: readonly Way[]) =>
    all.map((way): [Way, string] => [way, words().ways[way]]);
  return (
    <>
      <div className="import-settings">
        {lines.length > 0 && (
          <Choice
            label={words().into}
            value={upload.into}
            options={[
              [entity.name, entity.plural],
              ...lines.map(({ name, label }): [string, string] => [
                `${entity.name}.${name}`,
                words().linesOf(label),
              ]),
            ]}
            onChange={(into) => change({ into, columns: undefined })}
          />
        )}
        {sheets.length > 1 && (
          <Choice
            label={words().sheet}
            value={upload.sheet ?? preview?.sheet}
            options={sheets.map((name) => [name, name])}
            onChange={(sheet) => change({ sheet, columns: undefined })}
          />
        )}
        <Choice
          label={words().dates}
          blank={words().automatic}
          value={upload.dates}
          options={ways(DATE_ORDERS)}
          onChange={(dates) => change({ dates })}
        />
        <Choice
          label={words().numbers}
          blank={words().automatic}
          value={upload.decimal}
          options={ways(DECIMAL_MARKS)}
          onChange={(decimal) => change({ decimal })}
        />
        {!/\.xlsx$/i.test(upload.file.name) && (
          <Choice
            label={words().encoding}
            blank={words().automatic}
            value={upload.encoding}
            options={ENCODINGS.map((name) => [name, name])}
            onChange={(encoding) => change({ encoding, columns: undefined })}
          />
        )}
      </div>
      {entity.can.includes('adopt') && (
        <div>
          <label className="row">
            <input
              type="checkbox"
              checked={upload.adopt}
              disabled={!mayCreateByImport(entity)}
              onChange={() => change({ adopt: !upload.adopt })}
            />
            {words().adopt}
          </label>
          <p className="field-help">{words().adoptText}</p>
        </div>
      )}
    </>
  );
}

export default function ImportPage({ entity }: { entity: EntityView }) {
  const [upload, setUpload] = useState<Upload>();
  const { preview, error, isCurrent } = usePreview(upload);
  const run = useRun(upload);
  const parent = { label: entity.plural, href: tablePath(entity.name) };
  const change = (changes: Partial<Upload>) => setUpload(upload && { ...upload, ...changes });
  const map = (columns: Upload['columns']) =>
    change({ columns: { ...upload?.columns, ...columns } });
  // A file that was mended keeps what was chosen for it.
  const pick = (file: File) =>
    setUpload(
      file.name === upload?.file.name
        ? { ...upload, file }
        : { file, into: entity.name, adopt: !mayCreateByImport(entity) },
    );
  const failure = error ?? run.error;
  const isBlocked = !preview || preview.faults.length > 0 || preview.rows === 0;

  if (run.report?.outcome === 'stored') {
    return (
      <Page title={words().import} parent={parent} width="narrow">
        <div className="stack">
          <ImportResult report={run.report} />
          <div className="form-actions">
            <Button onClick={() => setUpload(undefined)}>{words().importAnother}</Button>
            <Link className="button primary" href={parent.href}>
              {words().show}
            </Link>
          </div>
        </div>
      </Page>
    );
  }
  return (
    <Page title={words().import} parent={parent} width="narrow">
      <div className="stack">
        <fieldset
          className="stack import-form"
          disabled={run.progress !== undefined}
          aria-busy={!isCurrent}
        >
          <FilePicker file={upload?.file} rows={preview?.rows} onPick={pick} />
          {upload && <Settings entity={entity} upload={upload} preview={preview} change={change} />}
          {upload && !preview && !error && <Loading />}
          {preview && (
            <>
              <ColumnMapping
                preview={preview}
                chosen={upload?.columns ?? {}}
                onChoose={(column, field) => map({ [column]: field })}
              />
              <FileNotes
                preview={preview}
                onSkip={(names) => map(Object.fromEntries(names.map((name) => [name, null])))}
              />
            </>
          )}
        </fieldset>
        {failure !== undefined && <Notice tone="error">{failureText(failure)}</Notice>}
        {run.report && <ImportResult report={run.report} />}
        {run.progress && (
          <div className="row">
            <progress
              className="grow"
              value={run.progress.done}
              max={run.progress.total}
              aria-label={words().working}
            />
            <span className="muted">
              {words().progress(run.progress.done ?? 0, preview?.rows ?? 0)}
            </span>
            <Button autoFocus onClick={run.cancel}>
              {t.common.cancel}
            </Button>
          </div>
        )}
        {preview && !run.progress && (
          <div className="form-actions">
            <Button disabled={isBlocked} busy={!isCurrent} onClick={() => run.start(true)}>
              {words().check}
            </Button>
            <Button
              look="primary"
              disabled={isBlocked}
              busy={!isCurrent}
              onClick={() => run.start(false)}
            >
              {words().importRows(preview.rows)}
            </Button>
          </div>
        )}
      </div>
    </Page>
  );
}
