import { checkExpression, type Environment } from './check.ts';
import type { Problem } from './problem.ts';
import type { Expression, Template } from './tree.ts';
import { describeType, itemType, UNKNOWN_PATH } from './types.ts';

export interface TemplatePart {
  kind: 'text' | 'expression';
  /** An expression comes without its braces and the spaces inside them. */
  text: string;
  start: number;
}

/** Where the braces that open at `from` close; braces inside quotes do not count. */
function closingOf(text: string, from: number): number {
  let quote = '';
  for (let index = from; index < text.length; index++) {
    const character = text.charAt(index);
    if (quote && character === '\\') index++;
    else if (quote) quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (text.startsWith('}}', index)) return index;
  }
  return text.indexOf('}}', from);
}

export function splitTemplate(text: string): { parts: TemplatePart[]; problems: Problem[] } {
  const parts: TemplatePart[] = [];
  let start = 0;
  for (let open = text.indexOf('{{'); open >= 0; open = text.indexOf('{{', start)) {
    if (open > start) parts.push({ kind: 'text', text: text.slice(start, open), start });
    const close = closingOf(text, open + 2);
    if (close < 0) {
      const problem = {
        code: 'unclosed-template',
        message: 'This `{{` is never closed.',
        help: 'End it with `}}`.',
      };
      return { parts, problems: [{ severity: 'error', ...problem, start: open, end: open + 2 }] };
    }
    const inner = text.slice(open + 2, close);
    parts.push({ kind: 'expression', text: inner.trim(), start: close - inner.trimStart().length });
    start = close + 2;
  }
  if (start < text.length) parts.push({ kind: 'text', text: text.slice(start), start });
  return { parts, problems: [] };
}

/** An amount is shown in its currency, so one that takes it from a field learns how to find that. */
export function addCurrency(shown: Expression, environment: Environment): Problem[] {
  const type = itemType(shown.root.type);
  if (type.kind !== 'number' || !type.currencyPath) return [];
  // A path may start at a variable that another of its name now hides, and so cannot be followed.
  const [, name = '', primes = ''] = /^(\w*)('*)/.exec(type.currencyPath) ?? [];
  const isHidden = (environment.origins?.get(name)?.depth ?? 0) > primes.length;
  if (type.currencyPath !== UNKNOWN_PATH && !isHidden) {
    shown.currency = checkExpression(type.currencyPath.replaceAll("'", ''), environment).expression;
    return [];
  }
  return [
    {
      severity: 'error',
      code: 'mixed-currencies',
      message: 'Cannot show this amount, since its currency is not known here.',
      help: '`amount(x)` is the plain number.',
      start: 0,
      end: shown.source.length,
    },
  ];
}

export function checkTemplate(
  text: string,
  environment: Environment,
): { template?: Template; problems: Problem[] } {
  const { parts, problems } = splitTemplate(text);
  const template: Template = [];
  for (const part of parts) {
    if (part.kind === 'text') {
      template.push(part.text);
      continue;
    }
    const { expression, problems: found } = checkExpression(part.text, environment);
    const type = expression?.root.type;
    if (type && ['line', 'object', 'file', 'dynamic'].includes(itemType(type).kind)) {
      const message = `Cannot show ${describeType(type)} as text.`;
      found.push({
        severity: 'error',
        code: 'type-mismatch',
        message,
        start: 0,
        end: part.text.length,
      });
    }
    if (expression) found.push(...addCurrency(expression, environment));
    problems.push(
      ...found.map((it) => ({ ...it, start: it.start + part.start, end: it.end + part.start })),
    );
    if (expression) template.push(expression);
  }
  return problems.some((problem) => problem.severity === 'error')
    ? { problems }
    : { template, problems };
}
