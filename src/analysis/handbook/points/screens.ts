import type { Block } from '../../../core/api/handbook.ts';
import type { Screen } from '../../../core/model/screen.ts';
import { type Book, fill, lines, table } from '../book.ts';
import { conditionInWords } from '../clauses.ts';

function fieldsOf(screen: Screen): string[] | undefined {
  if (screen.kind === 'table') return screen.columns;
  if (screen.kind === 'form') return screen.fields;
  if (screen.kind === 'board') return screen.show;
  return screen.kind === 'record' ? screen.sections?.flatMap(({ fields }) => fields) : undefined;
}

function shows(book: Book, screen: Screen): string[] {
  const words = book.words.screens;
  if (screen.kind === 'page') return [words.page];
  if (screen.kind === 'dashboard')
    return [fill(words.dashboard, book.quoted(screen.tiles.map(({ title }) => title)))];
  const entity = book.entity(screen.entity);
  const by =
    screen.kind === 'board' ? [screen.by] : screen.kind === 'calendar' ? [screen.start] : [];
  const fields = book.fieldLabels(entity, fieldsOf(screen) ?? []);
  const where = 'where' in screen && screen.where;
  return lines(
    fill(
      words[screen.kind],
      book.quoted([entity.plural]),
      book.quoted(book.fieldLabels(entity, by)),
    ),
    where && fill(words.where, conditionInWords(book, where, { addressed: true })),
    fields.length > 0 && fill(words.columns, fields.join(', ')),
  );
}

export function screenBlocks(book: Book, title: string): Block[] {
  const words = book.words.screens;
  const rows = (book.reader ?? book.model).screens.map((screen) => [
    [screen.title, screen.route],
    shows(book, screen),
    book.reader ? [] : [screen.for ? book.roleLabels(screen.for).join(', ') : words.everyone],
  ]);
  return table(title, words.head, rows);
}
