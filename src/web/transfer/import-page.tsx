import { useState } from 'react';
import { Link } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import { t } from '../messages/catalogue.ts';
import { words } from '../messages/transfer.ts';
import { mayCreateByImport } from '../model/application.ts';
import { tablePath } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Loading, Notice } from '../ui/states.tsx';
import { ColumnMapping } from './column-mapping.tsx';
import { FileNotes } from './file-notes.tsx';
import { FilePicker } from './file-picker.tsx';
import { ImportResult } from './import-result.tsx';
import { unmarkedName } from './marked-download.tsx';
import { failureText } from './reasons.ts';
import type { Upload } from './requests.ts';
import { Settings } from './settings.tsx';
import { usePreview, useRun } from './use-import.ts';

export default function ImportPage({ entity }: { entity: EntityView }) {
  const [upload, setUpload] = useState<Upload>();
  const { preview, error, isCurrent } = usePreview(upload);
  const run = useRun(entity.name, upload);
  const parent = { label: entity.plural, href: tablePath(entity.name) };
  const change = (changes: Partial<Upload>) => setUpload(upload && { ...upload, ...changes });
  const map = (columns: Upload['columns']) =>
    change({ columns: { ...upload?.columns, ...columns } });
  // A file that was mended keeps what was chosen for it.
  const pick = (file: File) =>
    setUpload(
      upload && unmarkedName(file.name) === unmarkedName(upload.file.name) && !error
        ? { ...upload, file }
        : { file, into: entity.name, adopt: !mayCreateByImport(entity) },
    );
  const failure = error ?? run.error;
  const isBlocked = !preview || preview.faults.length > 0 || preview.rows === 0;

  if (upload && run.report?.outcome === 'stored') {
    return (
      <Page title={words().import} parent={parent} width="narrow">
        <div className="stack">
          <ImportResult report={run.report} upload={upload} />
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
        {upload && run.report && <ImportResult report={run.report} upload={upload} />}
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
