import { refusal } from './errors.ts';

// A short expression can ask for years of work or gigabytes of text, and JavaScript cannot be
// interrupted from outside. So whatever loops or grows counts its own steps with `spend`, and the
// code that started it sets a budget with `metered`. A step is about the work of evaluating one node
// of an expression. Text and lists cost steps by their size, so a budget bounds memory as well.

/** For checking, folding and compiling a request's `where`, and for its loops on one record. */
export const FILTER_STEPS = 100_000;
/** For all the expressions of one write together, and for any one expression elsewhere. */
export const EVALUATION_STEPS = 10_000_000;
/** What a write gains for each record that it changes, so that an effect can reach any number of them. */
export const STEPS_PER_RECORD = 20_000;

const CHARACTERS_PER_STEP = 8;

/** Is told of work as it happens, and throws to stop it. */
export interface Meter {
  spend(steps: number): void;
}

export const tooMuchWork = () => refusal('TOO_LARGE', (m) => m.limits.tooMuchWork);

export class Budget implements Meter {
  constructor(
    public left = EVALUATION_STEPS,
    private readonly exceeded: () => Error = tooMuchWork,
  ) {}

  spend(steps: number): void {
    this.left -= steps;
    if (this.left < 0) throw this.exceeded();
  }

  add(steps: number): void {
    this.left += steps;
  }
}

let active: Meter | undefined;

/** Counts on `meter` what `work` spends before it returns. What it does after an `await` is not counted. */
export function metered<Result>(meter: Meter, work: () => Result): Result {
  const outer = active;
  active = meter;
  try {
    return work();
  } finally {
    active = outer;
  }
}

/** Gives `work` a budget of its own, unless it is part of something that is counted already. */
export function budgeted<Result>(work: () => Result): Result {
  return active ? work() : metered(new Budget(), work);
}

export function spend(steps: number): void {
  active?.spend(steps);
}

/** Pays for reading or building so many characters. */
export function spendOnText(characters: number): void {
  active?.spend(characters / CHARACTERS_PER_STEP);
}
