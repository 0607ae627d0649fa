import { typeOfField } from '../../core/expression/types.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { emptyValue, readValue } from '../../core/fields/read-value.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import type { Field } from '../../core/model/entity.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { dateIn, startOfDay } from '../../core/values/time.ts';
import { asList, type Value } from '../../core/values/value.ts';
import type { KeptField } from './match.ts';

export interface Converted {
  value: Value;
  /** Whether it still says all that the old value said. */
  isExact: boolean;
}

/** `00123` and `1e3` say more as text than the number does. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const FINER_THAN_MILLISECONDS = /\.\d{3}0*[1-9]/;

export const isList = (field: Field) => typeOfField(field, '').kind === 'list';

function convertItem(item: Value, { from, to, mapped }: KeptField, zone: string): Converted {
  // Files and references keep their ids.
  if (to.to || to.type === 'file' || to.type === 'files') return { value: item, isExact: true };
  const written = String(writeValue(item, from));
  const text = mapped.get(written) ?? written;
  // A removed option is left for the engine, which notes its removal in the record's history.
  if (from.options && to.options) return { value: text, isExact: true };
  if (from.type === 'date' && to.type === 'datetime') {
    const value = startOfDay(text, zone);
    return { value, isExact: value !== null };
  }
  if (from.type === 'datetime' && to.type === 'date') {
    const value = dateIn(text, zone);
    return { value, isExact: value !== null && startOfDay(value, zone) === text };
  }
  const given = to.type === 'boolean' && /^(true|false)$/.test(text) ? text === 'true' : text;
  const value = readValue(given, to.options ? { ...to, type: 'choice' } : to, true);
  if (value instanceof FieldFault) return { value: null, isExact: item === false };
  if (value instanceof Decimal)
    return { value, isExact: PLAIN_NUMBER.test(text) && value.compare(Decimal.from(text)) === 0 };
  if (to.type === 'datetime') return { value, isExact: !FINER_THAN_MILLISECONDS.test(text) };
  const isText = typeOfField(to, '').kind === 'text';
  return { value, isExact: !isText || value === text };
}

/** A value of the former field as one of the present field, as nearly as that can hold it. */
export function convertValue(value: Value, match: KeptField, zone: string): Converted {
  const converted = asList(value).map((item) => convertItem(item, match, zone));
  const items = [...new Set(converted.map((item) => item.value))].filter((item) => item !== null);
  const isExact = converted.every((item) => item.isExact);
  if (isList(match.to)) return { value: items, isExact };
  return { value: items[0] ?? emptyValue(match.to), isExact: isExact && items.length <= 1 };
}
