import { traitsOf } from '../../core/fields/traits.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { nameInWords } from '../../core/model/names.ts';
import { searchTerms, type Term } from '../../core/values/search-words.ts';
import { asList, type Row, unchanged, type Value } from '../../core/values/value.ts';
import { type Connection, send } from '../database.ts';
import { isStored } from '../schema/names.ts';
import { entryOf } from './tokens.ts';

// Keeps the search index in step with the records.

const UNSEARCHED = ['id', 'version', 'state'];

export const isSearched = (field: Field) =>
  isStored(field) && traitsOf(field).search !== 'none' && !UNSEARCHED.includes(field.name);

export const indexedFields = memoize((entity: Entity) =>
  entity.fields.filter((field) => isSearched(field) && traitsOf(field).search === 'words'),
);

export const pathOf = (entity: Entity, field: Field) => `${entity.name}.${field.name}`;

const searchedCells = memoize((cells: Field[]) => cells.filter(isSearched));

/** Each item and each cell is read by itself, so that two codes side by side do not run together. */
function termsOf(field: Field, value: Value | undefined): Term[] {
  if (typeof value === 'string' && !field.options) return searchTerms(value);
  const terms: Term[] = [];
  const add = (more: Term[]) => {
    for (const term of more) terms.push(term);
  };
  for (const item of asList(value)) {
    if (field.fields)
      for (const cell of searchedCells(field.fields)) add(termsOf(cell, (item as Row)[cell.name]));
    else add(searchTerms(String(item)));
    if (field.options) add(searchTerms(nameInWords(String(item))));
  }
  return terms;
}

export async function indexRecord(
  transaction: Connection,
  entity: Entity,
  before: Row | undefined,
  after: Row,
): Promise<void> {
  const fields = indexedFields(entity);
  if (before && fields.every((field) => unchanged(before[field.name], after[field.name]))) return;
  const entry = entryOf(
    fields.map((field) => [pathOf(entity, field), termsOf(field, after[field.name])]),
  );
  if (!entry) return unindexRecord(transaction, after.id);
  const { put, stored } = transaction.dialect.search;
  const parameters = [after.id, stored(entry)];
  for (const sql of put) await send(transaction, sql, parameters);
}

export async function unindexRecord(transaction: Connection, id: string): Promise<void> {
  for (const sql of transaction.dialect.search.remove) await send(transaction, sql, [id]);
}

/** Brings into the index proper the entries that are waiting for it. */
export async function flushIndex(transaction: Connection): Promise<void> {
  await transaction.dialect.search.flush(transaction);
}
