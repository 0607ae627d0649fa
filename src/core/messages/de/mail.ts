import type { mail as english } from '../en/mail.ts';
import { letter } from '../letter.ts';

export const mail: typeof english = {
  mentioned: (person, title) => `${person} hat Sie in ${title} erwähnt`,
  someone: 'Jemand',
  digest: (count, application) => `${count} Benachrichtigungen von ${application}`,
  open: 'Öffnen',
  join: 'Passwort wählen und öffnen',
  tooLarge: (names) => `Zu groß für den Anhang: ${names}`,
  invitation: (application, link) =>
    letter(
      `Ihr Konto für ${application}`,
      `Sie haben ein Konto für ${application} erhalten. Wählen Sie hier Ihr Passwort:`,
      link,
      'Der Link ist drei Tage lang gültig und funktioniert nur einmal.',
    ),
  reset: (application, link) =>
    letter(
      `Ein neues Passwort für ${application}`,
      `Wählen Sie hier ein neues Passwort für ${application}:`,
      link,
      'Der Link ist eine Stunde lang gültig und funktioniert nur einmal. Falls Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail: Ihr Passwort bleibt, wie es ist.',
    ),
  signUp: (application, link) =>
    letter(
      `Bestätigen Sie Ihre Adresse für ${application}`,
      `Legen Sie hier Ihr Konto für ${application} an:`,
      link,
      'Der Link ist einen Tag lang gültig und funktioniert nur einmal. Falls Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail: Es wird kein Konto angelegt.',
    ),
  alreadySignedUp: (application, link) =>
    letter(
      `Sie haben bereits ein Konto für ${application}`,
      `Zu dieser Adresse gibt es bereits ein Konto für ${application}. Falls Sie ein neues Passwort brauchen, wählen Sie es hier:`,
      link,
      'Der Link ist eine Stunde lang gültig und funktioniert nur einmal. Falls Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail.',
    ),
  useCompany: (application, company, link) =>
    letter(
      `Anmeldung bei ${application}`,
      `Für ${application} brauchen Sie kein Passwort. Melden Sie sich hier mit ${company} an:`,
      link,
    ),
};
