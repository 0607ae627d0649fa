import type { JsonValue } from '../../core/api/records.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { BoundedCache, memoize } from '../../core/memo.ts';
import {
  editableConstantsOf,
  firstValuesOf,
  readConstant,
} from '../../core/model/editable-constants.ts';
import type { Model } from '../../core/model/model.ts';
import { own, type Values } from '../../core/values/value.ts';
import type { Connection, Reader } from '../../store/database.ts';
import { policiesTable } from '../../store/tables/policies.ts';
import type { App } from '../context.ts';

// The values that people have given to editable constants are one JSON object in the database. Each
// request and each transaction reads it first, so an edit holds at once on every process. An
// application without editable constants never reads it.

/** By name, in the form that the API takes. A constant that nobody has edited is absent. */
export type Edits = Record<string, JsonValue>;

/** A subquery, so that it can be read along with something else. */
export const STORED_EDITS = policiesTable.valueSql('constants');

const parseEdits = (stored: unknown): Edits => JSON.parse(String(stored ?? '{}'));

export async function readEdits(reader: Reader): Promise<Edits> {
  return parseEdits((await reader.cells(`SELECT ${STORED_EDITS}`))[0]?.[0]);
}

export async function storeEdits(transaction: Connection, edits: Edits): Promise<void> {
  await policiesTable.put(transaction, 'constants', JSON.stringify(edits));
}

/** An edit that does not fit is passed over. A migration lets none through. */
export function valuesWith(model: Model, edits: Edits): Values {
  const values = { ...firstValuesOf(model) };
  for (const constant of editableConstantsOf(model)) {
    const edit = own(edits, constant.name);
    const value = edit === undefined ? edit : readConstant(edit, constant, model.purpose);
    if (value !== undefined && !(value instanceof FieldFault)) values[constant.name] = value;
  }
  return values;
}

/** The same edits give the same object, by which compiled queries are found again. */
const parsed = memoize((_: Model) => new BoundedCache<unknown, Values>(4));

/** Takes up what `STORED_EDITS` gave, for the contexts that are made from now on. */
export function adoptEdits(app: App, stored: unknown): void {
  const { model } = app;
  app.constants = parsed(model).get(stored, () => valuesWith(model, parseEdits(stored)));
}

export const hasEditableConstants = ({ model }: App) => editableConstantsOf(model).length > 0;
