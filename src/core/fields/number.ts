import type { Field } from '../model/entity.ts';
import { Decimal, STORED_DIGITS } from '../values/decimal.ts';
import { FieldFault, wrongType } from './field-fault.ts';

export function readNumber(given: unknown, field: Field, isDerived: boolean): Decimal | FieldFault {
  const isWritten = ['string', 'number', 'bigint'].includes(typeof given);
  const number = isWritten ? Decimal.parse(String(given)) : given;
  const isInteger = field.type === 'integer';
  if (!(number instanceof Decimal))
    return wrongType(isInteger ? 'a whole number' : 'a number such as 12.50');
  const scale = field.scale ?? 0;
  if (!isDerived && number.places > scale) {
    const complaint =
      scale === 0 ? 'must be a whole number' : `can have at most ${scale} decimal places`;
    return new FieldFault('OUT_OF_RANGE', complaint, { kind: 'places', value: String(scale) });
  }
  const rounded = number.round(scale);
  if (isInteger && !Number.isSafeInteger(rounded.toInteger())) {
    return new FieldFault('OUT_OF_RANGE', `must be within ±${Number.MAX_SAFE_INTEGER}`);
  }
  if (rounded.fits(scale)) return rounded;
  return new FieldFault(
    'OUT_OF_RANGE',
    `can have at most ${STORED_DIGITS - scale} digits before the decimal point`,
  );
}
