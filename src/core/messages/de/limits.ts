import type { limits as english } from '../en/limits.ts';

export const limits: typeof english = {
  tooMuchWork: 'Die Ausdrücke, die diese Anfrage braucht, sind zu aufwendig.',
  tooManyDigits: 'Ein Ausdruck berechnet eine Zahl mit zu vielen Stellen.',
  dateSpan: (most) => `dates() umfasst höchstens ${most} Tage.`,
  builtList: (most) => `Ein Ausdruck erzeugt eine Liste mit mehr als ${most} Einträgen.`,
  filterItems: (most) =>
    `Dieser Filter kann je Datensatz höchstens ${most} Einträge durchgehen. Verkürzen Sie die Liste oder vereinfachen Sie die Bedingung.`,
  filterDates: (most) =>
    `Dieser Filter kann je Datensatz höchstens ${most} Tage durchgehen. Verkürzen Sie den Zeitraum oder vereinfachen Sie die Bedingung.`,
  builtText: 'Ein Ausdruck erzeugt einen Text von mehr als 8 MB.',
  answerTooLarge: 'Die Antwort wäre zu groß. Fordern Sie weniger auf einmal an.',
  filterTooMuchWork:
    'Dieser Filter ist zu aufwendig. Verwenden Sie kürzere Listen, Texte oder Zeiträume.',
  searchWords: (most) => `Suchen Sie nach höchstens ${most} Wörtern.`,
  sortFields: (most) => `Sortieren Sie nach höchstens ${most} Feldern.`,
  measures: (most) => `Fordern Sie höchstens ${most} Kennzahlen an.`,
  groups: (most) => `Es gibt mehr als ${most} Gruppen. Grenzen Sie die Anfrage ein.`,
  recordSize: 'Ein Datensatz fasst samt seinen Zeilen höchstens 8 Millionen Zeichen.',
  tookTooLong: (seconds) =>
    `Die Datenbank brauchte mehr als ${seconds} Sekunden. Grenzen Sie die Anfrage ein.`,
  ownShare:
    'Ihre anderen Anfragen belegen Ihren Anteil an der Datenbank. Warten Sie, bis sie fertig sind.',
  serverBusy:
    'Der Server ist mit den Anfragen anderer ausgelastet. Versuchen Sie es gleich noch einmal.',
  tooComplex: 'Diese Anfrage ist für die Datenbank zu komplex.',
  valueTooLarge: 'Diese Anfrage braucht einen Wert, der für die Datenbank zu groß ist.',
  noRoomForStream: 'Dieser Prozess hat keinen Platz für eine weitere Live-Verbindung.',
  streams: (most) => `Höchstens ${most} Live-Verbindungen können zugleich offen sein.`,
  unreadAnswers: 'Sie haben die Antworten auf Ihre anderen Anfragen noch nicht gelesen.',
  uploads: 'Warten Sie, bis Ihre anderen Uploads fertig sind.',
  downloads: 'Warten Sie, bis Ihre anderen Downloads fertig sind.',
  numbersInBody: 'Die Anfrage enthält zu viele oder zu lange Zahlen.',
  largeRequests:
    'Von Ihrer Adresse laufen zu viele große Anfragen. Warten Sie, bis sie fertig sind.',
  bodySize: (megabytes) => `Der Inhalt einer Anfrage darf höchstens ${megabytes} MB groß sein.`,
  tooManyRequests: (seconds) =>
    `Zu viele Anfragen. Versuchen Sie es in ${seconds} Sekunden erneut.`,
  savedViews: (most) => `Sie können höchstens ${most} Ansichten speichern.`,
  headers: 'Adresse und HTTP-Header sind zu lang.',
};
