import { isUnchecked, type JsonSchema } from '../../core/api/schema.ts';
import { refusal } from '../../core/errors.ts';
import { suggestion } from '../../core/suggest.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { isStorable } from '../../core/values/text.ts';
import { isValues, own, type Value, type Values } from '../../core/values/value.ts';

// Reads what a request sent by the schemas of its route. A refusal names the parameter at fault.

type Read = Record<string, unknown>;

const LONGEST_TEXT = 4000;

const mustBe = (name: string, what: string) =>
  refusal('BAD_REQUEST', `\`${name}\` must be ${what}.`, name);

export const missing = (name: string) => refusal('BAD_REQUEST', `\`${name}\` is missing.`, name);

/** A misspelt `dryRun` or `where` must not be taken for none. */
export function requireKnown(given: object, known: readonly string[], noun: string): void {
  for (const name of Object.keys(given)) {
    if (known.includes(name)) continue;
    const help = suggestion(name, known) ?? '';
    throw refusal(
      'BAD_REQUEST',
      `There is no ${noun} \`${name.slice(0, 100)}\` here. ${help}`.trim(),
    );
  }
}

function readText(name: string, { enum: words, pattern }: JsonSchema, text: string): string {
  if (words && !words.includes(text))
    throw refusal('BAD_REQUEST', `\`${name}\` is one of ${words.join(', ')}.`, name);
  if (pattern && !new RegExp(pattern).test(text)) throw mustBe(name, `of the form ${pattern}`);
  return text;
}

function readParameter(name: string, schema: JsonSchema, given: unknown): unknown {
  if (typeof given !== 'string' || !isStorable(given))
    throw mustBe(name, 'given once, as text without NUL');
  if (schema.type === 'boolean') {
    if (given === 'true' || given === 'false') return given === 'true';
    throw mustBe(name, 'true or false');
  }
  if (schema.type === 'integer') {
    // Too many digits for a number are a very large one.
    if (/^\d+$/.test(given)) return Math.min(Number(given), Number.MAX_SAFE_INTEGER);
    throw mustBe(name, `a whole number from ${schema.minimum ?? 0}`);
  }
  // A form sends an empty text for no choice.
  return schema.enum && given === '' ? undefined : readText(name, schema, given);
}

/** A required parameter that is left out is read as empty, so that its handler names what it lacks. */
export function readQuery({ properties = {}, required }: JsonSchema, given: Read): Read {
  const read: Read = {};
  for (const name in properties) {
    const value = own(given, name) ?? (required?.includes(name) ? '' : undefined);
    if (value !== undefined) read[name] = readParameter(name, properties[name] ?? {}, value);
  }
  return read;
}

/** One value of a JSON body. Its numbers are exact until a schema asks for a whole one. */
export function readValue(name: string, schema: JsonSchema, given: Value): unknown {
  switch (schema.type) {
    case 'string':
      if (typeof given === 'string' && isStorable(given)) return readText(name, schema, given);
      throw mustBe(name, 'text without NUL');
    case 'boolean':
      if (typeof given === 'boolean') return given;
      throw mustBe(name, 'true or false');
    case 'integer': {
      const number = given instanceof Decimal && given.fits(0) ? given.toInteger() : undefined;
      if (Number.isSafeInteger(number)) return number;
      throw mustBe(name, 'a whole number');
    }
    case 'array':
      if (Array.isArray(given)) return given.map((it) => readValue(name, schema.items ?? {}, it));
      throw mustBe(name, 'a list');
    case 'object':
      if (isValues(given)) return given;
      throw mustBe(name, 'an object');
    default:
      throw new Error(`A request cannot be validated against the schema of ${name}`);
  }
}

/**
 * A required text may not be empty. Null stands for a property that is left out, but not for a list,
 * where leaving it out may mean all.
 */
export function readBody(schema: JsonSchema, given: Values): Read {
  const { properties, required, additionalProperties } = schema;
  if (!properties) return given;
  if (additionalProperties === false) requireKnown(given, Object.keys(properties), 'property');
  const read: Read = additionalProperties ? { ...given } : {};
  for (const [name, property] of Object.entries(properties)) {
    const value = own(given, name);
    if (isUnchecked(property)) read[name] = value;
    else if (required?.includes(name) && (value ?? '') === '') throw missing(name);
    else if (typeof value === 'string' && value.length > LONGEST_TEXT)
      throw mustBe(name, `text of at most ${LONGEST_TEXT} characters`);
    else if (value !== undefined && (value !== null || property.type === 'array'))
      read[name] = readValue(name, property, value);
  }
  return read;
}
