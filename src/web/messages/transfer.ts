import type { browserTransfer } from '../../core/messages/en/browser-transfer.ts';
import { t } from './catalogue.ts';
import { formatCount, inLanguage } from './languages.ts';

const FILES = import.meta.glob<typeof browserTransfer>(
  '../../core/messages/*/browser-transfer.ts',
  { eager: true, import: 'browserTransfer' },
);

/** The words of import and export. Ask for them while rendering. */
export const words = () => inLanguage(FILES, t.language)(formatCount);
