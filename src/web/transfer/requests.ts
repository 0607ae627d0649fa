import type {
  FileChoices,
  ImportEvent,
  ImportPreview,
  ImportProgress,
  ImportReport,
  Marks,
} from '../../core/api/transfer.ts';
import { errorFrom, plainError, recheckSignIn, withQuery } from '../api/client.ts';

export interface Upload extends FileChoices {
  file: File;
  into: string;
  adopt: boolean;
}

async function send(
  path: string,
  upload: Upload,
  {
    signal,
    dryRun,
    marks,
    key,
  }: { signal?: AbortSignal; dryRun?: boolean; marks?: Blob; key?: string },
): Promise<Response> {
  const { file, into, columns, ...others } = upload;
  const query = {
    ...others,
    dryRun,
    marksLength: marks?.size,
    name: file.name,
    columns: columns && JSON.stringify(columns),
  };
  const headers = {
    'content-type': 'application/octet-stream',
    ...(key && { 'idempotency-key': key }),
  };
  const url = withQuery(`/api/import/${into}${path}`, query);
  const body = marks ? new Blob([file, marks]) : file;
  const response = await fetch(url, { method: 'POST', headers, body, signal }).catch(
    async (error) => {
      if (signal?.aborted) throw error;
      // A browser will not read a file that was saved again after it was chosen.
      const isReadable = await file
        .slice(0, 1)
        .arrayBuffer()
        .then(
          () => true,
          () => false,
        );
      throw plainError(0, isReadable ? 'OFFLINE' : 'FILE_CHANGED');
    },
  );
  if (response.ok) return response;
  recheckSignIn(response.status);
  throw errorFrom(response.status, await response.text());
}

export async function previewFile(upload: Upload, signal: AbortSignal): Promise<ImportPreview> {
  return (await send('/preview', upload, { signal })).json();
}

export async function markFile(upload: Upload, marks: Marks): Promise<Blob> {
  return (await send('/marked', upload, { marks: new Blob([JSON.stringify(marks)]) })).blob();
}

export async function importFile(
  upload: Upload,
  options: { signal: AbortSignal; dryRun: boolean; key?: string },
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportReport> {
  const { body } = await send('', upload, options);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (;;) {
    const piece = await reader?.read().catch(() => undefined);
    if (!piece || piece.done) throw plainError(0, 'INTERRUPTED');
    const lines = (rest + piece.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const event = JSON.parse(line) as ImportEvent;
      if ('report' in event) return event.report;
      if ('error' in event) throw plainError(500, event.error.code, event.error.message);
      onProgress(event.progress);
    }
  }
}
