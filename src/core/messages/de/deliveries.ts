import type { deliveries as english } from '../en/deliveries.ts';

export const deliveries: typeof english = {
  timerLoop: 'Mehrere Fristen lösen einander endlos aus.',
  timerCondition: 'Die Bedingung `when` ist nicht erfüllt.',
  seeLog: 'Näheres steht im Serverprotokoll.',
  answered: (status) => `Der Empfänger hat mit dem HTTP-Status ${status} geantwortet.`,
  replyTooLarge: 'Die Antwort war größer als 1 MB und wurde nicht gelesen.',
  climbingPath: 'Ein Wert enthält Punkte, die den Pfad der URL verändern würden.',
  lateReply: 'Die Antwort kam erst, nachdem der Datensatz den Status verlassen hatte.',
  callRemoved: 'Die Spezifikation enthält diesen Aufruf nicht mehr.',
  erased: 'Der Inhalt wurde endgültig gelöscht.',
  movedOn: 'Der Datensatz hat den Status vor der Zustellung verlassen.',
  inactive: 'Übersprungen: Die Person ist nicht aktiv.',
  cannotRead: 'Übersprungen: Die Person kann den Datensatz nicht lesen.',
  notAnAddress: 'Übersprungen: Der Empfänger ist keine E-Mail-Adresse.',
  noMail:
    'Übersprungen: Die Adresse hat hier keinen Posteingang, und dieser Server versendet keine E-Mails.',
  functionRefused: (code) => `Die Funktion wurde abgelehnt: ${code}.`,
  functionFailed: (cause) => `Die Funktion ist fehlgeschlagen: ${cause}`,
  notSet: (names) => `In der Umgebung nicht gesetzt: ${names}.`,
  badUrl: 'Die URL ist keine gültige http- oder https-Adresse.',
  noAnswer: (milliseconds) => `Keine Antwort innerhalb von ${milliseconds} ms.`,
  unreachable: (cause) => `Der Empfänger war nicht erreichbar (${cause}).`,
  nobodyHasAddress: 'Übersprungen: Keine aktive Person hat diese Adresse.',
  lostAccess: 'Übersprungen: Die Person kann nicht mehr lesen, was die E-Mail zeigt.',
  leftOut: (count, all) =>
    `${count} von ${all} Benachrichtigungen ausgelassen: Die Person kann nicht mehr lesen, was sie zeigen.`,
  mailRefused: (cause) => `Der Mailserver hat die E-Mail nicht angenommen (${cause}).`,
  advice: {
    failed:
      'Der Eintrag ist inzwischen weiter, daher wird nicht erneut gesendet. Falls es noch nötig ist, informieren Sie die Gegenseite selbst.',
    cancelled:
      'Es wurde nichts gesendet. Falls es noch nötig ist, wiederholen Sie den Schritt oder informieren Sie die Gegenseite selbst.',
    unapplied:
      'Die Gegenseite hat gehandelt, der Eintrag zeigt das aber nicht. Fragen Sie dort nach und berichtigen Sie den Eintrag von Hand.',
    skipped:
      'Es wurde kein Text verfasst, der sich senden ließe. Beheben Sie die Ursache und informieren Sie die Betroffenen selbst.',
  },
  askFailed: (call) =>
    `„${call}“ ist fehlgeschlagen, daher wurde nichts gespeichert. Bitte versuchen Sie es später erneut.`,
  cannotAskHere: 'Dieser Schritt beginnt mit einem Aufruf, der von hier aus nicht möglich ist.',
  askWaitsForAuthor:
    '`dev` sendet keine Anfragen. Beantworten Sie diese unter „Aufrufe und E-Mails“ und wiederholen Sie dann den Schritt.',
  refusedAfterAsking: (code) =>
    `Der Aufruf war erfolgreich, der Schritt wurde danach aber abgelehnt: ${code}.`,
  badAddressToOpen: 'Dieser Schritt führt zu einer Adresse, die weder http noch https ist.',
  attachmentFailed: (cause) => `Ein Anhang ließ sich nicht erstellen: ${cause}`,
  attachmentsLeftOut: (count) => `Ausgelassene Anhänge, weil gelöscht oder zu groß: ${count}.`,
  noKey: (source) =>
    `Der Anfrage fehlt \`${source}\`, woran sich eine Wiederholung erkennen ließe.`,
  wrongSignature: 'Die Signatur fehlt oder ist falsch.',
  outdatedSignature:
    'Die Signatur ist älter als fünf Minuten, oder die Uhren weichen voneinander ab.',
  noSuchArrival: 'Diesen Eingang gibt es nicht.',
  arrivalSettled: 'Diese Anfrage ist nicht mehr abgelehnt oder lässt sich nicht mehr wiederholen.',
  devSendsNothing: '`dev` sendet keine Anfragen.',
  notFound: 'Diese Zustellung gibt es nicht.',
  notRetryable:
    'Diese Zustellung ist beendet oder läuft gerade, oder ihr Datensatz hat den Status inzwischen verlassen.',
  noSuchTimer: 'Diese Frist gibt es nicht, oder sie wurde nicht abgelehnt.',
  notPending: 'Dieser Aufruf steht nicht aus.',
};
