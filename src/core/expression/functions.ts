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
import { caseless, codePointLength, trim } from '../values/text.ts';
import {
  addMonths,
  dateAt,
  dateIn,
  datesFrom,
  dayNumber,
  instantOf,
  onDate,
  parseDate,
  startOfDay,
  timeAt,
  timeText,
  weekdayAt,
} from '../values/time.ts';
import type { Value } from '../values/value.ts';
import { define, isListKind } from './function-definition.ts';
import { LONGEST_BUILT_LIST, limitCode, limitRefusal, requireShortList } from './limit-codes.ts';
import { concat, pad, replace, slug, split, substring } from './text-functions.ts';

export const MOST_DATES = LONGEST_BUILT_LIST;

const STEPS_PER_DATE = 3;

function datesBetween(first: string, last: string): string[] {
  const length = dayNumber(last) - dayNumber(first) + 1;
  if (length > MOST_DATES) throw limitRefusal(limitCode('dateSpan', MOST_DATES));
  spend(Math.max(0, length) * STEPS_PER_DATE);
  return datesFrom(dayNumber(first), length);
}

const STEPS_PER_TIME = 10;

/** A step that does not lead forward gives no times. */
function timesBetween(from: string, to: string, step: number): string[] {
  const start = Date.parse(from);
  const length = step > 0 ? Math.max(0, Math.ceil((Date.parse(to) - start) / step)) : 0;
  requireShortList(length);
  spend(length * STEPS_PER_TIME);
  return Array.from({ length }, (_, index) => timeText(start + index * step));
}

function makeDate(year: Decimal, month: Decimal, day: Decimal): string | null {
  const padded = (part: Decimal, width: number) => part.toString().padStart(width, '0');
  return parseDate(`${padded(year, 4)}-${padded(month, 2)}-${padded(day, 2)}`) ?? null;
}

const addDays = (date: string, days: Decimal) => dateAt(dayNumber(date) + days.toInteger());
const asDuration = (amount: Decimal | null) => amount && boundedDuration(amount.toInteger());

/** The steps that calendar arithmetic costs. */
const SLOW = 50;

// The traits that functions commonly share. `function-definition.ts` says what each means.
const PLAIN = {
  calendar: 'none',
  steps: 2,
  goesDayByDay: false,
  canFail: false,
  givesNull: false,
} as const;
const NULLABLE = { ...PLAIN, givesNull: true } as const;
const IN_ZONE = { ...NULLABLE, calendar: 'zone', steps: SLOW } as const;
const IN_BUSINESS_TIME = { ...IN_ZONE, calendar: 'business' } as const;

/**
 * Every operation on scalars, under the name that the checker resolves its overloads to.
 * The evaluator and SQLite run these very functions; PostgreSQL has a twin of each.
 */
