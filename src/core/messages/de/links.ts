import type { links as english } from '../en/links.ts';

export const links: typeof english = {
  ended:
    'Dieser Link ist unvollständig, abgelaufen oder wurde beendet. Prüfen Sie, ob Sie ihn ganz haben, oder fordern Sie einen neuen an.',
  onlyInMail: '[ein persönlicher Link, nur per E-Mail versendet]',
};
