import type { browserDocuments as english } from '../en/browser-documents.ts';

export const browserDocuments: typeof english = {
  tooMany: (most) => `Wählen Sie für eine Datei höchstens ${most} Datensätze aus.`,
  subscribe: 'Abonnieren',
  title: 'Im Kalenderprogramm abonnieren',
  intro:
    'Ihr Kalenderprogramm kann diesem Kalender unter einer privaten Adresse folgen. Wer die Adresse hat, sieht die Titel und Termine, die Sie hier sehen.',
  create: 'Adresse erstellen',
  replace: 'Adresse ersetzen',
  revoke: 'Adresse widerrufen',
  revoked: 'Die Adresse gilt nicht mehr.',
  exists: 'Sie haben eine Adresse. Wenn Sie sie ersetzen oder widerrufen, gilt sie nicht mehr.',
  shownOnce: 'Tragen Sie diese Adresse in Ihr Kalenderprogramm ein. Sie wird nur einmal angezeigt.',
  document: 'Dokument',
  record: 'Datensatz',
  preview: 'Vorschau',
  follows: 'Speichern Sie die Vorlage oder die Spezifikation: Diese Vorschau folgt.',
  noRecords: 'Legen Sie einen Datensatz an, um hier sein Dokument zu sehen.',
};
