import { kindsIn } from '../kinds.ts';
import { suggestion } from '../suggest.ts';
import { DAY } from '../values/duration.ts';
import { patternFault } from '../values/pattern.ts';
import { adapt, mismatch } from './coerce.ts';
import { typeOfKind, type ValueKind, WRITTEN_NAMES } from './function-definition.ts';
import { FUNCTIONS, type FunctionName } from './functions.ts';
import { literal } from './literals.ts';
import { Mistake } from './problem.ts';
import type { Node } from './tree.ts';
import {
  commonType,
  DATE,
  DATETIME,
  DURATION,
  describeType,
  INTEGER,
  isMoney,
  TEXT,
} from './types.ts';

/** What an author writes, and the functions it may stand for, best first. */
const OVERLOADS = new Map<string, FunctionName[]>(
  WRITTEN_NAMES.map((written) => [
    written,
    kindsIn(FUNCTIONS).filter((name) => FUNCTIONS[name].written === written),
  ]),
);

const STRUCTURAL =
  'exists all filter map find sortBy first join sum min max distinct flatten closure coalesce same link amount'.split(
    ' ',
  );

export function call(name: FunctionName, ...args: Node[]): Node {
  return { kind: 'call', name, args, type: typeOfKind(FUNCTIONS[name].result) };
}

/** `loosely` lets a date stand for its start and a time for its date, in the application's zone. */
function fit(arg: Node, kind: ValueKind, loosely: boolean): Node | undefined {
  if (arg.type.kind === kind) return arg;
  if (!loosely) return undefined;
  if (arg.type.kind === 'datetime' && kind === 'date') return call('dateOf', arg);
  if (arg.type.kind === 'date' && kind === 'datetime') return call('startOfDay', arg);
  try {
    const adapted = adapt(arg, typeOfKind(kind));
    return adapted.type.kind === kind ? adapted : undefined;
  } catch {
    return undefined;
  }
}

function withNumberType(node: Node): Node {
  if (node.kind !== 'call' || node.type.kind !== 'number') return node;
  const [left = INTEGER, right = INTEGER] = node.args.map((arg) => arg.type);
  if (left.kind !== 'number' || right.kind !== 'number') return node;
  const type = commonType(left, right);
  if (!type)
    throw mismatch(left, right, `Cannot mix ${describeType(left)} and ${describeType(right)}.`);
  const isRatio = FUNCTIONS[node.name].cancelsCurrency && isMoney(right);
  return { ...node, type: isRatio ? INTEGER : type };
}

function resolve(written: string, candidates: FunctionName[], args: Node[]): Node {
  const sized = candidates.filter((name) => FUNCTIONS[name].parameters.length === args.length);
  for (const loosely of [false, true]) {
    for (const name of sized) {
      const fitted = FUNCTIONS[name].parameters.map((kind, at) =>
        fit(args[at] as Node, kind, loosely),
      );
      if (fitted.every((arg) => arg !== undefined)) return withNumberType(call(name, ...fitted));
    }
  }
  const given = args.map((arg) => describeType(arg.type)).join(' and ') || 'nothing';
  const accepted = candidates.map((name) =>
    FUNCTIONS[name].parameters.map((kind) => describeType(typeOfKind(kind))).join(' and '),
  );
  throw new Mistake(
    sized.length === 0 ? 'wrong-arguments' : 'type-mismatch',
    `\`${written}\` cannot take ${given}.`,
    `It takes ${accepted.join('; or ') || "a literal such as '3d'"}.`,
  );
}

/** A date moved by a literal number of whole days stays a date; by anything else it becomes a time. */
function shift(time: Node, duration: Node, sign: 1 | -1): Node {
  const days =
    duration.kind === 'literal' && duration.value !== null
      ? Number(duration.value) / DAY
      : Number.NaN;
  if (time.type.kind === 'date' && Number.isInteger(days)) {
    return call('addDays', time, literal(INTEGER, String(days * sign)));
  }
  return resolve('+', ['timePlus'], [time, sign > 0 ? duration : call('negateDuration', duration)]);
}

