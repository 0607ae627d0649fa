import { type DuplicateKeyInfo, parse, stringify } from 'lossless-json';
import { refusal } from '../errors.ts';
import { Decimal } from './decimal.ts';
import type { Value } from './value.ts';

const DEEPEST = 32;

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

/** Reads JSON with every number exact, as a `Decimal`. Two values for a key are refused, unless `lastWins`. */
export function parseJson(text: string, { lastWins = false } = {}): Value {
  if (depthOf(text) > DEEPEST)
    throw refusal('BAD_REQUEST', `The JSON is nested more than ${DEEPEST} deep.`);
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
    return parse(unmarked, null, { parseNumber: Decimal.from, onDuplicateKey }) as Value;
  } catch (error) {
    throw refusal(
      'BAD_REQUEST',
      `This is not valid JSON: ${(error as Error).message.slice(0, 200)}.`,
    );
  }
}

/** Writes what `parseJson` reads. */
export function writeJson(value: Value): string {
  const exact = { test: (item: unknown) => item instanceof Decimal, stringify: String };
  return stringify(value, null, undefined, [exact]) ?? 'null';
}
