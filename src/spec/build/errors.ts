import { BUILT_IN_ERRORS, type BuiltInCode } from '../../core/errors.ts';
import { recordType } from '../../core/expression/types.ts';
import type { Call } from '../../core/model/call.ts';
import type { ErrorDefinition } from '../../core/model/model.ts';
import type { SpecificationDraft } from '../keys/specification.ts';
import { quote } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import { type Context, distinct, namedFrom, type Scope } from './context.ts';
import { templateOf } from './expressions.ts';

export function buildErrors(
  context: Context,
  spec: SpecificationDraft,
  calls: Call[],
): ErrorDefinition[] {
  return (spec.errors ?? []).flatMap(({ name, draft }) => {
    if (!draft?.message) return [];
    const code = name.value;
    const fixed = Object.hasOwn(BUILT_IN_ERRORS, code) && BUILT_IN_ERRORS[code as BuiltInCode];
    if (fixed && draft.status && draft.status.value !== fixed) {
      const message = `${quote(code)} is built in, and its status stays ${fixed}.`;
      context.reporter.error(draft.status.span, 'invalid-value', message);
    }
    const users = (spec.rules ?? [])
      .filter((rules) => rules.draft?.some((rule) => rule.draft?.error?.value === code))
      .map((rules) => rules.name.value);
    const asking = calls.filter(({ error }) => error === code).flatMap(({ triggers }) => triggers);
    const entities = distinct([...users, ...asking.map(({ entity }) => entity)]);
    const scope = messageScope(context, draft.message, fixed ? [] : entities);
    const message = scope ? templateOf(scope, draft.message) : [];
    return [{ ...namedFrom(name, draft), message, status: fixed || (draft.status?.value ?? 422) }];
  });
}

/** An error's message may use `record` only if the error is always about the same entity. */
function messageScope(context: Context, message: Scalar, users: string[]): Scope | undefined {
  const [only, another] = users;
  if (only && !another) {
    const isKnown = context.entities.some(({ name }) => name === only);
    return isKnown ? { context, variables: { record: recordType(only) } } : undefined;
  }
  const use = /\{\{[^{}]*?(?<![\w.'"])record\b/.exec(message.value);
  if (!use) return { context, variables: {} };
  const end = use.index + use[0].length;
  return context.reporter.error(
    spanWithin(message, end - 'record'.length, end),
    'not-in-scope',
    'This message can use constants, but not `record`.',
    another
      ? `Rules of ${users.join(' and ')} use this code. Give each entity its own.`
      : '`record` is known only in a code of your own that the rules of one entity use.',
  );
}
