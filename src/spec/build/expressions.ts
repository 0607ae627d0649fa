import { checkExpression, type Environment, type Problem } from '../../core/expression/check.ts';
import { constantExpression } from '../../core/expression/literals.ts';
import { checkTemplate } from '../../core/expression/template.ts';
import type { Expression, Template, Type } from '../../core/expression/tree.ts';
import { BOOLEAN } from '../../core/expression/types.ts';
import { booleanOf, type Scalar, spanWithin } from '../yaml/node.ts';
import type { Scope } from './context.ts';
import { warnIfMeantAsTemplate } from './taken-as-text.ts';

const MAX_PROBLEMS = 100;

/** Stands for an expression that was at fault, so that checking can go on as if it were there. */
export const FAULTY: Expression = constantExpression({ kind: 'null' }, null);

export function environmentOf({ context, ...own }: Scope): Environment {
  return { entities: context.entities, constants: context.constants, ...own };
}

/** Checks the part of a scalar from `start` to `end`. */
export function expressionWithin(
  scope: Scope,
  scalar: Scalar,
  [start, end]: readonly [number, number],
  expected?: Type,
): Expression {
  if (scope.context.reporter.isFull) return FAULTY;
  const written = scalar.value.slice(start, end);
  const offset = start + written.length - written.trimStart().length;
  const { expression, problems } = checkExpression(written.trim(), environmentOf(scope), expected);
  reportProblems(scope, scalar, offset, problems);
  return expression ?? FAULTY;
}

/** For a key that is always an expression. */
export function expressionOf(scope: Scope, scalar: Scalar, expected?: Type): Expression {
  const value = booleanOf(scalar)?.toString() ?? scalar.value;
  return expressionWithin(scope, { ...scalar, value }, [0, value.length], expected);
}

export function conditionOf(scope: Scope, scalar: Scalar | undefined): Expression | undefined {
  return scalar && expressionOf(scope, scalar, BOOLEAN);
}

export function templateOf(scope: Scope, scalar: Scalar): Template {
  const { template, problems } = checkTemplate(scalar.value, environmentOf(scope));
  reportProblems(scope, scalar, 0, problems);
  warnIfMeantAsTemplate(scope, scalar);
  return template ?? [FAULTY];
}

export function reportProblems(
  { context: { reporter } }: Scope,
  scalar: Scalar,
  offset: number,
  problems: readonly Problem[],
): void {
  const errorsFirst = problems.toSorted((a, b) => a.severity.localeCompare(b.severity));
  for (const { severity, code, message, help, start, end } of errorsFirst.slice(0, MAX_PROBLEMS)) {
    const [from, to] = [offset + start, offset + end];
    const lastName = scalar.value.slice(from, to).match(/\w+/g)?.at(-1);
    if (/^(unknown-|not-in-scope)/.test(code) && lastName && reporter.isExcused(lastName)) continue;
    reporter.add(severity, spanWithin(scalar, from, to), code, message, help);
  }
}
