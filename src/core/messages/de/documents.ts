import type { documents as english } from '../en/documents.ts';

export const documents: typeof english = {
  unknown: (entity, name) => `${entity} hat kein Dokument „${name}“.`,
  holdsHidden: (document) =>
    `„${document}“ wird unverändert aufbewahrt und enthält Werte, die Sie nicht lesen dürfen.`,
  tooMany: (most) => `Eine Datei fasst höchstens ${most} Datensätze. Wählen Sie weniger aus.`,
  tooLarge: (megabytes) => `Das Dokument wäre größer als ${megabytes} MB.`,
  tooSlow: (seconds) => `Das Dokument wurde nicht innerhalb von ${seconds} Sekunden fertig.`,
  outOfMemory: (megabytes) => `Das Dokument braucht mehr als ${megabytes} MB Arbeitsspeicher.`,
  idsAlone: '„ids“ lässt sich nicht mit „where“, „q“ oder „sort“ verbinden.',
  gone: 'Dieses Dokument oder sein Datensatz wurde gelöscht.',
  noRecords: 'Kein Datensatz passt, daher gibt es kein Dokument.',
  noStart: 'Dieser Datensatz hat kein Datum für einen Kalender.',
  noFont: (characters) =>
    `Keine Schrift auf dem Server enthält ${characters}. Ändern Sie den Text, oder lassen Sie eine passende Schrift installieren.`,
  qrTooLong: (label) => `Der Text für „${label}“ ist zu lang für einen QR-Code.`,
  faultyTemplate: (place, reason) => `Die Vorlage des Dokuments scheitert bei ${place}: ${reason}`,
  noCalendar: 'Diesen Kalender gibt es nicht.',
  subscriptionEnded: 'Diese Kalenderadresse ist nicht mehr gültig.',
  handbook: {
    title: 'Dokumente',
    head: ['Dokument', 'Inhalt', 'Einzelheiten'],
    shows: (values) => `Zeigt ${values}.`,
    event: 'Ein Termin für einen Kalender.',
    kept: (transitions) =>
      `Es wird festgehalten, wenn ${transitions} zum ersten Mal ausgeführt wird, und geht dann nur an Personen, die alles darin lesen dürfen.`,
    live: 'Es wird jedes Mal neu erstellt, mit dem, was die abrufende Person lesen darf.',
  },
};
