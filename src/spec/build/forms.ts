import { recordType } from '../../core/expression/types.ts';
import { mustBeGiven } from '../../core/fields/needed.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Form } from '../../core/model/screen.ts';
import type { form } from '../keys/screens.ts';
import { quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, extend, refuseKeys, resolve, resolveFields } from './context.ts';
import { templateOf } from './expressions.ts';
import { whyNotWritable } from './field-kinds.ts';
import { withSecretLinks } from './link-roles.ts';
import { type Route, scopeOfRoute } from './routes.ts';
import { viewerScope } from './tiles.ts';
import { assignmentsFrom } from './values.ts';

type FormDraft = ValueOf<typeof form>;

function transitionOf(context: Context, entity: Entity, name: Scalar | undefined) {
  const { transitions = [], initial = [] } = entity.lifecycle ?? {};
  const transition = resolve(context, name, transitions, 'transition', entity.name);
  if (!name || !transition) return undefined;
  const refuse = (why: string) =>
    context.reporter.error(
      name.span,
      'invalid-value',
      `A form cannot run ${quote(name.value)}, which ${why}.`,
    );
  const needed = transition.input.find(mustBeGiven);
  if (transition.ask) return refuse('has `ask`');
  if (needed) return refuse(`requires the input ${quote(needed.name)}`);
  if (initial.length > 0 && !initial.some(({ state }) => transition.from.includes(state)))
    return refuse('starts from no state that a new record has');
  return transition.name;
}

function valuesOf(route: Route, entity: Entity, drafts: FormDraft['values']) {
  if (!drafts?.length) return undefined;
  for (const { name } of drafts.filter((it) => findNamed(entity.fields, it.name.value)?.readonly)) {
    const message = `${quote(name.value)} is read-only, and a form writes only what its sender may.`;
    route.context.reporter.error(
      name.span,
      'unsuitable-field',
      message,
      'Give it a `default` instead.',
    );
  }
  const scope = extend(scopeOfRoute(route), { user: recordType('User') });
  return assignmentsFrom(scope, drafts, { ...entity, entity: entity.name });
}

export function buildForm(route: Route, entity: Entity, draft: FormDraft): Form {
  const { context } = route;
  const values = valuesOf(route, entity, draft.values);
  const inEarlierSteps: string[] = [];

  function whyUnsuitable(field: Field): string | undefined {
    if (values?.some((it) => it.field === field.name))
      return 'is set by `values`, and so is not shown';
    // A form may show a computed total as it changes, and administrators fill in User's own fields.
    if (field.compute) return undefined;
    if (inEarlierSteps.includes(field.name)) return 'is asked for in an earlier step';
    return field.builtIn === 'user' ? undefined : whyNotWritable(field);
  }

  if (draft.keys.steps) refuseKeys(context, draft, ['fields'], 'together with `steps`');
  const steps = draft.steps?.map(({ name, draft: names = [] }) => {
    const fields = resolveFields(context, names, entity, whyUnsuitable);
    inEarlierSteps.push(...fields);
    return { title: name.value, fields };
  });
  const doneScope = withSecretLinks(viewerScope(route, entity), { isForNewRecord: true });
  return {
    kind: 'form',
    entity: entity.name,
    fields: steps
      ? [...new Set(inEarlierSteps)]
      : draft.fields && resolveFields(context, draft.fields, entity, whyUnsuitable),
    steps,
    values,
    transition: transitionOf(context, entity, draft.then),
    done: draft.done && templateOf(doneScope, draft.done),
  };
}
