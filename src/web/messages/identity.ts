import { t } from './catalogue.ts';
import { de } from './identity-de.ts';
import { en } from './identity-en.ts';

/** The words of the account screens, which load with those screens. */
export const identityWords = () => (t.language === 'de' ? de : en);
