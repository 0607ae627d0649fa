import { classRanges, type PatternToken, readPattern } from '../../core/values/pattern.ts';
import type { Random } from './random.ts';

const PRINTABLE = Array.from({ length: 94 }, (_, index) => index + 33);

/** Text that very likely matches a pattern. Anchors are passed over, and the engine has the last word. */
export function textMatching(pattern: string, random: Random): string {
  const { tokens } = readPattern(pattern);
  let at = 0;
  const syntax = () => {
    const token = tokens[at];
    return token?.kind === 'syntax' ? token.text : '';
  };

  function alternatives(): () => string {
    const choices: (() => string)[][] = [[]];
    while (at < tokens.length && syntax() !== ')') {
      if (syntax() !== '|') choices.at(-1)?.push(repeated(atom()));
      else {
        choices.push([]);
        at++;
      }
    }
    return () => (random.pick(choices) ?? []).map((part) => part()).join('');
  }

  function atom(): () => string {
    const isGroup = syntax().startsWith('(');
    const token = tokens[at++] as PatternToken;
    if (!isGroup) return () => characterFor(token, random);
    const group = alternatives();
    at++;
    return group;
  }

  function repeated(part: () => string): () => string {
    const [, sign, least] = /^(?:([*+?])|\{(\d+))/.exec(syntax()) ?? [];
    if (!sign && !least) return part;
    const [, most] = /(\d+)\}/.exec(syntax()) ?? [];
    at++;
    const fewest = Number(least ?? (sign === '+' ? 1 : 0));
    const spare = Math.min(Number(most ?? (sign === '?' ? 1 : Infinity)) - fewest, 8);
    return () => Array.from({ length: fewest + random.below(spare + 1) }, part).join('');
  }

  return alternatives()();
}

function characterFor(token: PatternToken, random: Random): string {
  if (token.kind === 'character') return token.character;
  if (token.kind === 'syntax') return token.text === '.' ? 'x' : '';
  const ranges = token.kind === 'class' ? classRanges(token.name) : token.ranges;
  const isNegated = token.kind === 'set' && token.negated;
  const fitting = PRINTABLE.filter(
    (code) => ranges.some(([first, last]) => first <= code && code <= last) !== isNegated,
  );
  return String.fromCodePoint(random.pick(fitting) ?? ranges.at(-1)?.[0] ?? 32);
}
