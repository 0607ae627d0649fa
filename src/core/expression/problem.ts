/** A fault in an expression, with offsets into its source. */
export interface Problem {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  help?: string;
  start: number;
  end: number;
}

/** Ends the check of one part of an expression; its neighbours are still checked. */
export class Mistake extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly help?: string,
    /** The part at fault, if it is narrower than the one being checked. */
    readonly span?: { start: number; end: number },
  ) {
    super(message);
  }
}
