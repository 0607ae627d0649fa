import { isUnchecked, type JsonSchema } from '../../core/api/schema.ts';
import { refusal } from '../../core/errors.ts';
import { type Message, type Messages, sentences } from '../../core/messages/catalogue.ts';
import { suggestionMessage } from '../../core/suggest.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { isStorable } from '../../core/values/text.ts';
import { isValues, own, type Value, type Values } from '../../core/values/value.ts';

// Reads what a request sent by the schemas of its route. A refusal names the parameter at fault.

type Read = Record<string, unknown>;

const LONGEST_TEXT = 4000;

const refused = (name: string, message: Message) => refusal('BAD_REQUEST', message, name);

export const missing = (name: string) => refused(name, (m) => m.input.missing(name));

/** A misspelt `dryRun` or `where` must not be taken for none. */
export function requireKnown(
  given: object,
  known: readonly string[],
  complaint: (messages: Messages) => (name: string) => string,
): void {
  for (const name of Object.keys(given)) {
    if (known.includes(name)) continue;
    const unknown: Message = (m) => complaint(m)(name.slice(0, 100));
    throw refusal('BAD_REQUEST', sentences(unknown, suggestionMessage(name, known)));
  }
}

function readText(name: string, { enum: words, pattern }: JsonSchema, text: string): string {
  if (words && !words.includes(text))
    throw refused(name, (m) => m.input.notOneOf(name, words.join(', ')));
  if (pattern && !new RegExp(pattern).test(text))
    throw refused(name, (m) => m.input.notOfPattern(name, pattern));
  return text;
}

function readParameter(name: string, schema: JsonSchema, given: unknown): unknown {
  if (typeof given !== 'string' || !isStorable(given))
    throw refused(name, (m) => m.input.notOnce(name));
  if (schema.type === 'boolean') {
    if (given === 'true' || given === 'false') return given === 'true';
    throw refused(name, (m) => m.input.notFlag(name));
  }
  if (schema.type === 'integer') {
    // Too many digits for a number are a very large one.
    if (/^\d+$/.test(given)) return Math.min(Number(given), Number.MAX_SAFE_INTEGER);
    throw refused(name, (m) => m.input.notWholeFrom(name, Number(schema.minimum ?? 0)));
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
      throw refused(name, (m) => m.input.notText(name));
    case 'boolean':
      if (typeof given === 'boolean') return given;
      throw refused(name, (m) => m.input.notFlag(name));
    case 'integer': {
      const number = given instanceof Decimal && given.fits(0) ? given.toInteger() : undefined;
      if (Number.isSafeInteger(number)) return number;
      throw refused(name, (m) => m.input.notWhole(name));
    }
    case 'array':
      if (Array.isArray(given)) return given.map((it) => readValue(name, schema.items ?? {}, it));
      throw refused(name, (m) => m.input.notList(name));
    case 'object':
      if (isValues(given)) return given;
      throw refused(name, (m) => m.input.notObject(name));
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
  if (additionalProperties === false)
    requireKnown(given, Object.keys(properties), (m) => m.input.unknownProperty);
  const read: Read = additionalProperties ? { ...given } : {};
  for (const [name, property] of Object.entries(properties)) {
    const value = own(given, name);
    if (isUnchecked(property)) read[name] = value;
    else if (required?.includes(name) && (value ?? '') === '') throw missing(name);
    else if (typeof value === 'string' && value.length > LONGEST_TEXT)
      throw refused(name, (m) => m.input.tooLong(name, LONGEST_TEXT));
    else if (value !== undefined && (value !== null || property.type === 'array'))
      read[name] = readValue(name, property, value);
  }
  return read;
}
