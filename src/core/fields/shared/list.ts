import type { Value } from '../../values/value.ts';
import type { FieldDefinition } from '../definition.ts';
import { FieldFault, wrongType } from '../field-fault.ts';
import type { FieldType } from '../field-types.ts';

/** The most rows, references or files that one field holds. */
export const LONGEST_LIST = 5000;

export function readList(given: unknown): unknown[] | FieldFault {
  if (!Array.isArray(given)) return wrongType((m) => m.complaints.list);
  if (given.length <= LONGEST_LIST) return given;
  return new FieldFault('OUT_OF_RANGE', (m) => m.complaints.listTooLong(LONGEST_LIST), {
    kind: 'max',
    value: String(LONGEST_LIST),
  });
}

function readSet(
  given: unknown,
  readItem: (item: unknown) => Value | FieldFault,
): Value | FieldFault {
  const list = readList(given);
  if (list instanceof FieldFault) return list;
  const items = list.filter((item) => item !== null).map(readItem);
  return (
    items.find((item) => item instanceof FieldFault) ??
    [...new Set(items as Value[])].filter((item) => item !== null)
  );
}

/** The traits of a list of distinct items, each of which fits a field of type `itemType`. */
export function listOf(itemType: FieldType, item: FieldDefinition): Omit<FieldDefinition, 'words'> {
  return {
    keys: item.keys,
    expressionType: (field, entity) => ({ kind: 'list', item: item.expressionType(field, entity) }),
    itemType,
    read: (given, field, isDerived) => readSet(given, (each) => item.read(each, field, isDerived)),
    format: item.format,
    bounds: 'count',
    storage: 'column',
    sorting: 'none',
    isDistinctive: false,
    search: 'none',
    totals: [],
    cell: item.cell,
    jsonSchema: item.jsonSchema,
    sample: item.sample,
  };
}
