import type { Reason } from './api/explanation.ts';
import type { FieldFault } from './fields/field-fault.ts';
import { ENGLISH, type Message, type Messages, sentences, verbatim } from './messages/catalogue.ts';

export const BUILT_IN_ERRORS = {
  BAD_REQUEST: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  WRONG_STATE: 409,
  DUPLICATE: 409,
  IN_USE: 409,
  LOOP: 409,
  STALE: 412,
  TOO_LARGE: 413,
  KEY_REUSED: 422,
  INVALID: 422,
  REQUIRED: 422,
  WRONG_TYPE: 422,
  OUT_OF_RANGE: 422,
  PATTERN: 422,
  NOT_AN_OPTION: 422,
  UNKNOWN_FIELD: 422,
  READ_ONLY: 422,
  UNKNOWN_REFERENCE: 422,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
} as const;

export type BuiltInCode = keyof typeof BUILT_IN_ERRORS;

export interface Fault {
  code: string;
  /** A field, a cell such as `lines[2].amount` (rows count from 0), or null for the whole. */
  field: string | null;
  message: string;
  /** The author's `help` for this code. */
  help?: string;
  /** The bound that a value broke, so that an interface can say so in its own language. */
  limit?: { kind: 'min' | 'max' | 'places'; value: string };
  /** True when `message` is the author's own wording. */
  authored?: boolean;
  /** Under `dev` alone: what decided, with its place in the specification. */
  why?: Reason[];
}

// A refusal is made far from the application whose language it should be in. So it is worded in English
// and remembers its `Message`, and `inLanguage` words it again on its way out.

/** As a symbol, the message is kept by a copy of the fault and left out of its JSON. */
const MESSAGE = Symbol('message');

type Translatable = { message: string; [MESSAGE]?: Message };

export const messageOf = (worded: Fault | Refusal): Message =>
  (worded as Translatable)[MESSAGE] ?? verbatim(worded.message);

export function fault(
  code: string,
  field: string | null,
  message: Message,
  more?: Pick<Fault, 'limit'>,
): Fault {
  const made: Fault & Translatable = { code, field, message: message(ENGLISH), [MESSAGE]: message };
  return more?.limit ? { ...made, limit: more.limit } : made;
}

/** What is wrong with a value, as a whole sentence about the field at `path`. */
export function faultOfField(
  path: string | null,
  label: string | Message,
  wrong: FieldFault,
): Fault {
  const message: Message = (m) =>
    m.complaints.sentence(typeof label === 'string' ? label : label(m), wrong.complaint(m));
  return fault(wrong.code, path, message, wrong);
}

/** A request that the application turns down. Any other error is a bug. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: string,
    message: string,
    readonly errors: Fault[] = [{ code, field: null, message }],
    readonly status: number = BUILT_IN_ERRORS[code as BuiltInCode] ?? 422,
  ) {
    super(message);
  }
}

export function refusalOf(
  code: string,
  message: Message,
  faults: Fault[],
  status?: number,
): Refusal {
  const made = new Refusal(code, message(ENGLISH), faults, status);
  return Object.defineProperty(made, MESSAGE, { value: message });
}

export function refusal(code: BuiltInCode, message: Message, field: string | null = null): Refusal {
  return refusalOf(code, message, [fault(code, field, message)]);
}

export function invalid(faults: Fault[]): Refusal {
  return refusalOf('INVALID', sentences(...faults.map(messageOf)), faults);
}

/** The same refusal with other faults. */
export function withFaults(refused: Refusal, faults: Fault[]): Refusal {
  return refusalOf(refused.code, messageOf(refused), faults, refused.status);
}

export function faultInLanguage(given: Fault & Translatable, messages: Messages): Fault {
  const { [MESSAGE]: message, ...plain } = given;
  return message ? { ...plain, message: message(messages) } : plain;
}

/** The result is plain text, which a second call leaves as it is. */
export function inLanguage(refused: Refusal, messages: Messages): Refusal {
  const faults = refused.errors.map((given) => faultInLanguage(given, messages));
  return new Refusal(refused.code, messageOf(refused)(messages), faults, refused.status);
}
