import type { FieldView } from '../../core/api/application.ts';
import type { LineView, Preview } from '../../core/api/records.ts';
import type { Fault } from '../../core/errors.ts';
import {
  hasRows,
  holdsFiles,
  isInverse,
  isList,
  isReference,
  traitsOf,
} from '../../core/fields/traits.ts';
import type { Values } from '../api/writes.ts';
import { widgetOf } from '../fields/widgets.ts';
import { asList, isUnparsed } from '../format/values.ts';

/**
 * The fields that a person has touched. Lines are `Row`s. In the form a cell's path holds its row's
 * key, as in `lines[KEY].amount`, so that an error stays with its row when others come and go.
 */
export type Edits = Record<string, unknown>;

export interface Row {
  key: string;
  cells: Record<string, unknown>;
}

/** What the server expects to come of the edits, by path. */
export interface FormPreview {
  values: Map<string, unknown>;
  hidden: Set<string>;
  currencies?: Preview['currencies'];
  faults: Fault[];
}

export function cellPath(field: string, key: string, cell: string): string {
  return `${field}[${key}].${cell}`;
}

export function isWritable(field: FieldView): boolean {
  return !field.computed && !field.readonly && !isInverse(field);
}

export function rowsOf(lines: unknown): Row[] {
  return asList<LineView>(lines).map(({ id, ...cells }) => ({ key: id, cells }));
}

function wireValue(field: FieldView, value: unknown): unknown {
  if (value === null || isUnparsed(value)) return null;
  if (isReference(field) || holdsFiles(field)) {
    const ids = asList<{ id: string }>(value).map(({ id }) => id);
    return isList(field) ? ids : ids[0];
  }
  return traitsOf(field).isWhole && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** What to send: touched fields that apply, with references as ids and no computed cells. */
export function payloadOf(
  fields: FieldView[],
  edits: Edits,
  hidden: ReadonlySet<string>,
  stored: Values = {},
): Values {
  const entries = fields
    .filter(({ name }) => Object.hasOwn(edits, name) && !hidden.has(name))
    .map((field) => {
      if (!hasRows(field)) return [field.name, wireValue(field, edits[field.name])];
      const storedIds = new Set(rowsOf(stored[field.name]).map((row) => row.key));
      const lines = asList<Row>(edits[field.name]).map(({ key, cells }) => {
        const columns = (field.fields ?? []).filter(
          (cell) => isWritable(cell) && !hidden.has(cellPath(field.name, key, cell.name)),
        );
        return {
          ...(storedIds.has(key) ? { id: key } : {}),
          ...payloadOf(columns, cells, new Set()),
        };
      });
      return [field.name, lines];
    });
  return Object.fromEntries(entries);
}

export function unparsedFaults(fields: FieldView[], edits: Edits, prefix = ''): Fault[] {
  return fields.flatMap((field): Fault[] => {
    const value = edits[field.name];
    if (hasRows(field)) {
      return asList<Row>(value).flatMap(({ key, cells }) =>
        unparsedFaults(field.fields ?? [], cells, cellPath(field.name, key, '')),
      );
    }
    if (!isUnparsed(value)) return [];
    const message = widgetOf(field).typing?.(field).complaint ?? '';
    return [{ code: 'WRONG_TYPE', field: prefix + field.name, message, authored: true }];
  });
}

/** Turns the server's `lines[2].amount` into the form's path, given the rows that were sent. */
function keyedPath(path: string, edits: Edits, stored: Values): string {
  return path.replace(/^(\w+)\[(\d+)\]/, (whole, name: string, index: string) => {
    const rows = Object.hasOwn(edits, name) ? asList<Row>(edits[name]) : rowsOf(stored[name]);
    const row = rows[Number(index)];
    return row ? `${name}[${row.key}]` : whole;
  });
}

export function keyedFaults(faults: Fault[], edits: Edits, stored: Values = {}): Fault[] {
  return faults.map((fault) => ({
    ...fault,
    field: fault.field && keyedPath(fault.field, edits, stored),
  }));
}

export function toFormPreview(preview: Preview, fields: FieldView[], edits: Edits): FormPreview {
  // An echo of what was typed would outlast its being discarded.
  const untouched = Object.entries(preview.values).filter(([name]) => !Object.hasOwn(edits, name));
  const values = new Map<string, unknown>(untouched);
  for (const { name } of fields.filter(hasRows)) {
    asList<LineView>(preview.values[name]).forEach((line, index) => {
      for (const [cell, value] of Object.entries(line)) {
        values.set(keyedPath(cellPath(name, String(index), cell), edits, preview.values), value);
      }
    });
  }
  return {
    values,
    hidden: new Set(preview.hidden.map((path) => keyedPath(path, edits, preview.values))),
    currencies: preview.currencies,
    faults: keyedFaults(preview.errors, edits, preview.values),
  };
}

/** The field that a fault is about, or holds the cell that it is about. Empty if there is none. */
export const fieldOf = ({ field }: Fault) => /^\w*/.exec(field ?? '')?.[0] ?? '';
