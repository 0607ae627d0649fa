import { classRanges, type PatternToken, readPattern } from '../../core/values/pattern.ts';

const escaped = (code: number) => `\\U${code.toString(16).padStart(8, '0')}`;

function set(ranges: [number, number][], negated = false): string {
  const members = ranges.map(([first, last]) => `${escaped(first)}-${escaped(last)}`);
  return `[${negated ? '^' : ''}${members.join('')}]`;
}

const WORD = set(classRanges('w'));

const SYNTAX: Record<string, string> = {
  '.': '[^\\n]',
  '(': '(?:',
  '\\b': `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  '\\B': `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
};

function translate(token: PatternToken): string {
  switch (token.kind) {
    case 'character':
      return escaped(token.character.codePointAt(0) ?? 0);
    case 'class':
      return set(classRanges(token.name.toLowerCase()), token.name !== token.name.toLowerCase());
    case 'set':
      return set(token.ranges, token.negated);
    case 'syntax':
      return SYNTAX[token.text] ?? token.text;
  }
}

/** Spells a pattern out, since PostgreSQL gives `.`, `\b`, `\d` and `\w` other meanings than RE2. */
export function postgresPattern(pattern: string): string {
  const { ignoreCase, tokens } = readPattern(pattern);
  return (ignoreCase ? '(?i)' : '') + tokens.map(translate).join('');
}
