import { spend, spendOnText } from '../budget.ts';
import { codePointLength, fold } from '../values/text.ts';
import { LONGEST_BUILT_LIST, requireShortList, requireShortText } from './limit-codes.ts';

// The functions that take text apart or build it up. Each checks the size of its result first.

function build(length: number, make: () => string): string {
  requireShortText(length);
  spendOnText(length);
  return make().normalize('NFC');
}

export const concat = (left: string, right: string) => {
  requireShortText(left.length + right.length);
  return (left + right).normalize('NFC');
};

export function replace(text: string, old: string, fresh: string): string {
  if (old === '') return text;
  const parts = text.split(old);
  return build(text.length + (parts.length - 1) * (fresh.length - old.length), () =>
    parts.join(fresh),
  );
}

/** The offset in UTF-16 units that lies `count` code points after `start`, or the end of the text. */
function offsetAfter(text: string, start: number, count: number): number {
  let offset = start;
  for (let passed = 0; passed < count && offset < text.length; passed++)
    offset += (text.codePointAt(offset) as number) > 0xffff ? 2 : 1;
  return offset;
}

export function substring(text: string, from: number, to = Number.POSITIVE_INFINITY): string {
  const start = offsetAfter(text, 0, from);
  return text.slice(start, offsetAfter(text, start, to - Math.max(from, 0)));
}

/** Without a separator, the parts are the code points. */
export function split(text: string, separator: string): string[] {
  const enough = LONGEST_BUILT_LIST + 1;
  const parts = separator === '' ? [...substring(text, 0, enough)] : text.split(separator, enough);
  requireShortList(parts.length);
  spend(parts.length);
  return parts;
}

export function pad(text: string, width: number, fill: string): string {
  const missing = width - codePointLength(text);
  if (missing <= 0 || fill === '') return text;
  const filling = () =>
    substring(fill.repeat(Math.ceil(missing / codePointLength(fill))), 0, missing);
  return build(width, () => filling() + text);
}

/** Many scripts write vowels as marks, so a word keeps its marks, up to the variation selectors. */
const WORD = /[\p{L}\p{Nd}](?:[\p{L}\p{Nd}]|(?=[ -\ufdff])[\p{Mn}\p{Mc}])*/gu;

export const slug = (text: string) => fold(text).normalize('NFC').match(WORD)?.join('-') ?? '';
