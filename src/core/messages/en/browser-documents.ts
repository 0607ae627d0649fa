/** The interface's words for documents and calendar subscriptions. They load when they are needed. */
export const browserDocuments = {
  tooMany: (most: number) => `Select at most ${most} records for one file.`,
  subscribe: 'Subscribe',
  title: 'Subscribe in your calendar program',
  intro:
    'Your calendar program can follow this calendar at a private address. Anyone who has the address sees the titles and dates that you see here.',
  create: 'Create address',
  replace: 'Replace address',
  revoke: 'Revoke address',
  revoked: 'The address no longer works.',
  exists: 'You have an address. Replacing or revoking it stops it from working.',
  shownOnce: 'Add this address to your calendar program. It is shown only once.',
  document: 'Document',
  record: 'Record',
  preview: 'Preview',
  follows: 'Save the template or the specification, and this preview follows.',
  noRecords: 'Add a record to see its document here.',
};
