import { fetchFile, saveFile } from '../api/download.ts';
import { request } from '../api/request.ts';
import { documentWords } from '../messages/documents.ts';
import { toastFailure } from '../ui/toasts.tsx';

/** Their ids must fit into an address of 8 kB, which is what proxies commonly allow. */
const MOST_SELECTED = 200;

export async function downloadDocument(entity: string, name: string, ids: string[]): Promise<void> {
  if (ids.length > MOST_SELECTED) return toastFailure(documentWords().tooMany(MOST_SELECTED));
  const file = await fetchFile(
    ids.length === 1
      ? request('GET /api/records/:entity/:id/documents/:name', { entity, name, id: ids.join() })
      : request('GET /api/documents/:entity/:name', { entity, name, query: { ids: ids.join() } }),
  );
  saveFile(file, file.name);
}
