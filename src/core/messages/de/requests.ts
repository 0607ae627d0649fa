import type { requests as english } from '../en/requests.ts';

export const requests: typeof english = {
  jsonTooDeep: (most) => `Das JSON ist tiefer als ${most} Ebenen verschachtelt.`,
  notJson: (cause) => `Das ist kein gültiges JSON: ${cause}.`,
  wrongKind: (name, kind) => `\`${name}\` muss vom Typ ${kind} sein.`,
  optionsNoObject: 'Die Optionen müssen ein Objekt sein.',
  unknownOption: (name) => `Die Option \`${name}\` gibt es nicht.`,
  unknownParameter: (name) => `Den Parameter \`${name}\` gibt es hier nicht.`,
  unknownArgument: (name) => `Das Argument \`${name}\` gibt es nicht.`,
  didYouMean: (name) => `Meinten Sie \`${name}\`?`,
  chooseFrom: (names) => `Zur Wahl stehen: ${names}`,
  afterOtherSort: '`after` muss das `next` einer Seite mit derselben Sortierung sein.',
  badWhere: (place, reason) => `In where, bei Zeichen ${place}: ${reason}`,
  badAfter: '`after` muss das `next` einer Seite sein.',
  badMeasure: (text, entity) =>
    `\`${text}\` ist weder count noch sum, avg, min oder max einer Zahl von ${entity}.`,
  badLimit: '`limit` muss eine ganze Zahl ab 1 sein.',
  badSort: (entity, name) => `${entity} lässt sich nicht nach \`${name}\` sortieren.`,
  badGroup: (entity, name) => `${entity} lässt sich nicht nach \`${name}\` gruppieren.`,
  badPer: '`per` ist day, week oder month und gilt für ein Datum oder eine Zeit.',
  outdatedProcess:
    'Die Datenbank enthält eine neuere Spezifikation, als dieser Prozess ausführt. Starten Sie ihn neu.',
  valuesNoObject: 'Die Werte müssen ein JSON-Objekt sein.',
  callerLeft: 'Der Aufrufer hat die Verbindung beendet.',
  databaseUnreachable: 'Die Datenbank ist nicht erreichbar. Versuchen Sie es gleich noch einmal.',
  diskFull: 'Der Datenträger ist voll, daher wurde nichts gespeichert.',
  databaseFile:
    'Die Datenbankdatei lässt sich nicht schreiben oder lesen, daher wurde nichts gespeichert.',
  databaseBusy: 'Die Datenbank ist ausgelastet. Versuchen Sie es gleich noch einmal.',
  shuttingDown: 'Die Anwendung wird gerade beendet.',
  sendMetricsToken: 'Senden Sie METRICS_TOKEN als Bearer-Token.',
  devIsLocal: '`dev` antwortet nur auf localhost.',
  crossSite: 'Eine andere Website darf diese Anfrage nicht stellen.',
  notUtf8: 'Der Inhalt der Anfrage ist kein gültiges UTF-8.',
  nothingHere: 'Unter dieser Adresse gibt es nichts.',
  notBuilt: 'Die Oberfläche ist nicht gebaut. Führen Sie `npm run build` aus.',
  sendJson: 'Senden Sie JSON, mit `Content-Type: application/json`.',
  internal: (id) =>
    `Auf dem Server ist etwas schiefgegangen. Die Einzelheiten stehen in seinem Protokoll unter ${id}.`,
  noSuchBackup: 'Diese Sicherung gibt es nicht.',
  mendSpecification: 'Korrigieren Sie zuerst die Spezifikation.',
};
