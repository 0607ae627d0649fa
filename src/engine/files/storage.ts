import { randomUUID } from 'node:crypto';
import { personOf } from '../../core/access/actor.ts';
import type { FileInfo } from '../../core/api/records.ts';
import { fault, faultOfField, invalid, refusal } from '../../core/errors.ts';
import { acceptFault, describeSize, largestUpload } from '../../core/fields/accept.ts';
import { holdsFiles } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { isStorable } from '../../core/values/text.ts';
import { BACKGROUND, type Caller } from '../../store/database.ts';
import { FairShare } from '../../store/fair-share.ts';
import {
  type FileRow,
  fileChunksTable,
  filesTable,
  fileUsesTable,
} from '../../store/tables/files.ts';
import type { App, Context } from '../context.ts';
import { writableFieldAt } from '../field-path.ts';
import { findRecord } from '../read/get.ts';
import { transact } from '../revision.ts';
import { type KeyedRequest, once, withFileContent } from '../write/idempotency.ts';
import { identify } from './content.ts';
import { type Content, partsOf, type Spooled, withSpooled } from './spool.ts';

// Bytes live in the database, in chunks, so that every process sees them and one backup holds all.

const CHUNK_BYTES = 512 * 1024;
const LONGEST_NAME = 200;

/** Storing a file is a long write, which other people's writes wait for. Each caller stores one at a time. */
const storing = new FairShare(2);

export interface Upload {
  entity: Entity;
  field: string;
  name: string;
  /** The size that the client announced. It is not trusted: the bytes are counted as they arrive. */
  size?: number;
  content: Content;
  caller?: Caller;
  keyed?: KeyedRequest;
}

/** Drops folders, and the control and direction marks that could disguise an extension. */
function cleanName(name: string): string {
  const plain = name
    .replace(/^.*[/\\]/s, '')
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '')
    .normalize('NFC')
    .trim();
  return [...plain].slice(-LONGEST_NAME).join('') || 'file';
}

export async function storeUpload(context: Context, upload: Upload): Promise<FileInfo> {
  const { app } = context;
  const { field } = writableFieldAt(context, upload.entity, upload.field);
  if (!holdsFiles(field))
    throw refusal('BAD_REQUEST', (m) => m.records.holdsNoFiles(field.label), 'field');
  const largest = largestUpload(field, app.model.limits);
  const tooLarge = () =>
    refusal(
      'TOO_LARGE',
      (m) => m.records.uploadTooLarge(field.label, describeSize(largest)),
      field.name,
    );
  if ((upload.size ?? 0) > largest) throw tooLarge();
  return withSpooled(upload.content, { largest, tooLarge }, (received) =>
    storing.run(upload.caller ?? BACKGROUND, () => store(context, field, upload, received)),
  );
}

async function store(
  context: Context,
  field: Field,
  upload: Upload,
  received: Spooled,
): Promise<FileInfo> {
  const name = cleanName(upload.name);
  if (received.size === 0)
    throw invalid([fault('REQUIRED', field.name, (m) => m.records.emptyFile)]);
  const { type, extensions } = await identify(received.path, name);
  const unfit = acceptFault(field, { type, extensions });
  if (unfit) throw invalid([faultOfField(field.name, field.label, unfit)]);
  // Unguessable, since visitors share one identity.
  const file = { id: randomUUID(), name, size: received.size, type };
  const keyed = await withFileContent(upload.keyed, received.path);
  return transact(context.app, (transaction) =>
    once({ transaction, now: context.now }, keyed, async () => {
      const person = personOf(context.actor)?.id ?? null;
      await filesTable.insert(transaction, {
        ...file,
        extensions: extensions.join(' '),
        person,
        at: context.now,
      });
      let position = 0;
      for await (const bytes of partsOf(received, CHUNK_BYTES))
        await fileChunksTable.insert(transaction, { file: file.id, position: position++, bytes });
      return file;
    }),
  );
}

/** A file follows the fields that hold it. Until one does, only the person who uploaded it sees it. */
async function mayDownload(context: Context, file: FileRow): Promise<boolean> {
  const uses = await fileUsesTable.of(context.reader, file.id);
  if (uses.length === 0) return file.person === personOf(context.actor)?.id;
  for (const use of uses.filter(({ removed_at }) => removed_at === null)) {
    const entity = findNamed(context.app.model.entities, use.entity);
    const view = entity && (await findRecord(context, entity, use.record));
    if (view && Object.hasOwn(view, use.field)) return true;
  }
  return false;
}

async function* chunksOf(app: App, file: FileRow): AsyncGenerator<Buffer> {
  for (let position = 0; position * CHUNK_BYTES < file.size; position++) {
    const bytes = await fileChunksTable.bytesAt(app.database, file.id, position);
    if (!bytes) throw refusal('NOT_FOUND', (m) => m.records.fileDeleted);
    yield bytes;
  }
}

export async function openFile(
  context: Context,
  id: string,
): Promise<{ file: FileInfo; content: AsyncIterable<Buffer> }> {
  const file = isStorable(id) && (await filesTable.byId(context.reader, id));
  if (!file || !(await mayDownload(context, file)))
    throw refusal('NOT_FOUND', (m) => m.records.fileNotFound);
  return { file, content: chunksOf(context.app, file) };
}

/** For a file whose reader was checked when it was put into a mail. */
export async function storedFile(app: App, id: string) {
  const file = await filesTable.byId(app.database, id);
  return file && { file, content: chunksOf(app, file) };
}
