import type { FileInfo } from '../../core/api/records.ts';
import { errorFrom, plainError, recheckSignIn, withQuery } from './client.ts';

/** `fetch` cannot report how much it has sent. */
export function uploadFile(
  file: File,
  { entity, field }: { entity: string; field: string },
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<FileInfo> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open('POST', withQuery('/api/files', { name: file.name, entity, field }));
    xhr.setRequestHeader('content-type', 'application/octet-stream');
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    xhr.onerror = () => reject(plainError(0, 'OFFLINE'));
    xhr.onabort = () => reject(signal.reason);
    xhr.onload = () => {
      recheckSignIn(xhr.status);
      if (xhr.status < 300) resolve(JSON.parse(xhr.responseText) as FileInfo);
      else reject(errorFrom(xhr.status, xhr.responseText));
    };
    signal.addEventListener('abort', () => xhr.abort());
    xhr.send(file);
  });
}
