import type { Reason } from './api/explanation.ts';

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

export function refusal(code: BuiltInCode, message: string, field: string | null = null): Refusal {
  return new Refusal(code, message, [{ code, field, message }]);
}

export function invalid(faults: Fault[]): Refusal {
  return new Refusal('INVALID', faults.map((fault) => fault.message).join(' '), faults);
}
