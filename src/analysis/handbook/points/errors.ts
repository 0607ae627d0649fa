import type { Block } from '../../../core/api/handbook.ts';
import { BUILT_IN_ERRORS } from '../../../core/errors.ts';
import { type Book, lines, table } from '../book.ts';
import { templateInWords } from '../clauses.ts';

export function errorBlocks(book: Book, title: string): Block[] {
  const words = book.words.errors;
  const rules = book.entities.flatMap((entity) => book.rulesOf(entity));
  const rows = book.model.errors.flatMap(({ name, message, help }) => {
    const causes = lines(
      Object.hasOwn(BUILT_IN_ERRORS, name) && words.builtIn,
      rules.filter(({ error }) => error === name).map(({ label }) => label),
    );
    if (book.reader && causes.length === 0) return [];
    return [[[name], lines(templateInWords(book, message), help), [...new Set(causes)]]];
  });
  return table(title, words.head, rows);
}
