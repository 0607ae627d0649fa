import type { Block } from '../../../core/api/handbook.ts';
import { byKind } from '../../../core/kinds.ts';
import { type Messages, messagesFor } from '../../../core/messages/catalogue.ts';
import {
  DOCUMENT_FORMATS,
  type Document,
  expressionsOfDocument,
} from '../../../core/model/document.ts';
import type { Entity } from '../../../core/model/entity.ts';
import { type Book, lines, table } from '../book.ts';

type Words = Messages['documents']['handbook'];

const contentOf = byKind<Document, string | false, [Book, Words]>({
  pdf: (document, book, words) => {
    const shown = [...document.captions.filter(({ path }) => !path.includes('.')), ...document.qr];
    const isKnown = expressionsOfDocument(document).every(({ root }) => book.canDescribe(root));
    return isKnown && shown.length > 0 && words.shows(book.quoted(shown.map(({ label }) => label)));
  },
  calendar: (_document, _book, words) => words.event,
});

export function documentsTable(book: Book, entity: Entity): Block[] {
  if (!book.may(entity.name, 'read')) return [];
  const words = messagesFor(book.model.purpose.locale).documents.handbook;
  const rows = (entity.documents ?? []).map((document) => {
    const keeping = document.keptOn?.map((name) => book.actionLabel(entity, name));
    return [
      lines(`${document.label} (${DOCUMENT_FORMATS[document.kind].name})`, document.help),
      lines(contentOf(document, book, words)),
      [keeping ? words.kept(book.quoted(keeping, 'disjunction')) : words.live],
    ];
  });
  return table(`${entity.label}: ${words.title}`, words.head, rows);
}
