import type { BuiltInCode, Fault } from '../errors.ts';
import type { Message } from '../messages/catalogue.ts';

/** What is wrong with one value. The complaint continues the field's label: "Amount must be …". */
export class FieldFault {
  constructor(
    readonly code: BuiltInCode,
    readonly complaint: Message,
    readonly limit?: Fault['limit'],
  ) {}
}

export const wrongType = (wanted: Message) =>
  new FieldFault('WRONG_TYPE', (m) => m.complaints.mustBe(wanted(m)));
