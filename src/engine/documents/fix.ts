import type { Actor } from '../../core/access/actor.ts';
import { refusal } from '../../core/errors.ts';
import { DOCUMENT_FORMATS, type Document } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { isStorable } from '../../core/values/text.ts';
import type { Row } from '../../core/values/value.ts';
import { loadRow } from '../../store/rows.ts';
import { documentsTable } from '../../store/tables/documents.ts';
import { readableFields } from '../access/row-access.ts';
import { type Context, notFound } from '../context.ts';
import { readableIds } from '../read/get.ts';
import { eachRecord, type ListRequest } from '../read/list.ts';
import type { FixedDocument } from './fixed.ts';
import { cleanFileName, fixLive } from './live.ts';
import { readsAll } from './uses.ts';

const MOST_RECORDS = 500;
const LARGEST_BATCH_MB = 16;

/**
 * A record's document as `actor` may have it: the kept one if there is one, else its values now.
 * Undefined if they cannot read the record, or not all that the kept one holds.
 */
export async function fixDocument(
  context: Context,
  actor: Actor,
  entity: Entity,
  record: Row,
  document: Document,
): Promise<FixedDocument | undefined> {
  const kept = { record: record.id, name: document.name };
  const stored = await documentsTable.fixed(context.reader, kept);
  if (!stored) return fixLive(context, actor, entity, record, document);
  const reader = { ...context, actor };
  if ((await readableFields(reader, entity, record)).size === 0) return undefined;
  if (!(await readsAll(reader, await documentsTable.namedUses(context.reader, kept))))
    return undefined;
  return { ...JSON.parse(stored.fixed), kept };
}

function documentNamed(entity: Entity, name: string): Document {
  const document = findNamed(entity.documents ?? [], name);
  if (document) return document;
  throw refusal('NOT_FOUND', (m) => m.documents.unknown(entity.label, name.slice(0, 100)));
}

async function fixStored(
  context: Context,
  entity: Entity,
  id: string,
  document: Document,
  fix = fixDocument,
) {
  const isReadable = isStorable(id) && (await readableIds(context, entity.name, [id])).has(id);
  const record = isReadable && (await loadRow(context.reader, context.app.model, entity, id));
  if (!record) throw notFound(entity);
  const fixed = await fix(context, context.actor, entity, record, document);
  if (fixed) return fixed;
  throw refusal('FORBIDDEN', (m) => m.documents.holdsHidden(document.label));
}

export const documentOf = (context: Context, entity: Entity, id: string, name: string) =>
  fixStored(context, entity, id, documentNamed(entity, name));

/** Passes over a kept one, for an author who is working on the template. */
export const liveDocumentOf = (context: Context, entity: Entity, id: string, name: string) =>
  fixStored(context, entity, id, documentNamed(entity, name), fixLive);

export interface Batch {
  kind: Document['kind'];
  fileName: string;
  documents: FixedDocument[];
}

/** `ids` are written between commas. */
type Chosen = Pick<ListRequest, 'where' | 'q' | 'sort'> & { ids?: string };

/** It stops at one more than a file may hold. */
async function idsOf(context: Context, entity: Entity, { ids, ...list }: Chosen) {
  if (ids && Object.values(list).some(Boolean))
    throw refusal('BAD_REQUEST', (m) => m.documents.idsAlone, 'ids');
  if (ids) return [...new Set(ids.split(','))];
  const found: string[] = [];
  for await (const { id } of eachRecord(context, entity, { ...list, only: ['id'] }))
    if (found.push(id) > MOST_RECORDS) break;
  return found;
}

/** One document for each record of a list, in its order. */
export async function documentsOf(
  context: Context,
  entity: Entity,
  name: string,
  chosen: Chosen,
): Promise<Batch> {
  const document = documentNamed(entity, name);
  const ids = await idsOf(context, entity, chosen);
  if (ids.length > MOST_RECORDS)
    throw refusal('TOO_LARGE', (m) => m.documents.tooMany(MOST_RECORDS), 'where');
  const documents: FixedDocument[] = [];
  let size = 0;
  for (const id of ids) {
    const fixed = await fixStored(context, entity, id, document);
    documents.push(fixed);
    size += JSON.stringify({ ...fixed, template: undefined }).length;
    if (size > LARGEST_BATCH_MB * 1024 * 1024)
      throw refusal('TOO_LARGE', (m) => m.documents.tooLarge(LARGEST_BATCH_MB), 'where');
    // SQLite answers without a pause, so other requests get their turn here.
    await new Promise(setImmediate);
  }
  const { kind } = document;
  const fileName = cleanFileName(entity.plural) + DOCUMENT_FORMATS[kind].extension;
  return { kind, fileName, documents };
}
