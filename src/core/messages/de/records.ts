import type { records as english } from '../en/records.ts';

export const records: typeof english = {
  duplicate: (entity, fields) =>
    `Ein anderer Datensatz (${entity}) hat bei „${fields.join('“ und „')}“ denselben Wert.`,
  replyOfWrongType: (type) => `Ein Wert in der Antwort hat nicht den erwarteten Typ (${type}).`,
  noEntity: (name) => `Die Entität ${name} gibt es nicht.`,
  notFound: (entity) =>
    `Diesen Datensatz (${entity}) gibt es nicht, oder Sie können ihn nicht sehen.`,
  noField: (entity, name) => `${entity} hat kein Feld ${name}.`,
  notYourField: (field) => `Sie dürfen „${field}“ nicht ändern.`,
  uploadTooLarge: (field, size) => `„${field}“ darf höchstens ${size} groß sein.`,
  holdsNoFiles: (field) => `„${field}“ enthält keine Dateien.`,
  emptyFile: 'Diese Datei ist leer.',
  fileDeleted: 'Diese Datei wurde gelöscht, während sie gelesen wurde.',
  fileNotFound: 'Diese Datei gibt es nicht, oder Sie können sie nicht sehen.',
  holdsNoReferences: (field) => `„${field}“ enthält keine Verweise.`,
  mayNotList: (plural) => `Sie dürfen ${plural} nicht lesen.`,
  inUse: (entity, plural) => `Dieser Datensatz (${entity}) wird noch verwendet von: ${plural}.`,
  mayNot: (action, entity) => `Für „${action}“ (${entity}) fehlt Ihnen die Berechtigung.`,
  notDeletable: (entity, state) =>
    `Dieser Datensatz (${entity}) lässt sich im Status „${state}“ nicht löschen.`,
  notEditable: (entity, state) =>
    `Dieser Datensatz (${entity}) lässt sich im Status „${state}“ nicht ändern.`,
  notInState: (transition, entity, state) =>
    `„${transition}“ ist für diesen Datensatz (${entity}) im Status „${state}“ nicht möglich.`,
  notNow: (transition, entity) =>
    `„${transition}“ ist für diesen Datensatz (${entity}) gerade nicht möglich.`,
  breaksRule: (rule) => `Das verstößt gegen die Regel „${rule}“.`,
  finalState: (entity) =>
    `Ein Datensatz (${entity}), der dadurch geändert würde, ist bereits abgeschlossen.`,
  duplicateCell: (field) => `Eine andere Zeile hat bei „${field}“ denselben Wert.`,
  uniqueTooLong: (field, most) =>
    `„${field}“ ist zu lang: Was eindeutig sein muss, darf höchstens ${most} Bytes haben.`,
  stale: (entity) => `Dieser Datensatz (${entity}) wurde geändert, seit Sie ihn geladen haben.`,
  noTransition: (entity, name) => `${entity} hat keinen Übergang ${name}.`,
  heldUpUnseen: 'Es ist gespeichert, konnte aber noch nicht abgeschlossen werden.',
  noLongerRefused:
    'Dem steht nichts mehr im Weg. Bei der nächsten Änderung wird es erneut versucht.',
  loop: (most) =>
    `Effekte und automatische Übergänge haben einander mehr als ${most}-mal in Folge ausgelöst.`,
  mayNotReadComments: (entity) =>
    `Sie dürfen die Kommentare zu diesem Datensatz (${entity}) nicht lesen.`,
  noSettings: 'Es gibt keine Einstellungen, die Sie ändern dürfen.',
  noConstant: (name) => `Es gibt keine Einstellung ${name}.`,
  badViewPath: 'Eine Ansicht ist ein Pfad innerhalb dieser Anwendung.',
  noSuchView: 'Diese Ansicht gibt es nicht.',
  twoCurrencies: (first, second) =>
    `${first} und ${second} können verschiedene Währungen haben. Fragen Sie die Summen einzeln ab.`,
  currencyInUse: (entity, holders) =>
    `${entity}: Die Währung lässt sich nicht ändern, weil ${holders} Beträge darin enthalten.`,
  noStates: (entity) => `${entity} hat keinen Status, oder Sie können ihn nicht sehen.`,
};
