import type { Calendar } from '../model/model.ts';
import type { Decimal } from '../values/decimal.ts';
import type { Value } from '../values/value.ts';
import type { Type } from './tree.ts';

interface Kinds {
  number: Decimal;
  text: string;
  boolean: boolean;
  date: string;
  datetime: string;
  time: string;
  duration: number;
  dates: string[];
  datetimes: string[];
  texts: string[];
}

export type ValueKind = keyof Kinds;

/** The kinds that are lists, and the kind of their items. */
const ITEM_KINDS = { dates: 'date', datetimes: 'datetime', texts: 'text' } as const;

export const isListKind = (kind: ValueKind): kind is keyof typeof ITEM_KINDS => kind in ITEM_KINDS;

export function typeOfKind(kind: ValueKind): Type {
  if (isListKind(kind)) return { kind: 'list', item: { kind: ITEM_KINDS[kind] } };
  return kind === 'number' ? { kind, scale: 0 } : { kind };
}

/** The operators and function names that an author can write. Messages list them in this order. */
export const WRITTEN_NAMES = [
  ...(['+', '-', '*', '/', '%', 'size', 'string', 'date', 'duration'] as const),
  ...(['addDays', 'addMonths', 'addBusinessDays', 'round'] as const),
  ...(['contains', 'startsWith', 'endsWith', 'matches', 'lower', 'upper', 'trim'] as const),
  ...(['year', 'month', 'weekday', 'dates', 'daysBetween'] as const),
  ...(['businessDaysBetween', 'businessTimeBetween', 'addBusinessTime'] as const),
  ...(['replace', 'substring', 'split', 'pad', 'slug'] as const),
  ...(['abs', 'floor', 'ceil', 'datetime', 'steps'] as const),
];

interface Traits {
  /**
   * What an author writes for it, or null if only the checker inserts it. Functions that share
   * this name are its overloads, and the first whose parameters fit is taken.
   */
  written: (typeof WRITTEN_NAMES)[number] | null;
  /**
   * How much of the application's calendar it depends on: nothing, the time zone, or working days,
   * hours and holidays too. Stored results are worked out again when that part changes.
   */
  calendar: 'none' | 'zone' | 'business';
  /** What a call takes from a request's budget, apart from its loops and the size of its values. */
  steps: number;
  /** Whether it loops over days, whose number is only known when it runs. */
  goesDayByDay: boolean;
  /** Whether it can be refused, because its values are too large. */
  canFail: boolean;
  /** Whether it can give null although no argument is null, as a division by zero does. */
  givesNull: boolean;
  /** The index of a parameter that takes a regular expression, which must be written out. */
  patternAt?: number;
  /** Whether money as its second argument makes the result a plain number. */
  cancelsCurrency?: boolean;
  /** Whether its result has no decimal places, whatever its argument has. */
  givesWhole?: boolean;
  /** Whether a number as its first argument stands for its digits. */
  takesDigits?: boolean;
  /** Whether it lists the days from its first argument to its second. Filters limit their number. */
  listsDays?: boolean;
}

export interface BuiltInFunction extends Traits {
  parameters: readonly ValueKind[];
  result: ValueKind;
  /** Never sees a null: a null argument makes the result null. The calendar comes last. */
  run(...args: unknown[]): Value;
}

type Arguments<Parameters extends readonly ValueKind[]> = {
  [At in keyof Parameters]: Kinds[Parameters[At] & ValueKind];
};

/** `run` can only take the calendar, or give null, if its traits say so. */
export function define<
  const Own extends Traits,
  const Parameters extends readonly ValueKind[],
  Result extends ValueKind,
>(
  traits: Own,
  parameters: Parameters,
  result: Result,
  run: (
    ...args: [...Arguments<Parameters>, ...(Own['calendar'] extends 'none' ? [] : [Calendar])]
  ) => Kinds[Result] | (Own['givesNull'] extends true ? null : never),
): BuiltInFunction {
  return { ...traits, parameters, result, run: run as BuiltInFunction['run'] };
}
