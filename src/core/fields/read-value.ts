import { typeOfField } from '../expression/types.ts';
import type { Field } from '../model/entity.ts';
import type { Value } from '../values/value.ts';
import { readChoice } from './choice.ts';
import { FieldFault, wrongType } from './field-fault.ts';
import { readNumber } from './number.ts';
import { readId } from './reference.ts';
import { readEmail, readText, readUrl } from './text.ts';
import { readDate, readDuration, readTime } from './time.ts';

/** The most rows, references or files that one field holds. */
export const LONGEST_LIST = 5000;

export function emptyValue(field: Field): Value {
  if (field.type === 'boolean') return false;
  return typeOfField(field, '').kind === 'list' ? [] : null;
}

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

/**
 * Turns what was given for a field other than lines into its stored value.
 * A derived value comes from an expression, and is rounded where a given one would be refused.
 */
export function readValue(given: unknown, field: Field, isDerived: boolean): Value | FieldFault {
  if (given === null || given === undefined) return emptyValue(field);
  switch (field.type) {
    case 'text':
    case 'longtext':
      return readText(given);
    case 'email':
      return readEmail(given, field);
    case 'url':
      return readUrl(given);
    case 'integer':
    case 'decimal':
    case 'money':
      return readNumber(given, field, isDerived);
    case 'boolean':
      return typeof given === 'boolean' ? given : wrongType((m) => m.complaints.boolean);
    case 'date':
      return readDate(given);
    case 'datetime':
      return readTime(given);
    case 'duration':
      return readDuration(given, isDerived);
    case 'choice':
      return readChoice(given, field);
    case 'choices':
      return readSet(given, (item) => readChoice(item, field));
    case 'ref':
    case 'file':
      return readId(given);
    case 'refs':
    case 'files':
      return readSet(given, readId);
    case 'lines':
    case 'related':
      return wrongType((m) => m.complaints.singleValue);
  }
}
