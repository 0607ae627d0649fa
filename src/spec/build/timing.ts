import { fieldsNamedIn } from '../../core/expression/reads.ts';
import { type Expression, mentions } from '../../core/expression/tree.ts';
import { DATETIME, DURATION, describeType } from '../../core/expression/types.ts';
import { mustBeGiven } from '../../core/fields/needed.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Period } from '../../core/model/lifecycle.ts';
import { parseDuration } from '../../core/values/duration.ts';
import { quote } from '../reporter.ts';
import { isNull, type Scalar, spanWithin, type YamlNode } from '../yaml/node.ts';
import { type Context, refuseKeys, requireKey, type Scope, scopeOf } from './context.ts';
import { expressionOf, FAULTY } from './expressions.ts';
import type { TransitionOutline } from './lifecycle-outline.ts';
import { valueFrom } from './values.ts';

/** Builds `auto`, `after`, `at` and `every`, by which the system fires a transition. */
export function addTiming(context: Context, entity: Entity, outline: TransitionOutline): void {
  const { transition, draft, input } = outline;
  const scope = scopeOf(context, entity);
  if (transition.auto) {
    refuseKeys(context, draft, ['after', 'at', 'every'], 'together with `auto`');
    // An automatic transition with neither `to` nor `when` would fire again for ever.
    if (!draft.keys.to) requireKey(context, draft, 'when', 'CONDITION');
    refuseClock(context, transition.when, draft.when, 'The `when` of an automatic transition');
  } else if (draft.keys.after) refuseKeys(context, draft, ['at'], 'together with `after`');

  if (draft.once) {
    if (draft.keys.every) refuseKeys(context, draft, ['once'], 'together with `every`');
    else if (!draft.keys.after && !draft.keys.at)
      refuseKeys(context, draft, ['once'], 'without `after` or `at`');
    transition.once = true;
  }
  transition.after = draft.after && delayOf(scope, draft.after);
  transition.at = draft.at && timeOf(scope, draft.at);
  transition.every = draft.every && periodOf(context, draft.every);
  refuseClock(context, transition.after, draft.after, '`after`');
  refuseClock(context, transition.at, draft.at, '`at`');

  if (!transition.auto && !draft.after && !draft.at && !draft.every) return;
  for (const own of input.filter(({ field }) => mustBeGiven(field))) {
    const message = `The system fires this transition, so nobody gives ${quote(own.field.name)}.`;
    const help = 'Give it a `default`, or remove `required`.';
    context.reporter.error(own.draft.span, 'missing-value', message, help);
  }
}

function delayOf(scope: Scope, node: YamlNode): Expression {
  const delay = valueFrom(scope, node, DURATION);
  if (isNull(node) || (delay.root.kind === 'literal' && Number(delay.root.value) < 0)) {
    const message = '`after` takes a duration that is not negative, as in 3d.';
    scope.context.reporter.error(node.span, 'invalid-value', message);
  }
  return delay;
}

function timeOf(scope: Scope, scalar: Scalar): Expression {
  const time = expressionOf(scope, scalar);
  const { type } = time.root;
  if (time === FAULTY || type.kind === 'date' || type.kind === 'datetime') return time;
  if (type.kind === 'text') return expressionOf(scope, scalar, DATETIME);
  const message = `\`at\` takes a date or a time, but this is ${describeType(type)}.`;
  const help = type.kind === 'duration' ? 'For a delay, use `after`.' : undefined;
  return scope.context.reporter.error(scalar.span, 'type-mismatch', message, help) ?? FAULTY;
}

function periodOf({ reporter }: Context, { value, span }: Scalar): Period | undefined {
  const months = /^([1-9]\d{0,2})mo$/.exec(value)?.[1];
  if (months) return { months: Number(months) };
  const milliseconds = parseDuration(value) ?? 0;
  if (milliseconds >= 1000) return { milliseconds };
  const message = `\`every\` takes a period of at least a second, not ${quote(value)}.`;
  return reporter.error(span, 'invalid-value', message, 'Write it as in 1d, 12h or 1mo.');
}

/**
 * Refuses `now` and `today` in an expression that is only evaluated when its record is written. It
 * would not be evaluated again as time passes.
 */
function refuseClock(
  context: Context,
  expression: Expression | undefined,
  node: YamlNode | undefined,
  subject: string,
): void {
  if (!expression || node?.kind !== 'scalar') return;
  const { root } = expression;
  const variable = ['now', 'today'].find((name) => mentions(root, name));
  const field = fieldsNamedIn(context.entities, root).find((read) =>
    context.clockFields.has(read.field),
  );
  const name = variable ?? field?.field.name;
  if (!name) return;
  const start = Math.max(
    0,
    node.value.search(`${variable ? '(?<![.\\w])' : '(?<=\\.)'}${name}\\b`),
  );
  context.reporter.error(
    spanWithin(node, start, start + name.length),
    'uses-clock',
    `${subject} cannot use ${quote(name)}, which changes without a write.`,
    'Give the moment as a time of the record, as in `at: record.dueOn`.',
  );
}
