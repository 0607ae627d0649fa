import type { FileInfo } from '../../core/api/records.ts';
import { errorFrom, hasCode, plainError, recheckSignIn } from './client.ts';
import { newKey } from './idempotency.ts';
import { linkHeader } from './link.ts';
import { parseAnswer, request } from './request.ts';

/** `fetch` cannot report how much it has sent. */
function sendFile(
  file: File,
  { entity, field, key }: { entity: string; field: string; key: string },
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<FileInfo> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    const upload = request('POST /api/files', { query: { name: file.name, entity, field } });
    xhr.open(upload.method, upload.path);
    xhr.setRequestHeader('content-type', 'application/octet-stream');
    xhr.setRequestHeader('idempotency-key', key);
    for (const header of Object.entries(linkHeader())) xhr.setRequestHeader(...header);
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    xhr.onerror = () => reject(plainError(0, 'OFFLINE'));
    xhr.onabort = () => reject(signal.reason);
    xhr.onload = () => {
      recheckSignIn(xhr.status);
      if (xhr.status < 300) resolve(parseAnswer(upload, xhr.responseText));
      else reject(errorFrom(xhr.status, xhr.responseText));
    };
    signal.addEventListener('abort', () => xhr.abort());
    xhr.send(file);
  });
}

/** The keys of uploads that have not succeeded, by their field and name. */
const unfinished = new Map<string, string>();

/** A file that is picked again after a lost answer is stored once. */
export async function uploadFile(
  file: File,
  { entity, field }: { entity: string; field: string },
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<FileInfo> {
  const scope = `${entity} ${field} ${file.name}`;
  function sendUnder(key: string) {
    unfinished.set(scope, key);
    return sendFile(file, { entity, field, key }, signal, onProgress);
  }
  const stored = await sendUnder(unfinished.get(scope) ?? newKey()).catch((error: unknown) => {
    // It is another file of the same name.
    if (hasCode(error, 'KEY_REUSED')) return sendUnder(newKey());
    throw error;
  });
  unfinished.delete(scope);
  return stored;
}
