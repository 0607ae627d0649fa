import { isWritable } from '../../../core/access/editable.ts';
import type { Block } from '../../../core/api/handbook.ts';
import { isFreeText, isInverse, isTime, traitsOf } from '../../../core/fields/traits.ts';
import type { Entity, Field } from '../../../core/model/entity.ts';
import { findNamed } from '../../../core/model/model.ts';
import { type Book, fill, lines, paragraphs, table, under } from '../book.ts';
import { conditionInWords, valueInWords } from '../clauses.ts';
import { entityDiagram } from '../diagrams.ts';
import { documentsTable } from './documents.ts';

const MOST_CURRENCIES = 20;

function holds(book: Book, field: Field): string {
  const { type, options, to, currency, currencyValue, scale, builtIn } = field;
  const words = book.words.entities.type(type, traitsOf({ type }).words);
  if (currencyValue) return fill(words, valueInWords(book, currencyValue));
  if (traitsOf(field).isCurrency && (options?.length ?? 0) > MOST_CURRENCIES)
    return fill(words, 'ISO 4217');
  // Only administrators are told which roles there are.
  const isUntold = builtIn && book.reader && !book.reader.person.roles.includes('admin');
  const choices = isUntold ? '…' : options?.map(({ label }) => label).join(', ');
  const detail = (to && book.quoted([book.pluralOf(to)])) ?? currency ?? scale ?? choices;
  return fill(words, detail ?? '');
}

function bounds(book: Book, field: Field): string[] {
  const { length, time, value } = book.words.entities;
  const words = isFreeText(field) ? length : isTime(field) ? time : value;
  return (['min', 'max'] as const).flatMap((side) => {
    const bound = field[side];
    return bound ? fill(words[side], valueInWords(book, bound)) : [];
  });
}

function details(book: Book, field: Field): string[] {
  const words = book.words.entities;
  const { compute, when, where, pattern, accept, maxMb, onDelete } = field;
  return lines(
    field.required && words.required,
    field.unique && words.unique,
    field.ignoreCase && words.ignoreCase,
    field.readonly && !compute && !isInverse(field) && words.readonly,
    compute && fill(words.computed, valueInWords(book, compute)),
    field.default && fill(words.default, valueInWords(book, field.default)),
    when && fill(words.when, conditionInWords(book, when)),
    where && fill(words.where, conditionInWords(book, where)),
    bounds(book, field),
    pattern && fill(words.pattern, pattern),
    accept && fill(words.accept, accept.join(', ')),
    maxMb !== undefined && fill(words.maxMb, maxMb),
    onDelete !== undefined && onDelete !== 'refuse' && words[onDelete],
  );
}

function numbering(book: Book, { number, numberOn, lifecycle }: Entity): string | undefined {
  if (!number || !numberOn) return number && fill(book.words.entities.number, number);
  const giving = lifecycle?.transitions.filter(({ name }) => numberOn.includes(name)) ?? [];
  return fill(book.words.entities.numberOn, number, book.quoted(giving.map(({ label }) => label)));
}

function rowsOf(book: Book, entity: Entity, field: Field): string[][][] {
  const view = findNamed(
    findNamed(book.reader?.entities ?? [], entity.name)?.fields ?? [],
    field.name,
  );
  const isClosed = view && isWritable(field) && !view.creatable && !view.updatable;
  const label = book.labelOf(field);
  return [field, ...(field.fields ?? [])].map((each) => [
    lines(each === field ? label : `${label} › ${each.label}`, each.help),
    [holds(book, each)],
    lines(details(book, each), each === field && isClosed && book.words.entities.notYours),
  ]);
}

const ownFields = (book: Book, entity: Entity) =>
  entity.fields.filter(
    ({ name, builtIn }) => builtIn !== 'record' && book.knows(entity.name, name),
  );

function entityBlocks(book: Book, entity: Entity): Block[] {
  const words = book.words.entities;
  const combinations = entity.unique.filter((names) =>
    names.every((name) => book.knows(entity.name, name)),
  );
  const organisation = findNamed(book.model.entities, entity.within?.organisation ?? '');
  const rows = ownFields(book, entity).flatMap((field) => rowsOf(book, entity, field));
  return under(entity.label, [
    ...paragraphs(
      entity.help,
      organisation && fill(words.within, book.quoted([organisation.label])),
      book.knows(entity.name, 'number') && numbering(book, entity),
      combinations.map((names) =>
        fill(words.uniqueTogether, book.quoted(book.fieldLabels(entity, names))),
      ),
    ),
    ...table(entity.label, words.head, rows),
    ...documentsTable(book, entity),
  ]);
}

export function entitiesBlocks(book: Book): Block[] {
  const listed = book.entities.filter(
    (entity) => entity.name !== 'User' || ownFields(book, entity).some(({ builtIn }) => !builtIn),
  );
  const diagram = entityDiagram(book, listed);
  if (!diagram) return [];
  return [{ kind: 'diagram', diagram }, ...listed.flatMap((entity) => entityBlocks(book, entity))];
}
