import type { FieldDefinition } from '../definition.ts';
import { exactNumber, USUAL_NUMBERS } from '../shared/exact-number.ts';

const SCALE = 2;

export const money: FieldDefinition = {
  ...exactNumber,
  keys: ['min', 'max', 'scale', 'currency'],
  defaultScale: SCALE,
  expressionType: ({ scale = SCALE, currency, currencyPath }) => ({
    kind: 'number',
    scale,
    ...(currency && { currency }),
    ...(currencyPath && { currencyPath }),
  }),
  constantType: (places) => ({ kind: 'number', scale: Math.max(SCALE, places) }),
  words: { en: 'An amount in {0}', de: 'Ein Betrag in {0}' },
  sample: { draw: 'number', usual: USUAL_NUMBERS, hasUnit: true },
};
