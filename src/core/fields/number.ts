import type { Message } from '../messages/catalogue.ts';
import type { Field } from '../model/entity.ts';
import { Decimal, STORED_DIGITS } from '../values/decimal.ts';
import { FieldFault, wrongType } from './field-fault.ts';

export function readNumber(
  given: unknown,
  field: Field,
  isDerived: boolean,
  isInteger = false,
): Decimal | FieldFault {
  const isWritten = ['string', 'number', 'bigint'].includes(typeof given);
  const number = isWritten ? Decimal.parse(String(given)) : given;
  if (!(number instanceof Decimal))
    return wrongType(isInteger ? (m) => m.complaints.wholeNumber : (m) => m.complaints.number);
  const scale = field.scale ?? 0;
  if (!isDerived && number.places > scale) {
    const complaint: Message =
      scale === 0 ? (m) => m.complaints.mustBeWhole : (m) => m.complaints.tooManyPlaces(scale);
    return new FieldFault('OUT_OF_RANGE', complaint, { kind: 'places', value: String(scale) });
  }
  const rounded = number.round(scale);
  if (isInteger && !Number.isSafeInteger(rounded.toInteger())) {
    return new FieldFault('OUT_OF_RANGE', (m) => m.complaints.beyondRange(Number.MAX_SAFE_INTEGER));
  }
  if (rounded.fits(scale)) return rounded;
  return new FieldFault('OUT_OF_RANGE', (m) => m.complaints.tooManyDigits(STORED_DIGITS - scale));
}
