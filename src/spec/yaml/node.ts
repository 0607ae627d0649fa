import type { Span } from '../reporter.ts';

/** YAML with positions. Nothing is retyped: a scalar is its text, and its reader gives it meaning. */
export type YamlNode = Scalar | Sequence | Mapping | Faulty;

export interface Scalar {
  kind: 'scalar';
  span: Span;
  value: string;
  /** Only a plain scalar can be null or a boolean. `tagged` is one written after `!!str`. */
  style: 'plain' | 'tagged' | 'single' | 'double' | 'block';
}

export interface Sequence {
  kind: 'sequence';
  span: Span;
  items: YamlNode[];
}

export interface Mapping {
  kind: 'mapping';
  span: Span;
  entries: Entry[];
}

export interface Entry {
  key: Scalar;
  value: YamlNode;
}

/** Stands where a fault has been reported, so that nothing reports it again. */
export interface Faulty {
  kind: 'faulty';
  span: Span;
}

export function isNull(node: YamlNode): boolean {
  return (
    node.kind === 'scalar' && node.style === 'plain' && /^(|~|null|Null|NULL)$/.test(node.value)
  );
}

export function booleanOf(node: YamlNode): boolean | undefined {
  if (node.kind !== 'scalar' || node.style !== 'plain') return undefined;
  if (/^(true|True|TRUE)$/.test(node.value)) return true;
  return /^(false|False|FALSE)$/.test(node.value) ? false : undefined;
}

const BLANK = /\s/;

/**
 * The place in the file of `scalar.value.slice(start, end)`. Quoting and folding only change blanks
 * and escapes, so it is found by counting the other characters in both.
 */
export function spanWithin(scalar: Scalar, start: number, end: number): Span {
  const places = placesOfCharacters(scalar);
  const count = (offset: number) => scalar.value.slice(0, offset).replace(/\s/g, '').length;
  const first = places[count(start)] ?? places.at(-1);
  if (!first) return scalar.span;
  const last = places[count(end) - 1] ?? first;
  return { file: scalar.span.file, start: first.start, end: Math.max(first.end, last.end) };
}

type Place = Pick<Span, 'start' | 'end'>;

const knownPlaces = new WeakMap<Scalar, Place[]>();

function placesOfCharacters(scalar: Scalar): Place[] {
  const known = knownPlaces.get(scalar);
  if (known) return known;
  const { span, style } = scalar;
  const { text } = span.file;
  const quotes = style === 'single' || style === 'double' ? 1 : 0;
  const places: Place[] = [];
  let at = style === 'block' ? text.indexOf('\n', span.start) + 1 || span.end : span.start + quotes;
  while (at < span.end - quotes) {
    let piece = { written: 1, yields: text.charAt(at) };
    if (style === 'single' && piece.yields === "'") piece.written = 2;
    if (style === 'double' && piece.yields === '\\') piece = escapeAt(text, at);
    if (!BLANK.test(piece.yields)) {
      places.push(...piece.yields.split('').map(() => ({ start: at, end: at + piece.written })));
    }
    at += piece.written;
  }
  knownPlaces.set(scalar, places);
  return places;
}

function escapeAt(text: string, at: number): { written: number; yields: string } {
  const letter = text.charAt(at + 1);
  const digits = { x: 2, u: 4, U: 8 }[letter];
  if (!digits) return { written: 2, yields: /[tnvfr_LP]/.test(letter) ? ' ' : letter };
  const code = Number.parseInt(text.slice(at + 2, at + 2 + digits), 16);
  return { written: 2 + digits, yields: code <= 0x10ffff ? String.fromCodePoint(code) : '?' };
}
