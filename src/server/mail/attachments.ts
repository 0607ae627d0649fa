import { buffer } from 'node:stream/consumers';
import { findDocument, typstTemplateOf } from '../../core/model/document.ts';
import type { DeliveryRow, MailPayload } from '../../engine/calls/delivery.ts';
import { storedFile } from '../../engine/files/storage.ts';
import { documentsTable } from '../../store/tables/documents.ts';
import type { Site } from '../site.ts';

/** Encoded, this is a little under the 25 MB that the large providers take. */
const MOST_BYTES = 18 * 1024 * 1024;

export interface Attached {
  name: string;
  type: string;
  bytes: Buffer;
}

type Part = MailPayload['attach'][number];

/** Undefined for a file that has been deleted since. Its bytes are read only when they are wanted. */
async function opened({ app, folder }: Site, delivery: DeliveryRow, part: Part) {
  if ('file' in part) {
    const found = await storedFile(app, part.file);
    return found && { ...found.file, read: () => buffer(found.content) };
  }
  const { renderDocument } = await import('../documents/render.ts');
  const template = typstTemplateOf(findDocument(app.model, delivery.entity ?? '', part.document));
  // A record that has been deleted since took its kept file along, but the mail has the values.
  const { kept } = part.fixed;
  const isGone = kept && !(await documentsTable.byKey(app.database, kept));
  const fixed = isGone ? { ...part.fixed, kept: undefined } : part.fixed;
  const made = await renderDocument(
    { app, folder },
    fixed.kind === 'pdf' ? { ...fixed, template } : fixed,
  );
  return { ...made, size: made.bytes.length, read: async () => made.bytes };
}

/** Throws a refusal if a document cannot be made. */
export async function attachmentsOf(site: Site, delivery: DeliveryRow, parts: Part[]) {
  const [attached, tooLarge] = [[] as Attached[], [] as string[]];
  let room = MOST_BYTES;
  for (const part of parts) {
    const file = await opened(site, delivery, part);
    if (file && file.size > room) tooLarge.push(file.name);
    else if (file) {
      room -= file.size;
      attached.push({ name: file.name, type: file.type, bytes: await file.read() });
    }
  }
  return { attached, tooLarge };
}
