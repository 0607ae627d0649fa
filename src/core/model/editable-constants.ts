import type { JsonValue } from '../api/records.ts';
import { evaluateConstant } from '../expression/evaluate.ts';
import { literal } from '../expression/literals.ts';
import { fieldsReadBy } from '../expression/reads.ts';
import { descendants, type Node, type Type } from '../expression/tree.ts';
import { itemType } from '../expression/types.ts';
import { breaksBound, outOfBound } from '../fields/bounds.ts';
import { FieldFault, wrongType } from '../fields/field-fault.ts';
import { readValue } from '../fields/read-value.ts';
import { writeValue } from '../fields/write-value.ts';
import { memoize } from '../memo.ts';
import { own, type Value, type Values } from '../values/value.ts';
import type { Field } from './entity.ts';
import type { Constant, Model, Purpose } from './model.ts';

// An ordinary constant is inlined as a literal wherever it is used. One with `editableBy` becomes a
// variable instead, whose value comes from `World.constants`.

/** Its `value` is only the first. */
export interface EditableConstant extends Constant {
  editableBy: string[];
  /** The field that its value must fit, or in a list each item. */
  field: Field;
}

/** Every request reads all edited values, so they are kept small. */
const MOST_ITEMS = 200;

export const isEditableConstant = (constant: Constant): constant is EditableConstant =>
  'editableBy' in constant;

export const editableConstantsOf = memoize(({ constants }: Model) =>
  constants.filter(isEditableConstant),
);

/** `roles` holds included ones too. */
export const constantsEditableBy = (model: Model, roles: readonly string[] = []) =>
  editableConstantsOf(model).filter(({ editableBy }) =>
    editableBy.some((it) => roles.includes(it)),
  );

/** The names of the editable constants that an expression mentions itself. */
export const editableConstantsIn = (root: Node): string[] =>
  [...descendants(root)].flatMap((node) =>
    node.kind === 'variable' && node.editable ? node.name : [],
  );

/** Whether an expression reads one, through computed fields too. */
export function readsEditableConstant(model: Model, root: Node): boolean {
  if (editableConstantsOf(model).length === 0) return false;
  const formulas = fieldsReadBy(model.entities, root).flatMap(
    ({ field }) => field.compute?.root ?? [],
  );
  return [root, ...formulas].some((part) => editableConstantsIn(part).length > 0);
}

export const firstValueOf = ({ value }: Constant): Value => evaluateConstant(value.root) ?? null;

export const firstValuesOf = memoize(
  (model: Model): Values =>
    Object.fromEntries(editableConstantsOf(model).map((it) => [it.name, firstValueOf(it)])),
);

/** A constant's value among `values`, in the form that the API takes and gives. */
export const writeConstant = ({ name, field }: EditableConstant, values: Values): JsonValue =>
  writeValue(own(values, name) ?? null, field);

function readItem(given: unknown, field: Field, purpose: Purpose): Value | FieldFault {
  const value = given === null ? null : readValue(given, field, false);
  if (value === null) return new FieldFault('REQUIRED', (m) => m.complaints.required);
  if (value instanceof FieldFault) return value;
  for (const kind of ['min', 'max'] as const) {
    const root = field[kind]?.root;
    const bound = root && { kind, type: root.type, limit: evaluateConstant(root) ?? null };
    if (bound && breaksBound(field, value, bound)) return outOfBound(field, bound, purpose);
  }
  return value;
}

/** Turns what was given for a constant into its value, if it has the type and keeps the bounds. */
export function readConstant(
  given: unknown,
  { type, field }: EditableConstant,
  purpose: Purpose,
): Value | FieldFault {
  if (type.kind !== 'list') return readItem(given, field, purpose);
  if (!Array.isArray(given)) return wrongType((m) => m.complaints.list);
  if (given.length > MOST_ITEMS)
    return new FieldFault('OUT_OF_RANGE', (m) => m.complaints.listTooLong(MOST_ITEMS));
  const items = given.map((item) => readItem(item, field, purpose));
  return items.find((item) => item instanceof FieldFault) ?? (items as Value[]);
}

function literalOf(type: Type, value: Value): Node {
  if (Array.isArray(value))
    return { kind: 'list', type, items: value.map((item) => literalOf(itemType(type), item)) };
  const isNative = typeof value === 'number' || typeof value === 'boolean';
  return literal(type, isNative ? value : String(value));
}

/** A copy of the model in which `values` are the first values. */
export function withFirstValues(model: Model, values: Values): Model {
  if (editableConstantsOf(model).length === 0) return model;
  const constants = model.constants.map((constant) => {
    const value = own(values, constant.name);
    if (value === undefined) return constant;
    return { ...constant, value: { ...constant.value, root: literalOf(constant.type, value) } };
  });
  return { ...model, constants };
}
