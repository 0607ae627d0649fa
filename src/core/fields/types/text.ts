import type { FieldDefinition } from '../definition.ts';
import { freeText } from '../shared/free-text.ts';

export const text: FieldDefinition = {
  ...freeText,
  keys: [...freeText.keys, 'ignoreCase'],
  words: { en: 'Text', de: 'Text' },
  defaultMaxLength: 255,
  isName: true,
  isKey: true,
  holdsAnyText: true,
};
