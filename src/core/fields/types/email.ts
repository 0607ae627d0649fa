import type { FieldDefinition } from '../definition.ts';
import { freeText } from '../shared/free-text.ts';
import { readEmail } from '../text.ts';

export const email: FieldDefinition = {
  ...freeText,
  keys: [...freeText.keys, 'ignoreCase'],
  words: { en: 'An email address', de: 'Eine E-Mail-Adresse' },
  read: readEmail,
  cell: 'address',
  isKey: true,
  jsonSchema: () => ({ type: 'string', format: 'email' }),
  sample: { draw: 'address', example: (count) => `address${count}@example.com` },
};
