import type { BuiltInCode, Fault } from '../errors.ts';

/** What is wrong with one value. The message continues the field's label: "Amount must be …". */
export class FieldFault {
  constructor(
    readonly code: BuiltInCode,
    readonly complaint: string,
    readonly limit?: Fault['limit'],
  ) {}
}

export const wrongType = (wanted: string) => new FieldFault('WRONG_TYPE', `must be ${wanted}`);
