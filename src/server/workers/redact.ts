import { unescape as percentDecoded } from 'node:querystring';

/** A shorter value, such as a region's code, would be found in innocent text. */
const SHORTEST_SECRET = 8;

const JSON_ESCAPE = /\\u[\da-fA-F]{4}|\\["\\/bfnrt]/.source;
const URL_ESCAPE = /%[0-7][\da-fA-F]|%[c-fC-F][\da-fA-F](?:%[89abAB][\da-fA-F])+/.source;

/** The escapes that an echo may be written with: none, JSON's, a URL's too, and a form's too. */
const ESCAPINGS = [
  '(?!)',
  JSON_ESCAPE,
  `${JSON_ESCAPE}|${URL_ESCAPE}`,
  `${JSON_ESCAPE}|${URL_ESCAPE}|\\+`,
];

function meaningOf(escaped: string): string {
  if (escaped.startsWith('\\')) return JSON.parse(`"${escaped}"`);
  return escaped === '+' ? ' ' : percentDecoded(escaped);
}

/** Where each unit of the unescaped text begins in `text`. */
function originsIn(text: string, escaping: string): number[] {
  return [...text.matchAll(new RegExp(`(${escaping})|.`, 'gs'))].flatMap(({ 1: escaped, index }) =>
    Array(escaped ? meaningOf(escaped).length : 1).fill(index),
  );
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
  return kept.join('[secret]');
}

/** Receivers and errors may echo what they were sent. The longest goes first, as it may hold another. */
export function redact(text: string, values: (string | undefined)[]): string {
  const secrets = values
    .filter((value): value is string => value !== undefined && value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  let rest = text;
  for (const secret of secrets)
    for (const escaping of ESCAPINGS) rest = blankOut(rest, secret, escaping);
  return rest;
}
