import { type DuplicateKeyInfo, type ParseOptions, parse, stringify } from 'lossless-json';
import { spend } from '../budget.ts';
import { Refusal, refusal } from '../errors.ts';
import { Decimal } from './decimal.ts';
import type { Value } from './value.ts';

const DEEPEST = 32;
const LONG_TEXT = 50_000;
const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

function depthOf(text: string): number {
  let [depth, deepest, quoted] = [0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (quoted && character === '\\') index++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && (character === '[' || character === '{'))
      deepest = Math.max(deepest, ++depth);
    else if (!quoted && (character === ']' || character === '}')) depth--;
  }
  return deepest;
}

function parseNumber(text: string): Decimal {
  spend(1);
  return Decimal.from(text);
}

/**
 * The exact parser builds a string one character at a time, which takes 30 bytes for each. So in a
 * long text the native parser reads the strings, and the exact one sees their indexes in their place.
 */
function parseLong(text: string, options: ParseOptions): unknown {
  // The pattern below takes linear time only on valid JSON.
  JSON.parse(text);
  const indexes = new Map<string, number>();
  const outline = text.replace(STRING_OR_KEY, (literal, colon) => {
    if (colon) return literal;
    if (!indexes.has(literal)) indexes.set(literal, indexes.size);
    return `"${indexes.get(literal)}"`;
  });
  const strings = [...indexes.keys()].map((literal) => JSON.parse(literal));
  return parse(
    outline,
    (_, value) => (typeof value === 'string' ? strings[Number(value)] : value),
    options,
  );
}

/** Reads JSON with every number exact, as a `Decimal`. Two values for a key are refused, unless `lastWins`. */
export function parseJson(text: string, { lastWins = false } = {}): Value {
  if (depthOf(text) > DEEPEST) throw refusal('BAD_REQUEST', (m) => m.requests.jsonTooDeep(DEEPEST));
  try {
    const unmarked = text.replace(/^\ufeff/, '');
    // The exact parser would take this key for the object's prototype.
    if (/__proto__|\\u00/.test(unmarked)) {
      JSON.parse(unmarked, (key, value) => {
        if (key === '__proto__') throw new SyntaxError('the key __proto__ is not allowed');
        return value;
      });
    }
    const onDuplicateKey = lastWins ? ({ newValue }: DuplicateKeyInfo) => newValue : undefined;
    const options = { parseNumber, onDuplicateKey };
    return (
      text.length > LONG_TEXT ? parseLong(unmarked, options) : parse(unmarked, null, options)
    ) as Value;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw refusal('BAD_REQUEST', (m) => m.requests.notJson((error as Error).message.slice(0, 200)));
  }
}

/** Writes what `parseJson` reads. */
export function writeJson(value: Value): string {
  const exact = { test: (item: unknown) => item instanceof Decimal, stringify: String };
  return stringify(value, null, undefined, [exact]) ?? 'null';
}
