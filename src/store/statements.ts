import { BoundedCache } from '../core/memo.ts';

// Each text is built once, since a connection finds a statement faster by a text that it has seen.

const texts = new BoundedCache<string, string>(2000);

/** Takes the cells in the order of `columns`. */
export const inserting = (table: string, columns: string[]) =>
  texts.get(`insert ${table} ${columns.join()}`, () => {
    const places = columns.map((_, index) => `$${index + 1}`);
    return `INSERT INTO ${table} ("${columns.join('", "')}") VALUES (${places.join(', ')})`;
  });

/** Takes the row's id, and then the cells. */
export const updating = (table: string, columns: string[]) =>
  texts.get(`update ${table} ${columns.join()}`, () => {
    const assignments = columns.map((column, index) => `"${column}" = $${index + 2}`);
    return `UPDATE ${table} SET ${assignments.join(', ')} WHERE id = $1`;
  });
