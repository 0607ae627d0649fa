import type { Refusal } from '../../core/errors.ts';

/** How a step differed from what its author wrote. */
export interface Mismatch {
  /** Stable across releases, as a diagnostic's is. */
  code: string;
  /** What was compared: a field, a cell, a count. */
  subject: string;
  expected: string;
  actual: string;
  help?: string;
}

export function refusalMismatch(
  subject: string,
  expected: string | undefined,
  { code, message, errors }: Refusal,
): Mismatch {
  const reasons = errors.map(
    (fault) => `${fault.code}${fault.field ? ` at ${fault.field}` : ''}: ${fault.message}`,
  );
  return {
    code: expected ? 'wrong-error' : 'unexpected-error',
    subject,
    expected: expected ?? 'success',
    actual: code,
    help: reasons.join(' ') || message,
  };
}
