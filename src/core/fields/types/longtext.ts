import type { FieldDefinition } from '../definition.ts';
import { freeText } from '../shared/free-text.ts';

export const longtext: FieldDefinition = {
  ...freeText,
  words: { en: 'Long text', de: 'Langer Text' },
  isProse: true,
  isDistinctive: false,
  holdsAnyText: true,
};
