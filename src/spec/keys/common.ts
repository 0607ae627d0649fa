import { quote, type Reporter } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import { anything, scalar, text } from '../yaml/scalars.ts';
import type { Shape } from '../yaml/shape.ts';
import { list, type NamedDraft, named, nonEmpty, optional, refine } from '../yaml/shape.ts';

const MAX_NAME_LENGTH = 48;
const MAX_DEFINITIONS = 1000;

const capitalise = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

const STYLES = {
  PascalCase: {
    pattern: /^[A-Z][A-Za-z0-9]*$/,
    join: (words: string[]) => words.map(capitalise).join(''),
  },
  camelCase: {
    pattern: /^[a-z][A-Za-z0-9]*$/,
    join: ([first = '', ...rest]: string[]) => first + rest.map(capitalise).join(''),
  },
  UPPER_SNAKE: {
    pattern: /^[A-Z][A-Z0-9]*(_[A-Z0-9]+)*$/,
    join: (words: string[]) => words.join('_').toUpperCase(),
  },
};

export type NameStyle = keyof typeof STYLES;

export function inStyle(written: string, style: NameStyle): string {
  const plain = written.normalize('NFD').replace(/\p{M}/gu, '');
  const words = plain.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return STYLES[style].join(words.map((word) => word.toLowerCase()));
}

function checkName({ value, span }: Scalar, style: NameStyle, reporter: Reporter): void {
  const { pattern } = STYLES[style];
  if (value.length > MAX_NAME_LENGTH) {
    const message = `A name has at most ${MAX_NAME_LENGTH} characters; this has ${value.length}.`;
    reporter.error(span, 'invalid-name', message, 'Shorten it, and put the words in `label`.');
  } else if (!pattern.test(value)) {
    reporter.suppressUsesOf(value);
    const better = inStyle(value, style);
    const help = pattern.test(better)
      ? `Write ${quote(better)}; \`label\` sets the words that people see.`
      : 'Start with a letter, and use only A to Z and digits.';
    reporter.error(span, 'invalid-name', `${quote(value)} must be written in ${style}.`, help);
  }
}

/** A map that defines names. */
export function definitions<Value>(
  style: NameStyle,
  shape: Shape<Value>,
): Shape<NamedDraft<Value>[]> {
  return refine(named(shape, STYLES[style].pattern), (items, _span, reporter) => {
    for (const item of items) checkName(item.name, style, reporter);
    const extra = items[MAX_DEFINITIONS];
    if (!extra) return items;
    const message = `At most ${MAX_DEFINITIONS} names can be defined in one place.`;
    reporter.error(extra.name.span, 'too-large', message);
    for (const { name } of items.slice(MAX_DEFINITIONS)) reporter.suppressUsesOf(name.value);
    return items.slice(0, MAX_DEFINITIONS);
  });
}

export function formerName(style: NameStyle): Shape<Scalar> {
  return refine(reference, (name, _span, reporter) => {
    checkName(name, style, reporter);
    return name;
  });
}

export const reference = scalar('a name');
export const references = list(reference);
export const someReferences = nonEmpty(references);
export const expression = scalar('an expression', { type: ['string', 'boolean', 'number'] });
export const template = scalar('text', { type: ['string', 'number'] });
export const assignments = named(anything);

const warningCode = refine(scalar('the code of a warning'), (code, span, reporter) => {
  reporter.allow(span, code.value);
  return code;
});

export const allow = optional(
  nonEmpty(list(warningCode)),
  'The codes of warnings about it that have been considered, and are not to be given.',
);

export const described = {
  label: optional(text, 'What people see. The default is the name in words.'),
  help: optional(text, 'A sentence of explanation for the people who use it.'),
  allow,
};
