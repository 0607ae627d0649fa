import { parseJson } from '../../core/values/json.ts';
import { isValues, type Value } from '../../core/values/value.ts';
import type { HttpPayload } from '../../engine/calls/delivery.ts';

/** Nested values are named `a[b][0]`. Null is left out, since a form has no way to write it. */
function pairsOf(name: string, value: Value): [string, string][] {
  if (value === null) return [];
  if (!Array.isArray(value) && !isValues(value)) return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, part]) =>
    pairsOf(name ? `${name}[${key}]` : key, part),
  );
}

/** A request's body as it is sent, with its media type. */
export function writtenBody({ body, format }: HttpPayload): { text: string; type: string } | null {
  if (body === null) return null;
  if (format !== 'form') return { text: body, type: 'application/json' };
  const text = new URLSearchParams(pairsOf('', parseJson(body))).toString();
  return { text, type: 'application/x-www-form-urlencoded' };
}
