import { FUNCTIONS, type FunctionName } from '../../core/expression/functions.ts';
import type { Node } from '../../core/expression/tree.ts';
import type { Calendar } from '../../core/model/model.ts';
import { DAY } from '../../core/values/duration.ts';
import { dayNumber, weekdayAt } from '../../core/values/time.ts';
import type { Script } from './script.ts';
import { equal, FALSE, ite, less, not, numeral, or, readNumeral, times, within } from './smt.ts';
import { RANGES } from './storage.ts';
import { aligned, booleanTerm, NULL_TERM, orAbsent, present, type Term, unitsAt } from './term.ts';

export type FunctionCall = Extract<Node, { kind: 'call' }>;

const DIVISION_SCALE = 12;
/** Years are worked out exactly where examples are likely to lie. */
const YEARS = Array.from({ length: 20 }, (_, at) => 2020 + at);

const divisorOf = (a: bigint, b: bigint): bigint => (b === 0n ? a : divisorOf(b, a % b));

/** `value * factor / divisor` for a positive divisor, rounded half away from zero. */
function scaled(value: string, factor: bigint, divisor: bigint): string {
  const common = divisorOf(factor < 0n ? -factor : factor, divisor);
  const [product, by] = [times(value, factor / common), divisor / common];
  if (by === 1n) return product;
  const rounded = (size: string) => `(div (+ (* 2 ${size}) ${by}) ${2n * by})`;
  return ite(less(product, '0'), `(- ${rounded(`(- ${product})`)})`, rounded(product));
}

export function rounded(term: Term, scale: number): Term {
  if (term.scale <= scale) return term;
  return { ...term, value: scaled(term.value, 1n, 10n ** BigInt(term.scale - scale)), scale };
}

const floored = (value: string, scale: number) => `(div ${value} ${10n ** BigInt(scale)})`;

function quotient(dividend: Term, divisor: Term, scale: number): Term | undefined {
  const by = readNumeral(divisor.value);
  if (by === undefined) return undefined;
  if (by === 0n) return NULL_TERM;
  const sign = by < 0n ? -1n : 1n;
  const factor = sign * 10n ** BigInt(scale + divisor.scale);
  return present(scaled(dividend.value, factor, sign * by * 10n ** BigInt(dividend.scale)), scale);
}

function remainder(dividend: Term, divisor: Term): Term | undefined {
  const [value, by, scale] = aligned(dividend, divisor);
  if (readNumeral(by) === undefined) return undefined;
  if (by === '0') return NULL_TERM;
  return present(
    ite(less(value, '0'), `(- (mod (- ${value}) ${by}))`, `(mod ${value} ${by})`),
    scale,
  );
}

/** A call's arguments. `left` and `right` are the values of the first two at their common `scale`. */
interface Operands {
  first: Term;
  second: Term;
  left: string;
  right: string;
  scale: number;
  calendar: Calendar;
}

/** What the solver knows of a function, besides that equal arguments give equal results. */
interface Encoding {
  /** The result where no argument is null, if arithmetic can express it for these operands. */
  exact?(operands: Operands): Term | undefined;
  /** The same, but so slow to reason about that it only serves the search for an example. */
  slow?(operands: Operands): Term;
  /** Where there is no exact result: turns an unknown integer into a result that is possible. */
  narrow?(unknown: string, operands: Operands): Term;
  /** For a test on text: a text of which it holds, given what it looks for. */
  sample?(part: string): string;
}

/** Nothing more is known of it. That is always safe: the solver only proves less. */
const OPAQUE: Encoding = {};

const product = ({ first, second }: Operands) =>
  present(`(* ${first.value} ${second.value})`, first.scale + second.scale);
const nullIfByZero = (value: string, { second }: Operands, scale: number): Term => ({
  absent: equal(second.value, '0'),
  value,
  scale,
});

const SUM: Encoding = { exact: ({ left, right, scale }) => present(`(+ ${left} ${right})`, scale) };
const DIFFERENCE: Encoding = {
  exact: ({ left, right, scale }) => present(`(- ${left} ${right})`, scale),
};
const NEGATION: Encoding = { exact: ({ first }) => present(`(- ${first.value})`, first.scale) };
const MAGNITUDE: Encoding = { exact: ({ first }) => present(`(abs ${first.value})`, first.scale) };
const RATIO: Encoding = {
  exact: ({ first, second }) => quotient(first, second, DIVISION_SCALE),
  narrow: (unknown, operands) => nullIfByZero(unknown, operands, DIVISION_SCALE),
};
/** A test for `@example.com` is met by a whole address, which an email field can hold. */
const WITHIN_TEXT: Encoding = { sample: (part) => part.replace(/^@/, 'someone@') };

