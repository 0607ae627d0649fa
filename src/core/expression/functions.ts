import { spend, spendOnText } from '../budget.ts';
import { refusal } from '../errors.ts';
import type { Calendar } from '../model/model.ts';
import {
  addBusinessDays,
  addBusinessTime,
  businessDaysBetween,
  businessTimeBetween,
} from '../values/business-time.ts';
import { Decimal } from '../values/decimal.ts';
import { boundedDuration, DAY, formatDuration } from '../values/duration.ts';
import { containsMatch } from '../values/pattern.ts';
import { codePointLength, trim } from '../values/text.ts';
import {
  addMonths,
  dateAt,
  dateIn,
  datesFrom,
  dayNumber,
  onDate,
  parseDate,
  startOfDay,
  timeAt,
  weekdayAt,
} from '../values/time.ts';
import type { Value } from '../values/value.ts';
import { limitCode, limitRefusal } from './limit-codes.ts';

interface Kinds {
  number: Decimal;
  text: string;
  boolean: boolean;
  date: string;
  datetime: string;
  duration: number;
  dates: string[];
}

export type ValueKind = keyof Kinds;

export interface BuiltInFunction {
  parameters: readonly ValueKind[];
  result: ValueKind;
  /** Never sees a null: a null argument makes the result null. The calendar comes last. */
  run(...args: unknown[]): Value;
}

function define<const Parameters extends readonly ValueKind[], Result extends ValueKind>(
  parameters: Parameters,
  result: Result,
  run: (
    ...args: [...{ [At in keyof Parameters]: Kinds[Parameters[At] & ValueKind] }, Calendar]
  ) => Kinds[Result] | null,
): BuiltInFunction {
  return { parameters, result, run: run as BuiltInFunction['run'] };
}

export const MOST_DATES = 36_600;

/** The longest text that `+` or `join` may build. The databases count its bytes. */
export const LONGEST_BUILT_TEXT = 8_000_000;

export function requireShortText(length: number): void {
  if (length > LONGEST_BUILT_TEXT) throw limitRefusal(limitCode('builtText'));
}

function concat(left: string, right: string): string {
  requireShortText(left.length + right.length);
  return (left + right).normalize('NFC');
}

const STEPS_PER_DATE = 3;

function datesBetween(first: string, last: string): string[] {
  const length = dayNumber(last) - dayNumber(first) + 1;
  if (length > MOST_DATES) throw limitRefusal(limitCode('dateSpan', MOST_DATES));
  spend(Math.max(0, length) * STEPS_PER_DATE);
  return datesFrom(dayNumber(first), length);
}

function makeDate(year: Decimal, month: Decimal, day: Decimal): string | null {
  const padded = (part: Decimal, width: number) => part.toString().padStart(width, '0');
  return parseDate(`${padded(year, 4)}-${padded(month, 2)}-${padded(day, 2)}`) ?? null;
}

const addDays = (date: string, days: Decimal) => dateAt(dayNumber(date) + days.toInteger());
const asDuration = (amount: Decimal | null) => amount && boundedDuration(amount.toInteger());

/**
 * Every operation on scalars, under the name that the checker resolves its overloads to.
 * The evaluator and SQLite run these very functions; PostgreSQL has a twin of each.
 */
