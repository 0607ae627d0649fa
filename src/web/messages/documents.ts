import type { browserDocuments } from '../../core/messages/en/browser-documents.ts';
import { t } from './catalogue.ts';
import { inLanguage } from './languages.ts';

const FILES = import.meta.glob<typeof browserDocuments>(
  '../../core/messages/*/browser-documents.ts',
  { eager: true, import: 'browserDocuments' },
);

/** The words of documents and subscriptions. Ask for them while rendering. */
export const documentWords = () => inLanguage(FILES, t.language);
