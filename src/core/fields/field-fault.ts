import { type BuiltInCode, type Fault, fault } from '../errors.ts';
import { ENGLISH, type Message, type Messages } from '../messages/catalogue.ts';

/** What is wrong with one value. The complaint continues the field's label: "Amount must be …". */
export class FieldFault {
  constructor(
    readonly code: BuiltInCode,
    private readonly text: Message | string,
    readonly limit?: Fault['limit'],
  ) {}

  /** For authors, who are told in English. */
  get complaint(): string {
    return this.complaintIn(ENGLISH);
  }

  complaintIn(messages: Messages): string {
    return typeof this.text === 'string' ? this.text : this.text(messages);
  }

  /** As the fault of the field at `path`, in a whole sentence. */
  at(path: string | null, label: string | Message): Fault {
    const message: Message = (m) =>
      m.complaints.sentence(typeof label === 'string' ? label : label(m), this.complaintIn(m));
    return fault(this.code, path, message, this);
  }
}

export const wrongType = (wanted: Message | string) =>
  new FieldFault('WRONG_TYPE', (m) =>
    m.complaints.mustBe(typeof wanted === 'string' ? wanted : wanted(m)),
  );
