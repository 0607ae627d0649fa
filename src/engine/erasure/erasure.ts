import type { HistoryItem } from '../../core/api/records.ts';
import { fieldsReadBy } from '../../core/expression/reads.ts';
import { itemType, typeOfField } from '../../core/expression/types.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { ErasedPart } from '../../core/model/lifecycle.ts';
import { asList, own, type Row, type Value, type Values } from '../../core/values/value.ts';
import { commentsTable } from '../../store/tables/comments.ts';
import { filesTable } from '../../store/tables/files.ts';
import { historyAfter } from '../read/history-batches.ts';
import type { WriteContext } from '../write/write-context.ts';

/** What is being erased of one record. It is worked out before anything is removed. */
export interface Erasure {
  entity: Entity;
  id: string;
  /** Whether the record itself goes. */
  isWhole: boolean;
  /** Whether it is a person's name and address that go, and so their account. */
  isAccount: boolean;
  /** The erased fields and cells, and those computed from them: `Claim.note`, `Claim.lines.text`. */
  keys: Set<string>;
  /** The ids of the comments that go. */
  comments: Set<string>;
  /** The record's values: the present ones, then both sides of each change in its history. */
  versions: Values[];
  /** Whether a text, or JSON, quotes an erased text or file name as whole words. */
  isQuotedIn(text: string): boolean;
}

const ENTRIES_AT_ONCE = 500;

function keysOf(entities: Entity[], entity: Entity, part: ErasedPart | undefined): Set<string> {
  const named = entity.fields.filter(({ name }) => !part || part.fields.includes(name));
  const followsFromNamed = ({ compute }: Field) =>
    compute && fieldsReadBy(entities, compute.root).some(({ field }) => named.includes(field));
  const keys = new Set<string>();
  for (const field of entity.fields) {
    // An id says nothing about its record, and what refers to the record keeps it.
    if (field.name === 'id') continue;
    const isErased = named.includes(field) || followsFromNamed(field);
    if (isErased) keys.add(`${entity.name}.${field.name}`);
    for (const cell of field.fields ?? [])
      if (isErased || followsFromNamed(cell)) keys.add(`${entity.name}.${field.name}.${cell.name}`);
  }
  return keys;
}

/** Every version of a record, or only the past ones if it is gone. */
export async function versionsOf(
  { transaction }: WriteContext,
  id: string,
  row?: Row,
): Promise<Values[]> {
  const versions: Values[] = row ? [row] : [];
  for await (const entries of historyAfter(transaction, id, 0, ENTRIES_AT_ONCE)) {
    for (const entry of entries) {
      const changes = Object.entries(JSON.parse(entry.changes) as HistoryItem['changes']);
      for (const side of ['from', 'to'] as const)
        versions.push(Object.fromEntries(changes.map(([name, it]) => [name, it[side] as Value])));
    }
  }
  return versions;
}

/** All that a field has held, with lists taken apart. */
export const valuesEverIn = (versions: Values[], name: string): Value[] =>
  versions.flatMap((version) => asList(own(version, name) as Value));

/** What people typed. Options and numbers are too common to tell one record from another. */
function textsIn(field: Field, values: Value[]): string[] {
  if (field.fields)
    return field.fields.flatMap((cell) =>
      textsIn(cell, valuesEverIn(values as Values[], cell.name)),
    );
  const isTyped = itemType(typeOfField(field, '')).kind === 'text' && !field.options;
  return isTyped ? values.filter((value) => typeof value === 'string') : [];
}

/** Lower case, with one space around each word. JSON's escapes count as spaces. */
const wordsOf = (text: string) =>
  ` ${text} `
    .replace(/\\+[nrt]/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ');

export async function planErasure(
  writing: WriteContext,
  entity: Entity,
  row: Row,
  part: ErasedPart | undefined,
): Promise<Erasure> {
  const { transaction, app } = writing;
  const keys = keysOf(app.model.entities, entity, part);
  const isErased = (name: string) => keys.has(`${entity.name}.${name}`);
  const versions = await versionsOf(writing, row.id, row);
  const texts = entity.fields
    .filter(({ name, compute }) => isErased(name) && !compute)
    .flatMap((field) => textsIn(field, valuesEverIn(versions, field.name)));
  for (const { field, name } of await filesTable.namesIn(transaction, row.id))
    if (isErased(field)) texts.push(name);
  const quotes = [
    ...new Set(texts.flatMap((text) => [text, encodeURIComponent(text)]).map(wordsOf)),
  ].filter((words) => words.trim() !== '');
  const comments = new Set<string>();
  if (!part || part.comments)
    for await (const { id } of commentsTable.ofRecord(transaction, row.id)) comments.add(id);
  return {
    entity,
    id: row.id,
    isWhole: !part,
    isAccount: keys.has('User.email'),
    keys,
    comments,
    versions,
    isQuotedIn(text) {
      const words = wordsOf(text);
      return quotes.some((quote) => words.includes(quote));
    },
  };
}
