/** `ignored` did not meet `when`, and `unverified` had no valid signature. */
export const ARRIVAL_OUTCOMES = ['done', 'ignored', 'repeated', 'refused', 'unverified'] as const;

export type ArrivalOutcome = (typeof ARRIVAL_OUTCOMES)[number];

/** A request to an endpoint, as administrators see it. They never see its body. */
export interface Arrival {
  id: string;
  route: string;
  at: string;
  /** The value of the endpoint's `once`. */
  key: string | null;
  outcome: ArrivalOutcome;
  reason: string | null;
  retryable: boolean;
}
