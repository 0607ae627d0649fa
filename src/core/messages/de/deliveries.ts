import type { deliveries as english } from '../en/deliveries.ts';

export const deliveries: typeof english = {
  timerLoop: 'Timer machen einander immer wieder sofort fällig.',
  timerCondition: 'Seine Bedingung `when` ist nicht erfüllt.',
  seeLog: 'Siehe Protokoll.',
  answered: (status) => `Der Empfänger hat mit ${status} geantwortet.`,
  replyTooLarge: 'Die Antwort war größer als 1 MB und wurde nicht gelesen.',
  climbingPath: 'Durch Punkte in einem Wert führte der Pfad der URL nach oben.',
  lateReply: 'Die Antwort kam, als der Datensatz schon weiter war.',
  callRemoved: 'Die Spezifikation enthält diesen Aufruf nicht mehr.',
  movedOn: 'Der Datensatz war schon weiter, bevor dies zugestellt wurde.',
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
  mailRefused: (cause) => `Der Mailserver hat sie nicht angenommen (${cause}).`,
  devSendsNothing: '`dev` sendet keine Anfragen.',
  notFound: 'Diese Zustellung gibt es nicht.',
  notRetryable:
    'Diese Zustellung ist beendet oder läuft gerade, oder ihr Datensatz ist schon weiter.',
  noSuchTimer: 'Diesen abgelehnten Timer gibt es nicht.',
  notPending: 'Dieser Aufruf steht nicht aus.',
};
