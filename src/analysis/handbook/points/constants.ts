import type { Block } from '../../../core/api/handbook.ts';
import { isFreeText } from '../../../core/fields/traits.ts';
import { isEditableConstant } from '../../../core/model/editable-constants.ts';
import { type Constant, DEFAULT_LIMITS, getNamed, type Limits } from '../../../core/model/model.ts';
import { nameInWords } from '../../../core/model/names.ts';
import { type Book, lines, table } from '../book.ts';
import { literalInWords } from '../phrases.ts';

function editingInWords(book: Book, constant: Constant): (string | undefined)[] {
  if (!isEditableConstant(constant)) return [];
  const { editableBy, field } = constant;
  const words = book.words.constants;
  const editors = editableBy.map((role) => getNamed(book.model.roles, role).label);
  const bounds = (['min', 'max'] as const).map((kind) => {
    const bound = field[kind];
    return bound && !isFreeText(field) ? words[kind](literalInWords(book, bound.root)) : undefined;
  });
  return [words.editableBy(book.list(editors)), ...bounds];
}

export function constantBlocks(book: Book, title: string): Block[] {
  const { constants, limits } = book.model;
  const words = book.words.constants;
  const own = constants
    .filter(({ name }) => !Object.hasOwn(limits, name) && book.knowsConstant(name))
    .map((constant) => [
      [constant.label],
      [literalInWords(book, { ...constant.value.root, type: constant.type })],
      lines(constant.help, ...editingInWords(book, constant)),
    ]);
  const isSet = (name: keyof Limits) =>
    limits[name] !== DEFAULT_LIMITS[name] || constants.some((it) => it.name === name);
  const set = (Object.keys(words.limits) as (keyof Limits)[])
    .filter(isSet)
    .map((name) => [[nameInWords(name)], [String(limits[name])], [words.limits[name]]]);
  return table(title, words.head, [...own, ...set]);
}
