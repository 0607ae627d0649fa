import type { labels as english } from '../en/labels.ts';

export const labels: typeof english = {
  yes: 'Ja',
  no: 'Nein',
  user: { label: 'Person', plural: 'Personen' },
  fields: {
    id: 'ID',
    version: 'Version',
    number: 'Nummer',
    state: 'Status',
    stateSince: 'Status seit',
    createdAt: 'Angelegt',
    createdBy: 'Angelegt von',
    updatedAt: 'Geändert',
    updatedBy: 'Geändert von',
    name: 'Name',
    email: 'E-Mail',
    roles: 'Rollen',
    active: 'Aktiv',
  },
  actions: {
    read: 'Lesen',
    create: 'Anlegen',
    update: 'Ändern',
    delete: 'Löschen',
    comment: 'Kommentieren',
    import: 'Importieren',
    export: 'Exportieren',
    adopt: 'Übernehmen',
  },
};
