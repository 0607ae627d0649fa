import { checkTemplate, splitTemplate } from '../../core/expression/template.ts';
import type { Template } from '../../core/expression/tree.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { Scope } from './context.ts';
import { environmentOf, reportProblems } from './expressions.ts';

/**
 * The text of `confirm`. Unlike in other text with `{{ }}`, braces that do not check are no error:
 * they stay as they are written, with a warning.
 */
export function questionOf(scope: Scope, scalar: Scalar): Template | undefined {
  const { value } = scalar;
  const template: Template = [];
  const { parts, problems: unclosed } = splitTemplate(value);
  const warn = (from: number, to: number, reason: string, help?: string) =>
    scope.context.reporter.warning(
      spanWithin(scalar, from, to),
      'taken-as-text',
      `These braces are shown as they are written. ${reason}`,
      help ?? 'Correct what is between them, or remove them.',
    );
  let done = 0;
  for (const { kind, text, start } of parts) {
    if (kind === 'text') continue;
    const open = value.indexOf('{{', done);
    const end = value.indexOf('}}', start + text.length) + 2;
    const checked = checkTemplate(value.slice(open, end), environmentOf(scope));
    const fault = checked.problems.find(({ severity }) => severity === 'error');
    if (fault) warn(open, end, fault.message, fault.help);
    else reportProblems(scope, scalar, open, checked.problems);
    template.push(value.slice(done, open), ...(checked.template ?? [value.slice(open, end)]));
    done = end;
  }
  for (const { start, end, message, help } of unclosed) warn(start, end, message, help);
  return value === '' ? undefined : [...template, value.slice(done)].filter((part) => part !== '');
}
