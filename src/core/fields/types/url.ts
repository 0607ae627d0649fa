import type { FieldDefinition } from '../definition.ts';
import { freeText } from '../shared/free-text.ts';
import { readUrl } from '../text.ts';

export const url: FieldDefinition = {
  ...freeText,
  words: { en: 'A web address', de: 'Eine Webadresse' },
  read: readUrl,
  cell: 'address',
  isKey: true,
  jsonSchema: () => ({ type: 'string', format: 'uri' }),
  sample: { draw: 'address', example: (count) => `https://example.com/${count}` },
};
