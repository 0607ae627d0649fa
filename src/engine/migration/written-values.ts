import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import { holdsFiles } from '../../core/fields/traits.ts';
import { writeValue } from '../../core/fields/write-value.ts';
import { asList, own, type Value } from '../../core/values/value.ts';
import { convertValue } from '../../store/migration/convert-value.ts';
import {
  type FieldMatch,
  isKeptField,
  isRespelled,
  type KeptField,
} from '../../store/migration/match.ts';

// Values that are kept as JSON: in history, in the results of idempotent writes and in queued calls.

export type Written = Record<string, unknown>;

/** No field's name starts so. What lies under such a key is kept, but never shown. */
export const RETIRED = '~';

function respell(json: unknown, match: KeptField, zone: string) {
  const { from, to } = match;
  // An option may be one that is long gone, and a reference or a file may come with its title.
  const isOpaque = from.to !== undefined || holdsFiles(from);
  const value = isOpaque || from.options ? (json as Value) : readValue(json, from, true);
  if (value instanceof FieldFault) return { json: null, isExact: false };
  const converted = convertValue(value, match, zone);
  const written = isOpaque ? converted.value : writeValue(converted.value, to);
  return { json: written, isExact: converted.isExact };
}

/** One field's value under its present type. */
export function rewriteValue(
  json: unknown,
  match: KeptField,
  zone: string,
): { json: unknown; isExact: boolean } {
  if (json !== null && match.to.fields) {
    const rewrite = (cell: unknown, kept: KeptField) => rewriteValue(cell, kept, zone);
    const lines = asList(json as Value).map((line) =>
      rewriteFields(line as Written, match.cells, rewrite),
    );
    return { json: lines, isExact: true };
  }
  return isRespelled(match) ? respell(json, match, zone) : { json, isExact: true };
}

/**
 * Moves an object's members to their present names. What was removed, or does not convert exactly,
 * is retired, so that it cannot resurface in a later field of that name and under other grants.
 */
export function rewriteFields(
  written: Written,
  fields: FieldMatch[],
  rewrite: (json: unknown, match: KeptField) => { json: unknown; isExact: boolean },
): Written {
  const formerNames = fields.map(({ from }) => from?.name);
  const result = Object.fromEntries(
    Object.entries(written).filter(([name]) => !formerNames.includes(name)),
  );
  for (const match of fields) {
    const json = own(written, match.from?.name ?? '');
    if (json === undefined) continue;
    const rewritten = isKeptField(match) ? rewrite(json, match) : undefined;
    if (match.to) result[match.to.name] = rewritten?.json;
    if (rewritten?.isExact) continue;
    let key = RETIRED + match.from?.name;
    while (Object.hasOwn(result, key)) key = RETIRED + key;
    result[key] = json;
  }
  return result;
}
