import type { Type } from '../../core/expression/tree.ts';
import { DATE, DATETIME, recordType } from '../../core/expression/types.ts';
import { isReference } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { parameterNamesIn, parametersOf, RESERVED_ROUTE } from '../../core/model/routes.ts';
import type { RouteParameter, Screen } from '../../core/model/screen.ts';
import { quote } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { NamedDraft } from '../yaml/shape.ts';
import { type Context, resolveEntity, resolveField, type Scope } from './context.ts';

const ROUTE = /^\/$|^(\/([\p{L}\d][\p{L}\d._~-]*|:[a-zA-Z]\w*))+$/u;

/** A screen's route, as far as its kind and its expressions need to know it. */
export interface Route {
  context: Context;
  params: RouteParameter[];
  /** The parameter that `params` leaves over, which names the record of a record screen. */
  own?: Pick<Scalar, 'value' | 'span'>;
  /** `params`, if the screen has any. */
  variables: Record<string, Type>;
}

/** What is in scope on a screen before it has a record. */
export function scopeOfRoute({ context, variables }: Route): Scope {
  return { context, variables: { ...variables, now: DATETIME, today: DATE } };
}

export function whyNotInRoute(field: Field): string | undefined {
  if (isReference(field)) return 'is a reference, which cannot stand in a route';
  const isUnique =
    field.unique || (field.builtIn === 'record' && ['id', 'number'].includes(field.name));
  return isUnique ? undefined : 'is not unique, so it cannot name a record in a route';
}

function parameterOf(context: Context, { name, draft }: NamedDraft<Scalar>): RouteParameter[] {
  if (!draft) return [];
  const [owner = '', own, ...more] = draft.value.split('.');
  if (!own || more.length > 0) {
    const message = `A parameter takes an entity and its unique field, not ${quote(draft.value)}.`;
    context.reporter.error(
      draft.span,
      'invalid-value',
      message,
      `Write it as in ${quote(`${owner}.id`)}.`,
    );
    return [];
  }
  const part = (value: string, start: number) => ({
    ...draft,
    value,
    span: spanWithin(draft, start, start + value.length),
  });
  const entity = resolveEntity(context, part(owner, 0));
  const field = entity && resolveField(context, part(own, owner.length + 1), entity, whyNotInRoute);
  return entity && field ? [{ name: name.value, entity: entity.name, field: field.name }] : [];
}

function checkForm({ reporter }: Context, { value, span }: Scalar): boolean {
  const refuse = (message: string, help: string) =>
    Boolean(reporter.error(span, 'invalid-route', message, help));
  const names = parameterNamesIn(value);
  if (RESERVED_ROUTE.test(value))
    return refuse('Routes under /api, /_ and /healthz are reserved.', 'Choose another route.');
  if (!value.startsWith('/'))
    return refuse('A route starts with `/`.', `Write ${quote(`/${value}`)}.`);
  if (!ROUTE.test(value)) {
    const help = 'Use letters, digits and `-` between slashes, and no slash at the end.';
    return refuse(`${quote(value)} is not a route.`, help);
  }
  return (
    new Set(names).size === names.length ||
    refuse('A parameter stands twice in this route.', 'Rename one.')
  );
}

/** `showsOneRecord` is undefined if the screen's kind is at fault. */
export function buildRoute(
  context: Context,
  route: Scalar,
  drafts: NamedDraft<Scalar>[] = [],
  showsOneRecord?: boolean,
): Route {
  const { reporter } = context;
  const names = parameterNamesIn(route.value);
  const declared = drafts.flatMap((draft) => parameterOf(context, draft));
  for (const { name } of drafts)
    if (!declared.some((it) => it.name === name.value)) reporter.suppressUsesOf(name.value);
  const members = declared.map(({ name, entity }) => ({ name, type: recordType(entity) }));
  const built: Route = {
    context,
    params: names.flatMap((name) => declared.find((it) => it.name === name) ?? []),
    variables: drafts.length > 0 ? { params: { kind: 'object', members } } : {},
  };
  if (!checkForm(context, route) || showsOneRecord === undefined) return built;

  for (const { name } of drafts.filter(({ name }) => !names.includes(name.value))) {
    const message = `The route has no ${quote(`:${name.value}`)}.`;
    reporter.error(name.span, 'invalid-route', message, 'Add it to the route, or remove it here.');
  }
  const left = names.filter((name) => !drafts.some((draft) => draft.name.value === name));
  const own = showsOneRecord ? left.pop() : undefined;
  if (showsOneRecord && !own) {
    const message = 'The route of a record screen names its record, by `:id` or by a unique field.';
    reporter.error(
      route.span,
      'invalid-route',
      message,
      `Write ${quote(`${route.value.replace(/\/$/, '')}/:id`)}.`,
    );
  }
  for (const name of left) {
    const help = `Remove it, or add ${quote(`params: { ${name}: Entity.id }`)}.`;
    reporter.error(
      route.span,
      'invalid-route',
      `Nothing says what ${quote(`:${name}`)} finds.`,
      help,
    );
  }
  return { ...built, own: own ? { value: own, span: route.span } : undefined };
}

/** A screen with `params` ignores the switcher, so only an earlier parameter can fix an organisation. */
export function checkOrganisationsAreFixed(
  { entities, reporter }: Context,
  route: Scalar,
  screen: Screen,
): void {
  const fixed = new Set<string>();
  for (const { name, entity, field } of screen.params ? parametersOf(screen) : []) {
    const organisation = findNamed(entities, entity)?.within?.organisation;
    if (organisation && field !== 'id' && !fixed.has(organisation)) {
      const message = `${quote(`${entity}.${field}`)} is unique only within one ${organisation}, and nothing before ${quote(`:${name}`)} says which.`;
      reporter.error(
        route.span,
        'invalid-route',
        message,
        `Put a parameter for the ${organisation} before it, or use \`id\`.`,
      );
    }
    fixed.add(organisation ?? entity);
  }
}
