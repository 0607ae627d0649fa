export const documents = {
  unknown: (entity: string, name: string) => `${entity} has no document “${name}”.`,
  holdsHidden: (document: string) =>
    `“${document}” is kept as it was issued, and holds values that you may not read.`,
  tooMany: (most: number) => `One file holds at most ${most} records. Choose fewer.`,
  tooLarge: (megabytes: number) => `The document would be larger than ${megabytes} MB.`,
  tooSlow: (seconds: number) => `The document was not finished within ${seconds} seconds.`,
  outOfMemory: (megabytes: number) => `The document needs more than ${megabytes} MB of memory.`,
  idsAlone: '“ids” cannot be combined with “where”, “q” or “sort”.',
  gone: 'This document has been erased, or its record deleted.',
  noRecords: 'No record matches, so there is no document.',
  noStart: 'This record has no date to put in a calendar.',
  noFont: (characters: string) =>
    `No font on the server has ${characters}. Change the text, or ask for a font that has it to be installed.`,
  qrTooLong: (label: string) => `The text for “${label}” is too long for a QR code.`,
  faultyTemplate: (place: string, reason: string) =>
    `The document’s template fails at ${place}: ${reason}`,
  noCalendar: 'There is no such calendar.',
  subscriptionEnded: 'This calendar address is no longer valid.',
  handbook: {
    title: 'Documents',
    head: ['Document', 'Content', 'Details'],
    shows: (values: string) => `Shows ${values}.`,
    event: 'An event for a calendar.',
    kept: (transitions: string) =>
      `It is fixed when ${transitions} first runs, and then goes only to those who may read all of it.`,
    live: 'It is made anew each time, with what its reader may read.',
  },
};
