import type { FieldDefinition, TypeKey } from './definition.ts';
import { FIELD_TYPES, type FieldType } from './field-types.ts';

// The questions that other code asks about the type of a field.

interface Typed {
  type: FieldType;
}

export const traitsOf = ({ type }: Typed): FieldDefinition => FIELD_TYPES[type];

export const isFieldType = (name: string): name is FieldType => Object.hasOwn(FIELD_TYPES, name);

/** The names of the types that pass a test, in the order of the table. */
export function fieldTypesWhere(suits: (field: Typed) => unknown = () => true): FieldType[] {
  return (Object.keys(FIELD_TYPES) as FieldType[]).filter((type) => suits({ type }));
}

export const takesKey = (field: Typed, key: TypeKey) => traitsOf(field).keys.includes(key);

export const isList = (field: Typed) => traitsOf(field).itemType !== undefined;

export const holdsFiles = (field: Typed) => traitsOf(field).holdsFiles === true;

/** Whether it holds one value that can be compared. */
export const isSingle = (field: Typed) => !isList(field) && !holdsFiles(field);

export const isFlag = (field: Typed) => traitsOf(field).isFlag === true;

export const isNumeric = (field: Typed) => traitsOf(field).cell === 'number';

/** Whether it holds text that people type, and not a choice. */
export const isFreeText = (field: Typed) => traitsOf(field).bounds === 'length';

/** Whether it holds a date, with or without the time of day. */
export const isTime = (field: Typed) => ['day', 'moment'].includes(traitsOf(field).cell);

export const isSortable = (field: Typed) => traitsOf(field).sorting !== 'none';

export const isSingleChoice = (field: Typed) => takesKey(field, 'options') && !isList(field);

/** Whether it stores references to records, one or many. */
export const isReference = (field: Typed) => takesKey(field, 'to');

export const isSingleReference = (field: Typed) => isReference(field) && !isList(field);

/** Whether it holds a list of references, in a table of links. */
export const hasLinks = (field: Typed) => traitsOf(field).storage === 'links';

export const hasRows = (field: Typed) => traitsOf(field).storage === 'rows';

/** Whether it lists the records that point to its own. */
export const isInverse = (field: Typed) => traitsOf(field).storage === 'inverse';
