import type { accounts as english } from '../en/accounts.ts';

export const accounts: typeof english = {
  signIn: 'Melden Sie sich dafür an.',
  deactivateFirst: 'Nur die Daten einer deaktivierten Person lassen sich endgültig löschen.',
  erased:
    'Die Daten dieser Person wurden gelöscht. Zum Reaktivieren braucht sie Name und E-Mail-Adresse.',
  lastAdministrator:
    'Das ist das letzte Verwaltungskonto. Geben Sie die Rolle zuerst einer anderen Person.',
  noSuchAddress: (address) => `Keine aktive Person hat die Adresse ${address}.`,
  linkExpired: 'Dieser Link ist abgelaufen oder wurde bereits verwendet.',
  wrongPassword: 'E-Mail-Adresse und Passwort passen nicht zusammen.',
  passwordJustChanged: 'Ihr Passwort wurde soeben geändert. Melden Sie sich erneut an.',
  mustBeActive: 'Ein neues Konto muss aktiv sein.',
  sendBearer: 'Senden Sie das Token als `Authorization: Bearer TOKEN`.',
  passwordLength: (least, most) => `Das Passwort muss ${least} bis ${most} Zeichen lang sein.`,
  commonPassword: 'Das ist eines der häufigsten Passwörter. Wählen Sie ein anderes.',
  notPresentPassword: 'Das ist nicht Ihr aktuelles Passwort.',
  wrongCode: 'Dieser Code ist falsch oder wurde bereits verwendet.',
  hasSecondFactor: 'Sie haben bereits einen zweiten Faktor.',
  noSecondFactor: 'Sie haben keinen zweiten Faktor.',
  tooManyCodes: (seconds) =>
    `Zu viele falsche Codes. Verwenden Sie einen Wiederherstellungscode oder versuchen Sie es in ${seconds} Sekunden erneut.`,
  wrongSeedKey:
    'Dem Server fehlt der richtige TOTP_KEY. Verwenden Sie einen Wiederherstellungscode.',
  chooseRole: (names) => `Wählen Sie eine dieser Rollen: ${names}.`,
  codeNeeded: 'Geben Sie auch den Code aus Ihrer Authenticator-App an.',
  enrolFirst:
    'Sie brauchen einen zweiten Faktor. Melden Sie sich im Browser an, um ihn einzurichten.',
  addressIsFixed: 'Das kann für Ihr Konto nur die Administration ändern.',
  badToken: 'Dieses Token ist nicht gültig.',
  sendsNoMail: 'Dieser Server versendet keine E-Mails. Die Verwaltung kann Ihnen einen Link geben.',
  giveAddress: 'Geben Sie eine E-Mail-Adresse an.',
  signUpClosed: 'Mit dieser Adresse ist keine Registrierung möglich.',
  tooManyInvitations: (most) => `Eine Person erhält höchstens ${most} Einladungen pro Stunde.`,
  tokenName: (most) => `Der Name darf höchstens ${most} Zeichen lang sein.`,
  tokenDays: (most) => `Ein Token gilt 1 bis ${most} Tage.`,
  tooManyTokens: (most) =>
    `Eine Person kann höchstens ${most} Token haben. Widerrufen Sie zuerst eines.`,
  noSuchToken: 'Dieses Token gibt es nicht.',
  administratorsOnly: 'Das darf nur die Verwaltung.',
  sendApiToken: 'Senden Sie ein API-Token als `Authorization: Bearer TOKEN`.',
  ownFactorFirst: 'Richten Sie zuerst selbst einen zweiten Faktor ein.',
  notByToken: 'Melden Sie sich dafür an: Ein Token darf das nicht.',
  inactive: 'Diese Person ist nicht aktiv.',
  removalNeedsCode:
    'Um Ihren eigenen zweiten Faktor zu entfernen, brauchen Sie einen gültigen Code.',
  signInAgain: 'Melden Sie sich dafür erneut an.',
  factorRequired: 'Die Verwaltung verlangt von Ihnen einen zweiten Faktor.',
};