function round(args: Node[]): Node {
  const [amount, places = literal(INTEGER, '0'), ...extra] = args;
  const node = resolve('round', ['round'], amount ? [amount, places, ...extra] : []);
  const scale = places.kind === 'literal' ? Number(places.value ?? Number.NaN) : Number.NaN;
  if (!Number.isInteger(scale) || scale < 0 || scale > 18) {
    throw new Mistake(
      'wrong-arguments',
      '`round` needs its places as a literal or constant from 0 to 18.',
      'The constant cannot be editable.',
    );
  }
  return node.type.kind === 'number' ? { ...node, type: { ...node.type, scale } } : node;
}

function checkPattern(written: string, pattern: Node | undefined): void {
  if (pattern?.kind !== 'literal' || pattern.value === null) {
    throw new Mistake(
      'invalid-pattern',
      `\`${written}\` needs its pattern as a literal or a constant.`,
      'The constant cannot be editable.',
    );
  }
  const fault = patternFault(String(pattern.value));
  if (fault) throw new Mistake('invalid-pattern', fault);
}

function convert(name: string, arg: Node): Node | undefined {
  const isLiteralText = arg.kind === 'literal' && arg.type.kind === 'text';
  if (name === 'date' && (isLiteralText || arg.type.kind === 'dynamic')) return adapt(arg, DATE);
  if (name === 'datetime' && (isLiteralText || arg.type.kind === 'dynamic'))
    return adapt(arg, DATETIME);
  if (name === 'duration' && (isLiteralText || arg.type.kind === 'dynamic'))
    return adapt(arg, DURATION);
  if (name === arg.type.kind) return arg;
  if (name === '-' && arg.kind === 'literal' && arg.type.kind === 'number') {
    return literal(arg.type, `-${arg.value}`.replace('--', ''));
  }
  if (name !== 'string') return undefined;
  if (arg.type.kind === 'number')
    return call('numberText', arg, literal(INTEGER, String(arg.type.scale)));
  // Through `concat`, so that a choice gives its value, not its label.
  return ['text', 'dynamic'].includes(arg.type.kind)
    ? call('concat', adapt(arg, TEXT), literal(TEXT, ''))
    : undefined;
}

const FROM_OTHER_LANGUAGES = new Map([
  ['has', 'Test for a value with `!= null`.'],
  ['len', 'Did you mean `size`?'],
  ['length', 'Did you mean `size`?'],
  ['count', 'Did you mean `size`?'],
]);

/** Resolves an operator or a function on scalars. */
export function applyFunction(name: string, args: Node[]): Node {
  const candidates = OVERLOADS.get(name);
  if (!candidates) {
    const known = [...OVERLOADS.keys(), ...STRUCTURAL].filter((candidate) => candidate.length > 1);
    if (known.includes(name))
      throw new Mistake('wrong-arguments', `\`${name}\` cannot take these arguments.`);
    throw new Mistake(
      'unknown-function',
      `There is no function \`${name}\`.`,
      FROM_OTHER_LANGUAGES.get(name) ?? suggestion(name, known),
    );
  }
  if (name === 'round') return round(args);
  for (const { patternAt } of candidates.map((candidate) => FUNCTIONS[candidate]))
    if (patternAt !== undefined) checkPattern(name, args[patternAt]);
  const [first, second] = args;
  const converted = first && args.length === 1 && convert(name, first);
  if (converted) return converted;
  if (first && second && args.length === 2) {
    const isTime = (node: Node) => node.type.kind === 'date' || node.type.kind === 'datetime';
    const isDuration = (node: Node) => node.type.kind === 'duration';
    if ((name === '+' || name === '-') && isTime(first) && isDuration(second)) {
      return shift(first, second, name === '+' ? 1 : -1);
    }
    if (name === '+' && isDuration(first) && isTime(second)) return shift(second, first, 1);
    if (name === '*' && isDuration(second)) return resolve(name, candidates, [second, first]);
  }
  const takesDigits = candidates.some((candidate) => FUNCTIONS[candidate].takesDigits);
  if (takesDigits && first?.type.kind === 'number')
    return resolve(name, candidates, [applyFunction('string', [first]), ...args.slice(1)]);
  const node = resolve(name, candidates, args);
  const isWhole = node.kind === 'call' && FUNCTIONS[node.name].givesWhole;
  return isWhole && node.type.kind === 'number'
    ? { ...node, type: { ...node.type, scale: 0 } }
    : node;
}
