import { splitTemplate } from '../../core/expression/template.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { quote, type Span } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { Scope } from './context.ts';

// Warns of an expression that was written as plain text, such as one that lacks its `=`. Plain text
// is valid in those places, so the slip would otherwise show only at run time.

/** `{record.id}` or `${record.id}`, as other template languages write it. */
const SINGLE_BRACES = /\$?\{ ?([\w.]{1,200}) ?\}/g;

export function startsWithName({ context, variables }: Scope, text: string): boolean {
  const name = /^\w*/.exec(text)?.[0] ?? '';
  return Object.hasOwn(variables, name) || findNamed(context.constants, name) !== undefined;
}

/** A lone variable, such as `user` or `today`, is not suspicious: it is also an ordinary word. */
function isPathOrConstant(scope: Scope, { value, style }: Scalar): boolean {
  if (style !== 'plain') return false;
  if (findNamed(scope.context.constants, value)) return true;
  return /^\w+(\.\w+)+$/.test(value) && startsWithName(scope, value);
}

function warn({ context }: Scope, span: Span, help: string): void {
  context.reporter.warning(span, 'taken-as-text', 'This is used as it is written.', help);
}

const unlessMeant = (written: string) =>
  `Write ${quote(written)} for its value, or quote it if the text is meant.`;

/** Warns of a literal value that looks like an expression without its `=`. */
export function warnIfMeantAsExpression(scope: Scope, scalar: Scalar): void {
  const { value, span } = scalar;
  if (isPathOrConstant(scope, scalar)) warn(scope, span, unlessMeant(`=${value}`));
  else if (/\{\{.*\}\}/.test(value.slice(0, 1000))) {
    const help = 'A value takes no `{{ }}`. Write `=` and an expression, and join text with `+`.';
    warn(scope, span, help);
  }
}

/**
 * Warns of text that lacks its `{{ }}`. `hasEnv` is set for a URL or a header, which may use `env`.
 */
export function warnIfMeantAsTemplate(scope: Scope, scalar: Scalar, hasEnv = false): void {
  const { value, span, style } = scalar;
  const isSecret = (text: string) => hasEnv && /^env\.\w+$/.test(text);
  if (style === 'plain' && /^=[A-Za-z]/.test(value)) {
    warn(scope, span, `Write "{{ ${value.slice(1, 200)} }}".`);
  } else if (isPathOrConstant(scope, scalar) || (style === 'plain' && isSecret(value))) {
    warn(scope, span, unlessMeant(`"{{ ${value} }}"`));
  }
  for (const { kind, text, start } of splitTemplate(value).parts) {
    if (kind !== 'text') continue;
    for (const { 0: written, 1: inner = '', index } of text.matchAll(SINGLE_BRACES)) {
      const isKnown = startsWithName(scope, inner) || isSecret(inner);
      if (!isKnown && !(hasEnv && written.startsWith('$'))) continue;
      const place = spanWithin(scalar, start + index, start + index + written.length);
      warn(scope, place, `Write ${quote(`{{ ${isKnown ? inner : `env.${inner}`} }}`)}.`);
    }
  }
}

/** `title: name` would give every record the same title. */
export function warnIfMeantAsField(scope: Scope, title: Scalar, { fields }: Entity): void {
  if (title.style === 'plain' && findNamed(fields, title.value))
    warn(scope, title.span, unlessMeant(`"{{ record.${title.value} }}"`));
}
