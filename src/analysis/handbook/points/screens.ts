import type { Block } from '../../../core/api/handbook.ts';
import type { Endpoint } from '../../../core/model/endpoint.ts';
import { getNamed } from '../../../core/model/model.ts';
import type { Screen } from '../../../core/model/screen.ts';
import { contentOf } from '../../../core/model/screen-kinds.ts';
import { type Book, fill, lines, table } from '../book.ts';
import { conditionInWords, valueInWords } from '../clauses.ts';
import { effectsInWords } from './lifecycles.ts';

function shows(book: Book, screen: Screen): string[] {
  const words = book.words.screens;
  const summary = words[screen.kind];
  const {
    sources: [source],
    fields = [],
    transition,
    tiles,
  } = contentOf(screen);
  if (tiles) return [fill(summary, book.quoted(tiles.map(({ title }) => title)))];
  if (!source) return [summary];
  const { where, needs } = source;
  const entity = book.entity(source.entity);
  const labels = book.fieldLabels(entity, fields);
  return lines(
    fill(summary, book.quoted([entity.plural]), book.quoted(book.fieldLabels(entity, needs))),
    where && fill(words.where, conditionInWords(book, where, { addressed: true })),
    labels.length > 0 && fill(words.columns, labels.join(', ')),
    transition &&
      fill(
        words.followedBy,
        book.quoted([getNamed(entity.lifecycle?.transitions ?? [], transition).label]),
      ),
  );
}

function endpointRow(book: Book, endpoint: Endpoint): string[][] {
  const words = book.words.screens;
  const setting = { addressed: false };
  const does =
    'module' in endpoint
      ? [fill(words.module, endpoint.module)]
      : lines(
          endpoint.when && fill(book.words.onlyIf, conditionInWords(book, endpoint.when, setting)),
          effectsInWords(book, endpoint.effects, setting),
          endpoint.once && fill(words.once, valueInWords(book, endpoint.once, setting)),
        );
  const sender = endpoint.verify ? fill(words.holder, endpoint.verify.secret) : words.anybody;
  return [[words.endpoint, endpoint.route], does, [sender]];
}

export function screenBlocks(book: Book, title: string): Block[] {
  const words = book.words.screens;
  const rows = (book.reader ?? book.model).screens.map((screen) => [
    [
      screen.title.replace(/\{\{.*?\}\}/g, (braces) => (screen.heading ? '…' : braces)),
      screen.route,
    ],
    [...shows(book, screen), ...lines(screen.embed && fill(words.embed, screen.embed.join(', ')))],
    book.reader ? [] : [screen.for ? book.roleLabels(screen.for).join(', ') : words.everyone],
  ]);
  const endpoints = book.reader
    ? []
    : (book.model.endpoints ?? []).map((it) => endpointRow(book, it));
  return table(title, words.head, [...rows, ...endpoints]);
}
