import type { Type } from '../../core/expression/tree.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { dateAt, timeAt } from '../../core/values/time.ts';
import { timeOfDayAt } from '../../core/values/time-of-day.ts';
import type { Value } from '../../core/values/value.ts';
import type { Script } from './script.ts';
import { FALSE, readNumeral, TRUE } from './smt.ts';
import type { Term } from './term.ts';
import type { Z3 } from './z3.ts';

/** Reads values from the solver's latest solution. */
export class Solution {
  constructor(
    private readonly z3: Z3,
    private readonly script: Script,
  ) {}

  private ask(text: string): string {
    return this.z3(`(eval ${text} :completion true)`).replace(/\s+/g, ' ');
  }

  holds(formula: string): boolean {
    return formula !== FALSE && this.ask(formula) === TRUE;
  }

  number(text: string): bigint {
    return readNumeral(text) ?? readNumeral(this.ask(text)) ?? 0n;
  }

  /** A record is its id, which is text. */
  value(term: Term, { kind }: Type): Value {
    if (this.holds(term.absent)) return null;
    const units = this.number(term.value);
    if (kind === 'number') return new Decimal(units, term.scale);
    if (kind === 'boolean') return units === 1n;
    if (kind === 'duration') return Number(units);
    if (kind === 'date') return dateAt(Number(units));
    if (kind === 'time') return timeOfDayAt(Number(units));
    if (kind === 'datetime') return timeAt(Number(units));
    return this.script.textOf(units) ?? `text ${units}`;
  }
}
