import type { links as english } from '../en/links.ts';

export const links: typeof english = {
  ended: 'Dieser Link ist abgelaufen oder wurde beendet. Bitte fordern Sie einen neuen an.',
  onlyInMail: '[ein persönlicher Link, nur per E-Mail versendet]',
};
