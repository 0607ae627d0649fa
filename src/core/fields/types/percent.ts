import { Decimal } from '../../values/decimal.ts';
import { formatNumber } from '../../values/localized.ts';
import type { FieldDefinition } from '../definition.ts';
import { FieldFault } from '../field-fault.ts';
import { exactNumber } from '../shared/exact-number.ts';

const SCALE = 4;
const ONE = Decimal.from(1);

/** `0.155` is 15.5 hundredths. */
export const hundredthsOf = (fraction: string) =>
  Decimal.from(fraction).times(Decimal.from(100)).toString();

/** The places that are left after the point when the fraction is written as a percentage. */
export const placesShown = (scale = SCALE) => Math.max(0, scale - 2);

/** A fraction, which people see and type as hundredths: `0.1500` is 15%. */
export const percent: FieldDefinition = {
  ...exactNumber,
  keys: ['min', 'max', 'scale'],
  defaultScale: SCALE,
  expressionType: ({ scale = SCALE }) => ({ kind: 'number', scale, shownAs: 'percent' }),
  constantType: (places) => ({
    kind: 'number',
    scale: Math.max(SCALE, places),
    shownAs: 'percent',
  }),
  words: { en: 'A percentage', de: 'Ein Prozentsatz' },
  format: (written, _, region) => formatNumber(written, { scale: 0 }, region, { style: 'percent' }),
  isCellInHundredths({ number, hasPercentSign }) {
    if (hasPercentSign) return true;
    if (Decimal.from(number.replace('-', '')).compare(ONE) <= 0) return false;
    // As a fraction, a bare 15 is 1500%. Whoever wrote it more likely meant 15%, so neither is assumed.
    return new FieldFault('WRONG_TYPE', (m) =>
      m.imports.needsPercentSign(`${number}%`, `${hundredthsOf(number)}%`),
    );
  },
  csvText: (written) => `${hundredthsOf(written)}%`,
  workbookFormat: ({ scale }) => `${Decimal.ZERO.toString(placesShown(scale))}%`,
  apiNote: 'A fraction: 0.15 is 15%.',
  sample: {
    draw: 'number',
    usual: ['0.1', '0.1', '0.25', '0.5', '1', '2', '0', '-0.1'],
    hasUnit: true,
  },
};
