import type { browserAccounts } from '../../core/messages/en/browser-accounts.ts';
import { t } from './catalogue.ts';
import { inLanguage } from './languages.ts';

const FILES = import.meta.glob<typeof browserAccounts>(
  '../../core/messages/*/browser-accounts.ts',
  { eager: true, import: 'browserAccounts' },
);

/** The words of the account screens. Ask for them while rendering. */
export const identityWords = () => inLanguage(FILES, t.language);
