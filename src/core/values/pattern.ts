import { RE2JS } from 're2js';
import { spend } from '../budget.ts';
import { Refusal } from '../errors.ts';
import { BoundedCache } from '../memo.ts';

const LONGEST_PATTERN = 1000;
const MOST_REPEATS = 255;

export type PatternToken =
  | { kind: 'character'; character: string }
  /** One of `d D s S w W`. */
  | { kind: 'class'; name: string }
  | { kind: 'set'; negated: boolean; ranges: [number, number][] }
  /** `. ^ $ | ( ) \b \B` and quantifiers. */
  | { kind: 'syntax'; text: string };

const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', f: '\f', v: '\v' };

const CLASS_RANGES: Record<string, [number, number][]> = {
  d: [[48, 57]],
  s: [
    [9, 10],
    [12, 13],
    [32, 32],
  ],
  w: [
    [48, 57],
    [65, 90],
    [95, 95],
    [97, 122],
  ],
};

class Unsupported extends Error {}

function complement(ranges: [number, number][]): [number, number][] {
  const starts = [1, ...ranges.map(([, last]) => last + 1)];
  return starts.map((start, index) => [start, (ranges[index]?.[0] ?? 0x110000) - 1]);
}

export function classRanges(name: string): [number, number][] {
  const ranges = CLASS_RANGES[name.toLowerCase()] ?? [];
  return name === name.toLowerCase() ? ranges : complement(ranges);
}

function readAtom(text: string): PatternToken {
  if (!text.startsWith('\\')) return { kind: 'character', character: text };
  const name = text.slice(1);
  if (/^[dsw]$/i.test(name)) return { kind: 'class', name };
  if (name.length > 1) {
    const code = Number.parseInt(name.replace(/[x{}]/g, ''), 16);
    if (code === 0 || (code >= 0xd800 && code <= 0xdfff)) throw new Unsupported(text);
    return { kind: 'character', character: String.fromCodePoint(code) };
  }
  if (/[a-z0-9]/i.test(name) && !CONTROLS[name]) throw new Unsupported(text);
  return { kind: 'character', character: CONTROLS[name] ?? name };
}

const ATOM = String.raw`\\x\{[0-9a-fA-F]+\}|\\x[0-9a-fA-F]{2}|\\.|.`;
const SET_MEMBER = new RegExp(`(\\\\[dswDSW])|(${ATOM})(?:-(${ATOM}))?`, 'gsu');
const TOKEN = new RegExp(
  String.raw`\[(\^?)((?:\\.|.)(?:\\.|[^\]])*)\]|(\(\?.|\\[bB]|[.^$|()]|(?:[*+?]|\{\d+(?:,\d*)?\})\??)|${ATOM}`,
  'gsu',
);

function readSet(members: string): [number, number][] {
  if (members.includes('[:')) throw new Unsupported('[:name:]');
  const codeOf = (text: string) => {
    const atom = readAtom(text);
    if (atom.kind !== 'character') throw new Unsupported(text);
    return atom.character.codePointAt(0) ?? 0;
  };
  return [...members.matchAll(SET_MEMBER)].flatMap(
    ([, named, first = '', last]): [number, number][] =>
      named ? classRanges(named.slice(1)) : [[codeOf(first), codeOf(last ?? first)]],
  );
}

/** Takes apart a pattern of the subset that RE2 and PostgreSQL can both run. */
export function readPattern(pattern: string): { ignoreCase: boolean; tokens: PatternToken[] } {
  const ignoreCase = pattern.startsWith('(?i)');
  const tokens = [...pattern.slice(ignoreCase ? 4 : 0).matchAll(TOKEN)].map(
    ([text, negation, members, syntax]): PatternToken => {
      if (members) return { kind: 'set', negated: negation === '^', ranges: readSet(members) };
      if (!syntax) return readAtom(text);
      const repeats = syntax.match(/\d+/g) ?? [];
      if (repeats.some((count) => Number(count) > MOST_REPEATS)) throw new Unsupported(syntax);
      if (syntax.startsWith('(?') && syntax !== '(?:') throw new Unsupported(syntax);
      return { kind: 'syntax', text: syntax };
    },
  );
  return { ignoreCase, tokens };
}

/** No character above this one has another case. */
const LAST_CASED = 0x1e943;
const STEPS_PER_STATE = 5;
/** Matching may try every state of a pattern at every character, and does this many in a step. */
const TRIES_PER_STEP = 16;

/** What compiling a pattern costs: repeats are written out, and `(?i)` visits each character of a set. */
function stepsToCompile({ ignoreCase, tokens }: ReturnType<typeof readPattern>): number {
  const outer: number[] = [];
  let [states, latest, cased] = [0, 0, 0];
  for (const token of tokens) {
    const text = token.kind === 'syntax' ? token.text : '';
    if (text.startsWith('(')) {
      outer.push(states);
    } else if (text === ')') {
      latest = states - (outer.pop() ?? 0);
    } else if (text.startsWith('{')) {
      states += latest * Math.max(...(text.match(/\d+/g) ?? []).map(Number));
    } else {
      latest = 1;
      states++;
    }
    if (ignoreCase && token.kind === 'set')
      for (const [first, last] of token.ranges)
        cased += Math.max(0, Math.min(last, LAST_CASED) - first);
  }
  return states * STEPS_PER_STATE + cased / 8;
}

const compiled = new BoundedCache<string, RE2JS>(
  50_000,
  (pattern, program) => 100 + pattern.length + program.programSize(),
);
const compile = (pattern: string) => compiled.get(pattern, () => RE2JS.compile(pattern));

/** Says why a pattern cannot be used. */
export function patternFault(pattern: string): string | undefined {
  if (pattern.length > LONGEST_PATTERN)
    return `A pattern has at most ${LONGEST_PATTERN} characters.`;
  if (/\(\?<?[=!]|(?<!\\)\\[1-9]/.test(pattern)) {
    return 'Patterns cannot use look-around or back-references.';
  }
  try {
    const parts = readPattern(pattern);
    spend(stepsToCompile(parts));
    compile(pattern);
    const syntax = parts.tokens.map((token) => (token.kind === 'syntax' ? token.text : ' '));
    const repeatsAnchor = syntax.some(
      (text, at) => /^[\^$\\]/.test(text) && /^[*+?{]/.test(syntax[at + 1] ?? ''),
    );
    return repeatsAnchor ? 'An anchor cannot be repeated.' : undefined;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof Unsupported) return `Patterns cannot use \`${error.message}\`.`;
    return `This is not a valid pattern: ${(error as Error).message.replace(/^error parsing regexp: /, '')}.`;
  }
}

function matcherOf(text: string, pattern: string) {
  const program = compile(pattern);
  spend((text.length * program.programSize()) / TRIES_PER_STEP);
  return program.matcher(text);
}

export function containsMatch(text: string, pattern: string): boolean {
  return matcherOf(text, pattern).find();
}

export function matchesWhole(text: string, pattern: string): boolean {
  return matcherOf(text, pattern).matches();
}
