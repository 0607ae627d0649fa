import type { FieldDefinition } from '../definition.ts';
import { exactNumber } from '../shared/exact-number.ts';

const SCALE = 2;

export const decimal: FieldDefinition = {
  ...exactNumber,
  keys: ['min', 'max', 'scale'],
  defaultScale: SCALE,
  expressionType: ({ scale = SCALE }) => ({ kind: 'number', scale }),
  constantType: (places) => ({ kind: 'number', scale: places }),
  words: { en: 'A number (decimal places: {0})', de: 'Eine Zahl (Nachkommastellen: {0})' },
};
