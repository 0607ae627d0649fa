import type { Block } from '../../../core/api/handbook.ts';
import { DEFAULT_LIMITS, type Limits } from '../../../core/model/model.ts';
import { nameInWords } from '../../../core/model/names.ts';
import { type Book, lines, table } from '../book.ts';
import { literalInWords } from '../phrases.ts';

export function constantBlocks(book: Book, title: string): Block[] {
  const { constants, limits } = book.model;
  const words = book.words.constants;
  const own = constants
    .filter(({ name }) => !Object.hasOwn(limits, name) && book.knowsConstant(name))
    .map(({ label, type, value, help }) => [
      [label],
      [literalInWords(book, { ...value.root, type })],
      lines(help),
    ]);
  const isSet = (name: keyof Limits) =>
    limits[name] !== DEFAULT_LIMITS[name] || constants.some((it) => it.name === name);
  const set = (Object.keys(words.limits) as (keyof Limits)[])
    .filter(isSet)
    .map((name) => [[nameInWords(name)], [String(limits[name])], [words.limits[name]]]);
  return table(title, words.head, [...own, ...set]);
}
