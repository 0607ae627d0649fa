import type { FieldView } from '../../core/api/application.ts';
import { hasRows, isList } from '../../core/fields/traits.ts';
import type { Values } from '../api/writes.ts';
import { asList } from '../format/values.ts';
import { type Edits, isWritable, type Row, rowsOf } from './edits.ts';

type Item = string | { id: string };

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const keyOf = (item: Item) => (typeof item === 'string' ? item : item.id);

function mergeItems(mine: Item[], before: Item[], after: Item[]): Item[] {
  const has = (items: Item[], item: Item) => items.some((each) => keyOf(each) === keyOf(item));
  return [
    ...mine.filter((item) => has(after, item) || !has(before, item)),
    ...after.filter((item) => !has(before, item) && !has(mine, item)),
  ];
}

/** A line that they removed stays only if this person typed in it, and is then saved as a new one. */
function mergeRows(columns: FieldView[], mine: Row[], before: Row[], after: Row[]): Row[] {
  const cellsIn = (rows: Row[], key: string) => rows.find((row) => row.key === key)?.cells;
  const kept = mine.flatMap((row) => {
    const old = cellsIn(before, row.key);
    if (!old) return row;
    const theirs = cellsIn(after, row.key);
    const typed = columns
      .filter((cell) => isWritable(cell) && !same(row.cells[cell.name], old[cell.name]))
      .map(({ name }) => [name, row.cells[name]]);
    if (!theirs) return typed.length > 0 ? row : [];
    const cells = mergeEdits(columns, Object.fromEntries(typed), old, theirs);
    return { key: row.key, cells: { ...theirs, ...cells } };
  });
  return [...kept, ...after.filter(({ key }) => !cellsIn(before, key) && !cellsIn(mine, key))];
}

/**
 * Carries edits of `before` over to `after`, which someone else saved. A list is saved whole, so it
 * must take in their changes, or touching one line would undo their work on all the others.
 */
export function mergeEdits(
  fields: FieldView[],
  edits: Edits,
  before: Values,
  after: Values,
): Edits {
  const merged = { ...edits };
  for (const field of fields) {
    const { name, fields: columns = [] } = field;
    if (!isList(field) || !Object.hasOwn(edits, name) || !Object.hasOwn(after, name)) continue;
    merged[name] = hasRows(field)
      ? mergeRows(columns, asList(edits[name]), rowsOf(before[name]), rowsOf(after[name]))
      : mergeItems(asList(edits[name]), asList(before[name]), asList(after[name]));
  }
  return merged;
}

/**
 * What is left to save of `edits`, once the earlier edits `sent` turn out to have been stored as
 * `saved`. The lines that were added then take the ids they were given, or they would be added again.
 */
export function editsSince(fields: FieldView[], edits: Edits, sent: Edits, saved: Values): Edits {
  const later = fields
    .filter(({ name }) => Object.hasOwn(edits, name) && !same(edits[name], sent[name]))
    .map(({ name, type }) => {
      if (!hasRows({ type })) return [name, edits[name]];
      const sentKeys = asList<Row>(sent[name]).map(({ key }) => key);
      const savedIds = rowsOf(saved[name]).map(({ key }) => key);
      const addedKeys = sentKeys.filter((key) => !savedIds.includes(key));
      const addedIds = savedIds.filter((id) => !sentKeys.includes(id));
      const withId = (row: Row) => ({
        ...row,
        key: addedIds[addedKeys.indexOf(row.key)] ?? row.key,
      });
      return [name, asList<Row>(edits[name]).map(withId)];
    });
  return Object.fromEntries(later);
}
