import type { FormatChange } from './format.ts';

/** Documents that a transition has fixed, and the fields that went into each. */
export const KEPT_DOCUMENTS = {
  tables: {
    nf_documents: {
      key: { record: 'text', name: 'text' },
      columns: {
        entity: 'text',
        fixed: 'text',
        pages: 'integer?',
        due_at: 'text?',
        attempts: 'integer',
        bytes: 'bytes?',
      },
    },
    nf_document_uses: {
      key: { record: 'text', name: 'text', source: 'text', field: 'text' },
      columns: { entity: 'text', is_named: 'integer' },
    },
  },
  indexes: {
    nf_documents_due: 'nf_documents (due_at) WHERE due_at IS NOT NULL',
    nf_document_uses_source: 'nf_document_uses (source)',
  },
} satisfies FormatChange;
