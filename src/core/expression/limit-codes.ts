import { type Refusal, refusal } from '../errors.ts';

// Some limits on expressions are enforced inside a database, which can only raise text. That text is a
// code such as `dateSpan 36600`, and is turned into a refusal once it is out.

const REFUSALS = {
  builtText: () => refusal('TOO_LARGE', (m) => m.limits.builtText),
  dateSpan: (most: number) => refusal('INVALID', (m) => m.limits.dateSpan(most)),
  filterDates: (most: number) => refusal('TOO_LARGE', (m) => m.limits.filterDates(most), 'where'),
};

export const limitCode = (limit: keyof typeof REFUSALS, most = 0) => `${limit} ${most}`;

export function limitRefusal(code: string): Refusal {
  const [limit, most] = code.split(' ');
  return REFUSALS[limit as keyof typeof REFUSALS](Number(most));
}
