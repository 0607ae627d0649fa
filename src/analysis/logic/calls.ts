import { FUNCTIONS, type FunctionName } from '../../core/expression/functions.ts';
import type { Node } from '../../core/expression/tree.ts';
import type { Calendar } from '../../core/model/model.ts';
import { DAY } from '../../core/values/duration.ts';
import { dayNumber, weekdayAt } from '../../core/values/time.ts';
import type { Script } from './script.ts';
import { equal, FALSE, ite, less, not, numeral, or, readNumeral, times, within } from './smt.ts';
import { RANGES } from './storage.ts';
import { aligned, booleanTerm, NULL_TERM, present, type Term, unitsAt } from './term.ts';

export type Call = Extract<Node, { kind: 'call' }>;

const DIVISION_SCALE = 12;
const NEVER_NULL: FunctionName[] = ['length', 'year', 'month', 'businessDaysBetween'];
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

/** The result where no argument is null, for the functions that arithmetic can express. */
export function exactResult(name: FunctionName, args: Term[], zone: string): Term | undefined {
  const [first = NULL_TERM, second = NULL_TERM] = args;
  const [left, right, scale] = aligned(first, second);
  const product = present(`(* ${first.value} ${second.value})`, first.scale + second.scale);
  switch (name) {
    case 'add':
    case 'addDurations':
    case 'timePlus':
      return present(`(+ ${left} ${right})`, scale);
    case 'subtract':
    case 'subtractDurations':
    case 'timeDifference':
      return present(`(- ${left} ${right})`, scale);
    case 'negate':
    case 'negateDuration':
      return present(`(- ${first.value})`, first.scale);
    case 'multiply':
      return product;
    case 'scaleDuration':
      return rounded(product, 0);
    case 'divide':
    case 'durationRatio':
      return quotient(first, second, DIVISION_SCALE);
    case 'divideDuration':
      return quotient(first, second, 0);
    case 'remainder':
      return remainder(first, second);
    case 'round':
      return rounded(first, Number(unitsAt(second, 0)));
    case 'dateDifference':
      return present(`(* ${DAY} (- ${left} ${right}))`);
    case 'daysBetween':
      return present(`(- ${right} ${left})`);
    case 'addDays':
      return present(`(+ ${first.value} ${rounded(second, 0).value})`);
    case 'weekday':
      return present(`(+ 1 (mod (+ 3 ${left}) 7))`);
    case 'dateOf':
      return zone === 'UTC' ? present(`(div ${left} ${DAY})`) : undefined;
    case 'startOfDay':
      return zone === 'UTC' ? present(`(* ${DAY} ${left})`) : undefined;
    default:
      return undefined;
  }
}

/** Arithmetic that leaves the calendar gives null. The difference of two times never does. */
export function overflow({ name, type }: Call, result: Term): string {
  const range = name.endsWith('Difference') ? undefined : RANGES[type.kind];
  return range ? not(within(result.value, ...range)) : FALSE;
}

/** Any other function is only known to give equal results for equal arguments. */
export function unknownResult(script: Script, name: FunctionName, args: Term[]): Term {
  const key = `${name}(${args.map(({ scale }) => scale)})`;
  const values = args.map(({ value }) => value);
  const { result } = FUNCTIONS[name];
  if (result === 'boolean') return booleanTerm(script.unknown(key, 'Bool', values));
  const value = script.unknown(key, 'Int', values);
  const [first = '0'] = values;
  if (name === 'length') return present(`(abs ${value})`);
  if (name === 'month') return present(`(+ 1 (mod ${value} 12))`);
  if (name === 'year')
    return present(YEARS.reduce((rest, year) => inYear(first, year, rest), value));
  if (result === 'text' || NEVER_NULL.includes(name)) return present(value);
  if (result !== 'number') return { absent: script.unknown(key, 'Bool', values), value, scale: 0 };
  const scale = name === 'remainder' ? Math.max(...args.map((arg) => arg.scale)) : DIVISION_SCALE;
  return { absent: equal(values[1] ?? '0', '0'), value, scale };
}

function inYear(day: string, year: number, otherwise: string): string {
  const isIn = within(day, dayNumber(`${year}-01-01`), dayNumber(`${year}-12-31`));
  return ite(isIn, numeral(year), otherwise);
}

/** Exact, but slow to reason about, so it serves examples only. */
export function businessDays({ workdays, holidays }: Calendar, [first, last]: Term[]): Term {
  const daysOff = holidays.map(dayNumber).filter((day) => workdays.includes(weekdayAt(day)));
  const upTo = (day = '0') => {
    const weeks = `(* ${workdays.length} (div (+ 3 ${day}) 7))`;
    const inWeek = workdays.map((own) => ite(less(`(mod (+ 3 ${day}) 7)`, `${own - 1}`), '0', '1'));
    const off = daysOff.map((own) => ite(less(day, numeral(own)), '0', '1'));
    return `(- (+ ${weeks} 0 ${inWeek.join(' ')}) 0 ${off.join(' ')})`;
  };
  return present(`(- ${upTo(last?.value)} ${upTo(first?.value)})`);
}

/** Steers an example towards a text for which a test on text does hold. */
export function textHint(script: Script, call: Call, [text]: Term[], result: Term): string[] {
  const part = call.args[1];
  const isTest = ['contains', 'startsWith', 'endsWith'].includes(call.name);
  if (!isTest || !text || !result.truth || part?.kind !== 'literal') return [];
  const sample = String(part.value).replace(/^@/, call.name === 'startsWith' ? '@' : 'someone@');
  return [or(not(result.truth), equal(text.value, script.codeOf(sample)))];
}
