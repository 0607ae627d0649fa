import { unescape as percentDecoded } from 'node:querystring';

/** A shorter value, such as a region's code, would be found in innocent text. */
const SHORTEST_SECRET = 8;
const BLANK = '[secret]';

const JSON_TEXT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const JSON_ESCAPE = /\\u[\da-fA-F]{4}|\\["\\/bfnrt]/.source;
const URL_ESCAPE = /%[0-7][\da-fA-F]|%[c-fC-F][\da-fA-F](?:%[89abAB][\da-fA-F])+/.source;

/** The escapes that an echo may be written with: JSON's, a URL's too, and a form's too. */
const ESCAPINGS = [JSON_ESCAPE, `${JSON_ESCAPE}|${URL_ESCAPE}`, `${JSON_ESCAPE}|${URL_ESCAPE}|\\+`];

function meaningOf(escaped: string): string {
  if (escaped.startsWith('\\')) return JSON.parse(`"${escaped}"`);
  return escaped === '+' ? ' ' : percentDecoded(escaped);
}

/** Where each unit of the unescaped text begins in `text`. */
function originsIn(text: string, escaping: string): number[] {
  const origins: number[] = [];
  let place = 0;
  for (const { 0: escaped, index } of text.matchAll(new RegExp(escaping, 'g'))) {
    while (place < index) origins.push(place++);
    for (let units = meaningOf(escaped).length; units > 0; units--) origins.push(index);
    place += escaped.length;
  }
  while (place < text.length) origins.push(place++);
  return origins;
}

/** Encoders differ in what they escape, so the secret is looked for in what the text means. */
function blankOut(text: string, secret: string, escaping: string): string {
  const between = text.replace(new RegExp(escaping, 'g'), meaningOf).split(secret);
  if (between.length === 1) return text;
  const origins = originsIn(text, escaping);
  let start = 0;
  const kept = between.map(({ length }) => {
    const part = text.slice(origins[start] ?? text.length, origins[start + length]);
    start += length + secret.length;
    return part;
  });
  return kept.join(BLANK);
}

/** Blanked out of a bare number, a secret would leave JSON that cannot be read. */
function withSecretNumbersQuoted(text: string, secrets: string[]): string {
  const holdsSecret = (part: string) => secrets.some((secret) => part.includes(secret));
  if (!holdsSecret(text)) return text;
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return text.replace(JSON_TEXT_OR_NUMBER, (token) =>
    !token.startsWith('"') && holdsSecret(token) ? `"${token}"` : token,
  );
}

/** Receivers and errors may echo what they were sent. The longest goes first, as it may hold another. */
export function redact(text: string, values: (string | undefined)[]): string {
  const secrets = values
    .filter((value): value is string => value !== undefined && value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  let rest = withSecretNumbersQuoted(text, secrets);
  for (const secret of secrets) {
    rest = rest.replaceAll(secret, BLANK);
    for (const escaping of ESCAPINGS) rest = blankOut(rest, secret, escaping);
  }
  return rest;
}