export const FUNCTIONS = {
  add: define(['number', 'number'], 'number', (a, b) => a.plus(b)),
  subtract: define(['number', 'number'], 'number', (a, b) => a.minus(b)),
  multiply: define(['number', 'number'], 'number', (a, b) => a.times(b)),
  divide: define(['number', 'number'], 'number', (a, b) => a.dividedBy(b)),
  remainder: define(['number', 'number'], 'number', (a, b) => a.remainder(b)),
  negate: define(['number'], 'number', (a) => a.negated()),
  round: define(['number', 'number'], 'number', (a, places) => a.round(places.toInteger())),

  concat: define(['text', 'text'], 'text', (a, b) => concat(a, b)),
  length: define(['text'], 'number', (text) => Decimal.from(codePointLength(text))),
  contains: define(['text', 'text'], 'boolean', (text, part) => text.includes(part)),
  startsWith: define(['text', 'text'], 'boolean', (text, part) => text.startsWith(part)),
  endsWith: define(['text', 'text'], 'boolean', (text, part) => text.endsWith(part)),
  matches: define(['text', 'text'], 'boolean', (text, pattern) => containsMatch(text, pattern)),
  lower: define(['text'], 'text', (text) => text.toLowerCase().normalize('NFC')),
  upper: define(['text'], 'text', (text) => text.toUpperCase().normalize('NFC')),
  trim: define(['text'], 'text', (text) => trim(text)),

  numberText: define(['number', 'number'], 'text', (a, places) => a.toString(places.toInteger())),
  booleanText: define(['boolean'], 'text', (truth) => String(truth)),
  dateText: define(['date'], 'text', (date) => date),
  timeText: define(['datetime'], 'text', (time) => time),
  durationText: define(['duration'], 'text', (duration) => formatDuration(duration)),

  addDurations: define(['duration', 'duration'], 'duration', (a, b) => boundedDuration(a + b)),
  subtractDurations: define(['duration', 'duration'], 'duration', (a, b) => boundedDuration(a - b)),
  negateDuration: define(['duration'], 'duration', (a) => 0 - a),
  scaleDuration: define(['duration', 'number'], 'duration', (a, b) =>
    asDuration(Decimal.from(a).times(b)),
  ),
  divideDuration: define(['duration', 'number'], 'duration', (a, b) =>
    asDuration(Decimal.from(a).dividedBy(b, 0)),
  ),
  durationRatio: define(['duration', 'duration'], 'number', (a, b) =>
    Decimal.from(a).dividedBy(Decimal.from(b)),
  ),

  timePlus: define(['datetime', 'duration'], 'datetime', (time, by) =>
    timeAt(Date.parse(time) + by),
  ),
  timeDifference: define(
    ['datetime', 'datetime'],
    'duration',
    (a, b) => Date.parse(a) - Date.parse(b),
  ),
  dateDifference: define(
    ['date', 'date'],
    'duration',
    (a, b) => (dayNumber(a) - dayNumber(b)) * DAY,
  ),
  dateOf: define(['datetime'], 'date', (time, { timezone }) => dateIn(time, timezone)),
  startOfDay: define(['date'], 'datetime', (date, { timezone }) => startOfDay(date, timezone)),
  makeDate: define(['number', 'number', 'number'], 'date', (year, month, day) =>
    makeDate(year, month, day),
  ),
  year: define(['date'], 'number', (date) => Decimal.from(Number(date.slice(0, 4)))),
  month: define(['date'], 'number', (date) => Decimal.from(Number(date.slice(5, 7)))),
  weekday: define(['date'], 'number', (date) => Decimal.from(weekdayAt(dayNumber(date)))),
  dates: define(['date', 'date'], 'dates', (first, last) => datesBetween(first, last)),
  daysBetween: define(['date', 'date'], 'number', (a, b) =>
    Decimal.from(dayNumber(b) - dayNumber(a)),
  ),
  addDays: define(['date', 'number'], 'date', (date, days) => addDays(date, days)),
  addMonths: define(['date', 'number'], 'date', (date, months) =>
    addMonths(date, months.toInteger()),
  ),
  addDaysToTime: define(['datetime', 'number'], 'datetime', (time, days, { timezone }) =>
    onDate(time, timezone, (date) => addDays(date, days)),
  ),
  addMonthsToTime: define(['datetime', 'number'], 'datetime', (time, months, { timezone }) =>
    onDate(time, timezone, (date) => addMonths(date, months.toInteger())),
  ),

  businessDaysBetween: define(['date', 'date'], 'number', (a, b, calendar) =>
    Decimal.from(businessDaysBetween(a, b, calendar)),
  ),
  addBusinessDays: define(['date', 'number'], 'date', (date, days, calendar) =>
    addBusinessDays(date, days.toInteger(), calendar),
  ),
  addBusinessDaysToTime: define(['datetime', 'number'], 'datetime', (time, days, calendar) =>
    onDate(time, calendar.timezone, (date) => addBusinessDays(date, days.toInteger(), calendar)),
  ),
  businessTimeBetween: define(['datetime', 'datetime'], 'duration', businessTimeBetween),
  addBusinessTime: define(['datetime', 'duration'], 'datetime', addBusinessTime),
};

export type FunctionName = keyof typeof FUNCTIONS;

/** Whether the result depends on the application's zone, hours or holidays. */
export function usesCalendar(name: FunctionName): boolean {
  return FUNCTIONS[name].run.length > FUNCTIONS[name].parameters.length;
}

/** What a call costs apart from its loops and the size of its values. Calendar arithmetic is slow. */
export function stepsOfCall(name: FunctionName): number {
  return usesCalendar(name) || name === 'addMonths' ? 50 : 2;
}

export function callFunction(name: FunctionName, args: Value[], calendar: Calendar): Value {
  const { run, result } = FUNCTIONS[name];
  if (args.includes(null)) return result === 'dates' ? [] : null;
  spend(stepsOfCall(name));
  for (const arg of args) if (typeof arg === 'string') spendOnText(arg.length);
  const value = run(...args, calendar);
  if (value instanceof Decimal && value.isTooLong)
    throw refusal('TOO_LARGE', (m) => m.limits.tooManyDigits);
  return value;
}
