import type { Term } from '../../core/values/search-words.ts';
import { isAscii } from '../../core/values/text.ts';

// Both databases can find the tokens that begin with a given text. To find text anywhere in a word,
// the index has a token for each place at which it might begin. `HX-447` in `Part.code` gives:
//
//   Part.code:hx447   Part.code:447    where a word begins
//   Part.code.x447                     inside a word
//
// A token names its field, so that a search can name exactly the fields that its asker may read.

/** Shorter text is found only where a word begins. */
const SHORTEST_INSIDE = 3;
/** Longer text is searched for in pieces. */
const LONGEST_TOKEN = 20;
const MOST_PIECES = 3;
/** PostgreSQL keeps at most a megabyte of tokens for a record. */
const MOST_BYTES = 800_000;
const TOKEN_OVERHEAD = 4;
/** A mark, or the vowel or final consonant of a Korean syllable. */
const CONTINUES_LETTER = /[\p{M}\u1160-\u11ff]/u;

/** A field, named as `Entity.field`, with the terms of its value. */
export type FieldTerms = [path: string, terms: Term[]];

const written = (words: Term) => (words.length === 1 ? (words[0] as string) : words.join('-'));

/**
 * All that is to be indexed of a record, in a fraction of the size of its tokens. The first line is
 * the number of searched fields, and each other line is a path and its terms: `Part.code hx-447 bolt`.
 */
export function entryOf(fields: FieldTerms[]): string | undefined {
  let lines = '';
  for (const [path, terms] of fields) {
    const distinct = new Set<string>();
    for (const words of terms) distinct.add(written(words));
    if (distinct.size > 0) lines += `\n${path} ${Array.from(distinct).join(' ')}`;
  }
  return lines ? fields.length + lines : undefined;
}

/** Text that can be sliced without splitting a character. */
const sliceable = (text: string) => (isAscii(text) ? text : [...text]);
const cut = (text: string | string[], from: number) =>
  typeof text === 'string'
    ? text.slice(from, from + LONGEST_TOKEN)
    : text.slice(from, from + LONGEST_TOKEN).join('');

/** The tokens of a line that is short and all ASCII, as most are. Nothing then has to be counted. */
function plainTokens(line: string): string {
  const terms = line.split(' ');
  const path = terms.shift();
  const [start, inside] = [` ${path}:`, ` ${path}.`];
  let tokens = '';
  for (const term of terms) {
    const whole = term.includes('-') ? term.replaceAll('-', '') : term;
    for (let at = 0, place = 0; place < term.length; at++, place++) {
      const isStart = place === 0 || term[place] === '-';
      if (term[place] === '-') place++;
      if (isStart || at <= whole.length - SHORTEST_INSIDE)
        tokens += (isStart ? start : inside) + whole.slice(at, at + LONGEST_TOKEN);
    }
  }
  return tokens.slice(1);
}

/** As many of a field's tokens as fit into `room` bytes. The beginnings of words come first. */
function tokensOfField(line: string, room: number): string[] {
  const [path = '', ...terms] = line.split(' ');
  const [starts, insides] = [new Set<string>(), new Set<string>()];
  const most = room / (path.length + TOKEN_OVERHEAD);
  for (const term of terms) {
    const words = term.split('-');
    const whole = sliceable(words.join(''));
    let at = 0;
    for (const word of words) {
      const end = at + (typeof whole === 'string' ? word : [...word]).length;
      if (starts.size < most) starts.add(cut(whole, at));
      const last = Math.min(end - 1, whole.length - SHORTEST_INSIDE);
      for (at++; at <= last && insides.size < most; at++)
        if (typeof whole === 'string' || !CONTINUES_LETTER.test(whole[at] ?? ''))
          insides.add(cut(whole, at));
      at = end;
    }
  }
  const tokens: string[] = [];
  for (const text of starts) tokens.push(`${path}:${text}`);
  for (const text of insides) tokens.push(`${path}.${text}`);
  const largest = path.length + 1 + LONGEST_TOKEN * 4 + TOKEN_OVERHEAD;
  if (tokens.length * largest <= room) return tokens;
  let used = 0;
  return tokens.filter((token) => {
    used += Buffer.byteLength(token) + TOKEN_OVERHEAD;
    return used <= room;
  });
}

/** An entry's tokens, between spaces. */
export function tokensOf(entry: string): string {
  const [fields, ...lines] = entry.split('\n');
  // Each field has its own share, so that a hidden one cannot crowd out a readable one.
  const room = MOST_BYTES / Number(fields);
  const fits = (line: string) =>
    line.length * (line.indexOf(' ') + 1 + LONGEST_TOKEN + TOKEN_OVERHEAD) <= room;
  return lines
    .map((line) =>
      fits(line) && isAscii(line) ? plainTokens(line) : tokensOfField(line, room).join(' '),
    )
    .join(' ');
}

/** The pieces that must all be found for `text` to be. Each is short enough for the index. */
export function piecesOf(text: string): string[] {
  const whole = [...text].slice(0, LONGEST_TOKEN * MOST_PIECES);
  const pieces = [cut(whole, 0)];
  for (let next = LONGEST_TOKEN; next < whole.length; next += LONGEST_TOKEN) {
    let at = Math.min(next, whole.length - LONGEST_TOKEN);
    while (CONTINUES_LETTER.test(whole[at] ?? '')) at++;
    if (whole.length - at >= SHORTEST_INSIDE) pieces.push(cut(whole, at));
  }
  return pieces;
}

const mayBeInside = (text: string) => [...text].length >= SHORTEST_INSIDE;

/** A record has a piece in a field if one of its tokens begins with one of these. */
export const prefixesFor = (path: string, piece: string) =>
  mayBeInside(piece) ? [`${path}:${piece}`, `${path}.${piece}`] : [`${path}:${piece}`];

/** What the index would answer, for text that is not in it. */
export const termsHold = (terms: Term[], text: string) =>
  terms.some((words) =>
    mayBeInside(text)
      ? words.join('').includes(text)
      : words.some((_, at) => words.slice(at).join('').startsWith(text)),
  );
