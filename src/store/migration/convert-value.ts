import { typeOfField } from '../../core/expression/types.ts';
import type { Converted } from '../../core/fields/definition.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { emptyValue, readValue } from '../../core/fields/read-value.ts';
import { holdsFiles, isFlag, isList, traitsOf } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { asList, type Value } from '../../core/values/value.ts';
import type { KeptField } from './match.ts';

/** Text that a number holds exactly. `00123` and `1e3` would lose their spelling. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

function convertItem(item: Value, { from, to, mapped }: KeptField, zone: string): Converted {
  // Files and references keep their ids.
  if (to.to || holdsFiles(to)) return { value: item, isExact: true };
  const written = String(writeValue(item, from));
  const text = mapped.get(written) ?? written;
  // A removed option is left for the engine, which notes its removal in the record's history.
  if (from.options && to.options) return { value: text, isExact: true };
  const { convertFrom, itemType = to.type, losesPartOf } = traitsOf(to);
  const convert = convertFrom?.[from.type];
  if (convert) return convert(text, zone);
  const given = isFlag(to) && /^(true|false)$/.test(text) ? text === 'true' : text;
  const value = readValue(given, { ...to, type: itemType }, true);
  if (value instanceof FieldFault) return { value: null, isExact: item === false };
  if (value instanceof Decimal)
    return { value, isExact: PLAIN_NUMBER.test(text) && value.compare(Decimal.from(text)) === 0 };
  if (losesPartOf?.(text)) return { value, isExact: false };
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