const ENCODINGS: Record<FunctionName, Encoding> = {
  add: SUM,
  subtract: DIFFERENCE,
  multiply: { exact: product },
  divide: RATIO,
  remainder: {
    exact: ({ first, second }) => remainder(first, second),
    narrow: (unknown, operands) => nullIfByZero(unknown, operands, operands.scale),
  },
  negate: NEGATION,
  round: { exact: ({ first, second }) => rounded(first, Number(unitsAt(second, 0))) },
  abs: MAGNITUDE,
  floor: { exact: ({ first }) => present(floored(first.value, first.scale)) },
  ceil: { exact: ({ first }) => present(`(- ${floored(`(- ${first.value})`, first.scale)})`) },

  concat: OPAQUE,
  length: { narrow: (unknown) => present(`(abs ${unknown})`) },
  contains: WITHIN_TEXT,
  startsWith: { sample: (part) => part },
  endsWith: WITHIN_TEXT,
  matches: OPAQUE,
  lower: OPAQUE,
  upper: OPAQUE,
  trim: OPAQUE,
  replace: OPAQUE,
  substring: OPAQUE,
  substringFrom: OPAQUE,
  split: OPAQUE,
  pad: OPAQUE,
  slug: OPAQUE,

  numberText: OPAQUE,
  booleanText: OPAQUE,
  dateText: OPAQUE,
  timeText: OPAQUE,
  timeOfDayText: OPAQUE,
  durationText: OPAQUE,

  addDurations: SUM,
  subtractDurations: DIFFERENCE,
  negateDuration: NEGATION,
  absDuration: MAGNITUDE,
  scaleDuration: { exact: (operands) => rounded(product(operands), 0) },
  divideDuration: { exact: ({ first, second }) => quotient(first, second, 0) },
  durationRatio: RATIO,

  timePlus: SUM,
  timeDifference: DIFFERENCE,
  dateDifference: { exact: ({ left, right }) => present(`(* ${DAY} (- ${left} ${right}))`) },
  dateOf: {
    exact: ({ left, calendar }) =>
      calendar.timezone === 'UTC' ? present(`(div ${left} ${DAY})`) : undefined,
  },
  startOfDay: {
    exact: ({ left, calendar }) =>
      calendar.timezone === 'UTC' ? present(`(* ${DAY} ${left})`) : undefined,
  },
  makeDate: OPAQUE,
  makeTime: {
    exact: ({ left, right, calendar }) =>
      calendar.timezone === 'UTC'
        ? present(`(+ (* ${DAY} ${left}) (* 60000 ${right}))`)
        : undefined,
  },
  year: {
    narrow: (unknown, { first }) =>
      present(YEARS.reduce((rest, year) => inYear(first.value, year, rest), unknown)),
  },
  month: { narrow: (unknown) => present(`(+ 1 (mod ${unknown} 12))`) },
  weekday: { exact: ({ left }) => present(`(+ 1 (mod (+ 3 ${left}) 7))`) },
  // It gives a list, which `datesBetween` in lists.ts encodes.
  dates: OPAQUE,
  steps: OPAQUE,
  daysBetween: { exact: ({ left, right }) => present(`(- ${right} ${left})`) },
  addDays: {
    exact: ({ first, second }) => present(`(+ ${first.value} ${rounded(second, 0).value})`),
  },
  addMonths: OPAQUE,
  addDaysToTime: OPAQUE,
  addMonthsToTime: OPAQUE,

  businessDaysBetween: { slow: businessDays, narrow: (unknown) => present(unknown) },
  addBusinessDays: OPAQUE,
  addBusinessDaysToTime: OPAQUE,
  businessTimeBetween: OPAQUE,
  addBusinessTime: OPAQUE,
};

function operandsOf([first = NULL_TERM, second = NULL_TERM]: Term[], calendar: Calendar): Operands {
  const [left, right, scale] = aligned(first, second);
  return { first, second, left, right, scale, calendar };
}

/** The result where no argument is null, for the functions that arithmetic can express. */
export function exactResult(
  name: FunctionName,
  args: Term[],
  calendar: Calendar,
  isForExample: boolean,
): Term | undefined {
  const { exact, slow } = ENCODINGS[name];
  return (isForExample && slow ? slow : exact)?.(operandsOf(args, calendar));
}

/** The condition under which a result is null because it lies outside the range of its type. */
export function overflow({ name, type }: FunctionCall, result: Term): string {
  const range = FUNCTIONS[name].givesNull && RANGES[type.kind];
  return range ? not(within(result.value, ...range)) : FALSE;
}

/** A result that the solver may choose, as long as equal arguments give equal results. */
export function unknownResult(
  script: Script,
  name: FunctionName,
  args: Term[],
  calendar: Calendar,
): Term {
  const key = `${name}(${args.map(({ scale }) => scale)})`;
  const values = args.map(({ value }) => value);
  const { result, givesNull } = FUNCTIONS[name];
  const { narrow } = ENCODINGS[name];
  const absent = () => (givesNull ? script.unknown(`${key} is null`, 'Bool', values) : FALSE);
  if (result === 'boolean')
    return orAbsent(booleanTerm(script.unknown(key, 'Bool', values)), absent());
  const value = script.unknown(key, 'Int', values);
  if (narrow) return narrow(value, operandsOf(args, calendar));
  return { absent: absent(), value, scale: result === 'number' ? DIVISION_SCALE : 0 };
}

function inYear(day: string, year: number, otherwise: string): string {
  const isIn = within(day, dayNumber(`${year}-01-01`), dayNumber(`${year}-12-31`));
  return ite(isIn, numeral(year), otherwise);
}

function businessDays({ first, second: last, calendar: { workdays, holidays } }: Operands): Term {
  const daysOff = holidays.map(dayNumber).filter((day) => workdays.includes(weekdayAt(day)));
  const upTo = (day: string) => {
    const weeks = `(* ${workdays.length} (div (+ 3 ${day}) 7))`;
    const inWeek = workdays.map((own) => ite(less(`(mod (+ 3 ${day}) 7)`, `${own - 1}`), '0', '1'));
    const off = daysOff.map((own) => ite(less(day, numeral(own)), '0', '1'));
    return `(- (+ ${weeks} 0 ${inWeek.join(' ')}) 0 ${off.join(' ')})`;
  };
  return present(`(- ${upTo(last.value)} ${upTo(first.value)})`);
}

/** Steers an example towards a text for which a test on text does hold. */
export function textHint(
  script: Script,
  call: FunctionCall,
  [text]: Term[],
  result: Term,
): string[] {
  const part = call.args[1];
  const { sample } = ENCODINGS[call.name];
  if (!sample || !text || !result.truth || part?.kind !== 'literal') return [];
  return [or(not(result.truth), equal(text.value, script.codeOf(sample(String(part.value)))))];
}
