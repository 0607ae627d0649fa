const mail = (subject: string, ...paragraphs: string[]) => ({
  subject,
  text: `${paragraphs.join('\n\n')}\n`,
});

/** The part of the message catalogue that the server writes: mail and mentions. */
export const SERVER_WORDS = {
  en: {
    mentioned: (person: string, title: string) => `${person} mentioned you in ${title}`,
    someone: 'Someone',
    digest: (count: number, application: string) => `${count} notifications from ${application}`,
    invitation: (application: string, link: string) =>
      mail(
        `Your account for ${application}`,
        `You have been given an account for ${application}. Choose your password here:`,
        link,
        'The link works once, for three days.',
      ),
    reset: (application: string, link: string) =>
      mail(
        `A new password for ${application}`,
        `Choose a new password for ${application} here:`,
        link,
        'The link works once, for an hour. If you did not ask for it, ignore this mail: your password stays as it is.',
      ),
    signUp: (application: string, link: string) =>
      mail(
        `Confirm your address for ${application}`,
        `Finish creating your account for ${application} here:`,
        link,
        'The link works once, for a day. If you did not ask for it, ignore this mail: no account is made.',
      ),
    alreadySignedUp: (application: string, link: string) =>
      mail(
        `You already have an account for ${application}`,
        `This address already has an account for ${application}. If you need a new password, choose one here:`,
        link,
        'The link works once, for an hour. If you did not ask for it, ignore this mail.',
      ),
    useCompany: (application: string, company: string, link: string) =>
      mail(
        `Signing in to ${application}`,
        `You need no password for ${application}. Sign in with ${company} here:`,
        link,
      ),
  },
  de: {
    mentioned: (person: string, title: string) => `${person} hat Sie in ${title} erwähnt`,
    someone: 'Jemand',
    digest: (count: number, application: string) =>
      `${count} Benachrichtigungen von ${application}`,
    invitation: (application: string, link: string) =>
      mail(
        `Ihr Konto für ${application}`,
        `Sie haben ein Konto für ${application} erhalten. Wählen Sie hier Ihr Passwort:`,
        link,
        'Der Link gilt einmal und drei Tage lang.',
      ),
    reset: (application: string, link: string) =>
      mail(
        `Ein neues Passwort für ${application}`,
        `Wählen Sie hier ein neues Passwort für ${application}:`,
        link,
        'Der Link gilt einmal und eine Stunde lang. Falls Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail: Ihr Passwort bleibt, wie es ist.',
      ),
    signUp: (application: string, link: string) =>
      mail(
        `Bestätigen Sie Ihre Adresse für ${application}`,
        `Legen Sie hier Ihr Konto für ${application} an:`,
        link,
        'Der Link gilt einmal und einen Tag lang. Falls Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail: Es wird kein Konto angelegt.',
      ),
    alreadySignedUp: (application: string, link: string) =>
      mail(
        `Sie haben bereits ein Konto für ${application}`,
        `Zu dieser Adresse gibt es bereits ein Konto für ${application}. Falls Sie ein neues Passwort brauchen, wählen Sie es hier:`,
        link,
        'Der Link gilt einmal und eine Stunde lang. Falls Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail.',
      ),
    useCompany: (application: string, company: string, link: string) =>
      mail(
        `Anmeldung bei ${application}`,
        `Für ${application} brauchen Sie kein Passwort. Melden Sie sich hier mit ${company} an:`,
        link,
      ),
  },
};

export function serverWords(locale: string) {
  return /^de\b/i.test(locale) ? SERVER_WORDS.de : SERVER_WORDS.en;
}