export const FUNCTIONS = {
  add: define({ ...PLAIN, written: '+' }, ['number', 'number'], 'number', (a, b) => a.plus(b)),
  subtract: define({ ...PLAIN, written: '-' }, ['number', 'number'], 'number', (a, b) =>
    a.minus(b),
  ),
  multiply: define(
    { ...PLAIN, written: '*', canFail: true },
    ['number', 'number'],
    'number',
    (a, b) => a.times(b),
  ),
  divide: define(
    { ...NULLABLE, written: '/', canFail: true, cancelsCurrency: true },
    ['number', 'number'],
    'number',
    (a, b) => a.dividedBy(b),
  ),
  remainder: define({ ...NULLABLE, written: '%' }, ['number', 'number'], 'number', (a, b) =>
    a.remainder(b),
  ),
  negate: define({ ...PLAIN, written: '-' }, ['number'], 'number', (a) => a.negated()),
  round: define({ ...PLAIN, written: 'round' }, ['number', 'number'], 'number', (a, places) =>
    a.round(places.toInteger()),
  ),
  abs: define({ ...PLAIN, written: 'abs' }, ['number'], 'number', (a) =>
    a.units < 0n ? a.negated() : a,
  ),
  floor: define({ ...PLAIN, written: 'floor', givesWhole: true }, ['number'], 'number', (a) =>
    a.floor(),
  ),
  ceil: define({ ...PLAIN, written: 'ceil', givesWhole: true }, ['number'], 'number', (a) =>
    a.negated().floor().negated(),
  ),

  concat: define({ ...PLAIN, written: '+', canFail: true }, ['text', 'text'], 'text', (a, b) =>
    concat(a, b),
  ),
  length: define({ ...PLAIN, written: 'size' }, ['text'], 'number', (text) =>
    Decimal.from(codePointLength(text)),
  ),
  contains: define({ ...PLAIN, written: 'contains' }, ['text', 'text'], 'boolean', (text, part) =>
    text.includes(part),
  ),
  startsWith: define(
    { ...PLAIN, written: 'startsWith' },
    ['text', 'text'],
    'boolean',
    (text, part) => text.startsWith(part),
  ),
  endsWith: define({ ...PLAIN, written: 'endsWith' }, ['text', 'text'], 'boolean', (text, part) =>
    text.endsWith(part),
  ),
  matches: define(
    { ...PLAIN, written: 'matches', canFail: true, patternAt: 1 },
    ['text', 'text'],
    'boolean',
    (text, pattern) => containsMatch(text, pattern),
  ),
  lower: define({ ...PLAIN, written: 'lower' }, ['text'], 'text', (text) => caseless(text)),
  upper: define({ ...PLAIN, written: 'upper' }, ['text'], 'text', (text) =>
    text.toUpperCase().normalize('NFC'),
  ),
  trim: define({ ...PLAIN, written: 'trim' }, ['text'], 'text', (text) => trim(text)),
  replace: define(
    { ...PLAIN, written: 'replace', canFail: true },
    ['text', 'text', 'text'],
    'text',
    (text, old, fresh) => replace(text, old, fresh),
  ),
  substring: define(
    { ...PLAIN, written: 'substring' },
    ['text', 'number', 'number'],
    'text',
    (text, from, to) => substring(text, from.toInteger(), to.toInteger()),
  ),
  substringFrom: define(
    { ...PLAIN, written: 'substring' },
    ['text', 'number'],
    'text',
    (text, from) => substring(text, from.toInteger()),
  ),
  split: define(
    { ...PLAIN, written: 'split', canFail: true },
    ['text', 'text'],
    'texts',
    (text, separator) => split(text, separator),
  ),
  pad: define(
    { ...PLAIN, written: 'pad', canFail: true, takesDigits: true },
    ['text', 'number', 'text'],
    'text',
    (text, width, fill) => pad(text, width.toInteger(), fill),
  ),
  slug: define({ ...PLAIN, written: 'slug' }, ['text'], 'text', (text) => slug(text)),

  numberText: define({ ...PLAIN, written: null }, ['number', 'number'], 'text', (a, places) =>
    a.toString(places.toInteger()),
  ),
  booleanText: define({ ...PLAIN, written: 'string' }, ['boolean'], 'text', (truth) =>
    String(truth),
  ),
  dateText: define({ ...PLAIN, written: 'string' }, ['date'], 'text', (date) => date),
  timeText: define({ ...PLAIN, written: 'string' }, ['datetime'], 'text', (time) => time),
  timeOfDayText: define({ ...PLAIN, written: 'string' }, ['time'], 'text', (time) => time),
  durationText: define({ ...PLAIN, written: 'string' }, ['duration'], 'text', (duration) =>
    formatDuration(duration),
  ),

  addDurations: define(
    { ...NULLABLE, written: '+' },
    ['duration', 'duration'],
    'duration',
    (a, b) => boundedDuration(a + b),
  ),
  subtractDurations: define(
    { ...NULLABLE, written: '-' },
    ['duration', 'duration'],
    'duration',
    (a, b) => boundedDuration(a - b),
  ),
  negateDuration: define({ ...PLAIN, written: '-' }, ['duration'], 'duration', (a) => 0 - a),
  absDuration: define({ ...PLAIN, written: 'abs' }, ['duration'], 'duration', (a) => Math.abs(a)),
  scaleDuration: define({ ...NULLABLE, written: '*' }, ['duration', 'number'], 'duration', (a, b) =>
    asDuration(Decimal.from(a).times(b)),
  ),
  divideDuration: define(
    { ...NULLABLE, written: '/' },
    ['duration', 'number'],
    'duration',
    (a, b) => asDuration(Decimal.from(a).dividedBy(b, 0)),
  ),
  durationRatio: define({ ...NULLABLE, written: '/' }, ['duration', 'duration'], 'number', (a, b) =>
    Decimal.from(a).dividedBy(Decimal.from(b)),
  ),

  timePlus: define(
    { ...NULLABLE, written: '+' },
    ['datetime', 'duration'],
    'datetime',
    (time, by) => timeAt(Date.parse(time) + by),
  ),
  timeDifference: define(
    { ...PLAIN, written: '-' },
    ['datetime', 'datetime'],
    'duration',
    (a, b) => Date.parse(a) - Date.parse(b),
  ),
  dateDifference: define(
    { ...PLAIN, written: '-' },
    ['date', 'date'],
    'duration',
    (a, b) => (dayNumber(a) - dayNumber(b)) * DAY,
  ),
  dateOf: define({ ...IN_ZONE, written: 'date' }, ['datetime'], 'date', (time, { timezone }) =>
    dateIn(time, timezone),
  ),
  startOfDay: define({ ...IN_ZONE, written: null }, ['date'], 'datetime', (date, { timezone }) =>
    startOfDay(date, timezone),
  ),
  makeDate: define(
    { ...NULLABLE, written: 'date' },
    ['number', 'number', 'number'],
    'date',
    (year, month, day) => makeDate(year, month, day),
  ),
  makeTime: define(
    { ...IN_ZONE, written: 'datetime' },
    ['date', 'time'],
    'datetime',
    (date, time, { timezone }) => timeAt(instantOf(Date.parse(`${date}T${time}Z`), timezone)),
  ),
  year: define({ ...PLAIN, written: 'year' }, ['date'], 'number', (date) =>
    Decimal.from(Number(date.slice(0, 4))),
  ),
  month: define({ ...PLAIN, written: 'month' }, ['date'], 'number', (date) =>
    Decimal.from(Number(date.slice(5, 7))),
  ),
  weekday: define({ ...PLAIN, written: 'weekday' }, ['date'], 'number', (date) =>
    Decimal.from(weekdayAt(dayNumber(date))),
  ),
  dates: define(
    { ...PLAIN, written: 'dates', goesDayByDay: true, canFail: true, listsDays: true },
    ['date', 'date'],
    'dates',
    (first, last) => datesBetween(first, last),
  ),
  steps: define(
    { ...PLAIN, written: 'steps', goesDayByDay: true, canFail: true },
    ['datetime', 'datetime', 'duration'],
    'datetimes',
    (from, to, step) => timesBetween(from, to, step),
  ),
  daysBetween: define({ ...PLAIN, written: 'daysBetween' }, ['date', 'date'], 'number', (a, b) =>
    Decimal.from(dayNumber(b) - dayNumber(a)),
  ),
  addDays: define({ ...NULLABLE, written: 'addDays' }, ['date', 'number'], 'date', (date, days) =>
    addDays(date, days),
  ),
  addMonths: define(
    { ...NULLABLE, written: 'addMonths', steps: SLOW },
    ['date', 'number'],
    'date',
    (date, months) => addMonths(date, months.toInteger()),
  ),
  addDaysToTime: define(
    { ...IN_ZONE, written: 'addDays' },
    ['datetime', 'number'],
    'datetime',
    (time, days, { timezone }) => onDate(time, timezone, (date) => addDays(date, days)),
  ),
  addMonthsToTime: define(
    { ...IN_ZONE, written: 'addMonths' },
    ['datetime', 'number'],
    'datetime',
    (time, months, { timezone }) =>
      onDate(time, timezone, (date) => addMonths(date, months.toInteger())),
  ),

  businessDaysBetween: define(
    { ...IN_BUSINESS_TIME, written: 'businessDaysBetween', givesNull: false },
    ['date', 'date'],
    'number',
    (a, b, calendar) => Decimal.from(businessDaysBetween(a, b, calendar)),
  ),
  addBusinessDays: define(
    { ...IN_BUSINESS_TIME, written: 'addBusinessDays' },
    ['date', 'number'],
    'date',
    (date, days, calendar) => addBusinessDays(date, days.toInteger(), calendar),
  ),
  addBusinessDaysToTime: define(
    { ...IN_BUSINESS_TIME, written: 'addBusinessDays' },
    ['datetime', 'number'],
    'datetime',
    (time, days, calendar) =>
      onDate(time, calendar.timezone, (date) => addBusinessDays(date, days.toInteger(), calendar)),
  ),
  businessTimeBetween: define(
    { ...IN_BUSINESS_TIME, written: 'businessTimeBetween', goesDayByDay: true },
    ['datetime', 'datetime'],
    'duration',
    businessTimeBetween,
  ),
  addBusinessTime: define(
    { ...IN_BUSINESS_TIME, written: 'addBusinessTime', goesDayByDay: true },
    ['datetime', 'duration'],
    'datetime',
    addBusinessTime,
  ),
};

export type FunctionName = keyof typeof FUNCTIONS;

/** Whether the result depends on the application's zone, hours or holidays. */
export function usesCalendar(name: FunctionName): boolean {
  return FUNCTIONS[name].calendar !== 'none';
}

export function callFunction(name: FunctionName, args: Value[], calendar: Calendar): Value {
  const { run, result, steps } = FUNCTIONS[name];
  if (args.includes(null)) return isListKind(result) ? [] : null;
  spend(steps);
  for (const arg of args) if (typeof arg === 'string') spendOnText(arg.length);
  const value = run(...args, calendar);
  if (value instanceof Decimal && value.isTooLong)
    throw refusal('TOO_LARGE', (m) => m.limits.tooManyDigits);
  return value;
}
