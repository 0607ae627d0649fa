import type { FunctionName } from '../../core/expression/functions.ts';
import type { Book } from './book.ts';

type Words = Book['words']['expressions'];

/** How the handbook puts a call of a function. Keys into `Words` must exist in every language. */
type Wording =
  /** A sign between its two arguments. */
  | { operator: '+' | '−' | '×' | '÷' }
  /** A sign before its argument. */
  | { prefix: string }
  /** "3 days after …", or "before" for a negative amount. */
  | { shift: 'days' | 'months' | 'workdays' }
  /** A phrase with a gap for each argument. */
  | { phrase: keyof Words['functions'] }
  /** A condition, which also has words for its negation. */
  | { test: keyof Words['tests'] }
  /** Just its first argument: that a value is turned into text is of no interest to a reader. */
  | { unsaid: true };

export const FUNCTION_WORDINGS: Record<FunctionName, Wording> = {
  add: { operator: '+' },
  subtract: { operator: '−' },
  multiply: { operator: '×' },
  divide: { operator: '÷' },
  remainder: { phrase: 'remainder' },
  negate: { prefix: '−' },
  round: { phrase: 'round' },
  abs: { phrase: 'abs' },
  floor: { phrase: 'floor' },
  ceil: { phrase: 'ceil' },
  concat: { phrase: 'concat' },
  length: { phrase: 'length' },
  contains: { test: 'contains' },
  startsWith: { test: 'startsWith' },
  endsWith: { test: 'endsWith' },
  matches: { test: 'matches' },
  lower: { phrase: 'lower' },
  upper: { phrase: 'upper' },
  trim: { phrase: 'trim' },
  replace: { phrase: 'replace' },
  substring: { phrase: 'substring' },
  substringFrom: { phrase: 'substringFrom' },
  split: { phrase: 'split' },
  pad: { phrase: 'pad' },
  slug: { phrase: 'slug' },
  numberText: { unsaid: true },
  booleanText: { unsaid: true },
  dateText: { unsaid: true },
  timeText: { unsaid: true },
  timeOfDayText: { unsaid: true },
  durationText: { unsaid: true },
  addDurations: { operator: '+' },
  subtractDurations: { operator: '−' },
  negateDuration: { prefix: '−' },
  absDuration: { phrase: 'abs' },
  scaleDuration: { operator: '×' },
  divideDuration: { operator: '÷' },
  durationRatio: { operator: '÷' },
  timePlus: { operator: '+' },
  timeDifference: { phrase: 'timeDifference' },
  dateDifference: { phrase: 'dateDifference' },
  dateOf: { phrase: 'dateOf' },
  startOfDay: { phrase: 'startOfDay' },
  makeDate: { phrase: 'makeDate' },
  makeTime: { phrase: 'makeTime' },
  year: { phrase: 'year' },
  month: { phrase: 'month' },
  weekday: { phrase: 'weekday' },
  dates: { phrase: 'dates' },
  steps: { phrase: 'steps' },
  daysBetween: { phrase: 'daysBetween' },
  addDays: { shift: 'days' },
  addMonths: { shift: 'months' },
  addDaysToTime: { shift: 'days' },
  addMonthsToTime: { shift: 'months' },
  businessDaysBetween: { phrase: 'businessDaysBetween' },
  addBusinessDays: { shift: 'workdays' },
  addBusinessDaysToTime: { shift: 'workdays' },
  businessTimeBetween: { phrase: 'businessTimeBetween' },
  addBusinessTime: { phrase: 'addBusinessTime' },
};
