import { type Origins, withItem } from '../../core/expression/currency-paths.ts';
import type { LinkScope } from '../../core/expression/secret-link.ts';
import type { Node, Type } from '../../core/expression/tree.ts';
import { DATE, DATETIME, itemType, recordType } from '../../core/expression/types.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Constant, Named } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import { suggestion } from '../../core/suggest.ts';
import { positionOf, quote, type Reporter, type Span } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';

/**
 * The parts of the model that are built so far. Entities are first outlined with names and types
 * alone, and get their expressions in a second pass.
 */
export interface Context {
  reporter: Reporter;
  /** The author's and the built-in ones. */
  constants: Constant[];
  entities: Entity[];
  roles: Named[];
  /** Computed fields whose value changes with the clock alone. */
  clockFields: Set<Field>;
  /** Whether the application's folder holds a file at this path. */
  hasFile(path: string): boolean;
}

/** The variables that an expression may use at one place in the specification. */
export interface Scope {
  context: Context;
  variables: Record<string, Type>;
  origins?: Origins;
  links?: LinkScope;
  viewer?: boolean;
  picksOrganisation?: boolean;
}

/** `record`, `now` and `today`, and whichever of `before` and `user` are named. */
export function scopeOf(context: Context, entity: Entity, ...also: ('before' | 'user')[]): Scope {
  const record = recordType(entity.name);
  const variables: Record<string, Type> = { record, now: DATETIME, today: DATE };
  for (const name of also) variables[name] = name === 'user' ? recordType('User') : record;
  return { context, variables };
}

export function extend(scope: Scope, variables: Record<string, Type>): Scope {
  return { ...scope, variables: { ...scope.variables, ...variables } };
}

/** The scope in which `item` is one of the items of `list`. */
export function forEachOf(scope: Scope, list: Node): Scope {
  const origins = withItem(scope.context.entities, scope.origins, 'item', list);
  return { ...extend(scope, { item: itemType(list.type) }), origins };
}

export function namedFrom(name: Scalar, draft?: { label?: string; help?: string }): Named {
  return {
    name: name.value,
    label: draft?.label ?? nameInWords(name.value),
    help: draft?.help,
    position: positionOf(name.span),
  };
}

const UNKNOWN = {
  entity: 'unknown-entity',
  field: 'unknown-field',
  input: 'unknown-field',
  state: 'unknown-state',
  transition: 'unknown-transition',
  action: 'unknown-action',
  event: 'unknown-event',
  role: 'unknown-role',
  error: 'unknown-error',
  call: 'unknown-call',
  document: 'unknown-document',
};

const HOW_TO_DECLARE: { [What in keyof typeof UNKNOWN]?: (name: string) => string } = {
  error: (name) => `To declare it, add ${quote(`${name}: { message: … }`)} under \`errors\`.`,
};

/**
 * Finds the item that a name refers to, or reports that there is none. A missing `name` was
 * reported by whoever read it, so that gives nothing without another error.
 */
export function resolve<Item extends string | { name: string }>(
  { reporter }: Context,
  name: Pick<Scalar, 'value' | 'span'> | undefined,
  items: readonly Item[],
  what: keyof typeof UNKNOWN,
  owner = 'The specification',
): Item | undefined {
  if (!name) return undefined;
  const nameOf = (item: Item) => (typeof item === 'string' ? item : item.name);
  const found = items.find((item) => nameOf(item) === name.value);
  if (found || reporter.isExcused(name.value)) return found;
  if (reporter.isFull) return undefined;
  const hints = [suggestion(name.value, items.map(nameOf)), HOW_TO_DECLARE[what]?.(name.value)];
  const help = name.value.includes(',')
    ? `Write a list in brackets: [${name.value.slice(0, 200)}]`
    : hints.filter(Boolean).join(' ') || undefined;
  const message = `${owner} has no ${what} ${quote(name.value)}.`;
  return reporter.error(name.span, UNKNOWN[what], message, help);
}

export function resolveEntity(context: Context, name: Scalar | undefined): Entity | undefined {
  return resolve(context, name, context.entities, 'entity');
}

/** `whyUnsuitable` says what is wrong with a field that exists but does not suit this place. */
export function resolveField(
  context: Context,
  name: Pick<Scalar, 'value' | 'span'> | undefined,
  entity: Entity,
  whyUnsuitable?: (field: Field) => string | undefined,
): Field | undefined {
  const field = resolve(context, name, entity.fields, 'field', entity.name);
  const why = field && whyUnsuitable?.(field);
  if (!name || !why) return field;
  return context.reporter.error(name.span, 'unsuitable-field', `${quote(name.value)} ${why}.`);
}

export function resolveFields(
  context: Context,
  names: Scalar[],
  entity: Entity,
  whyUnsuitable?: (field: Field) => string | undefined,
): string[] {
  return distinct(names.map((name) => resolveField(context, name, entity, whyUnsuitable)?.name));
}

export function distinct<Item>(items: (Item | undefined)[]): Item[] {
  return [...new Set(items)].filter((item) => item !== undefined);
}

interface Keyed<Key extends string> {
  span: Span;
  keys: { [Name in Key]?: Span };
  hasStrayKey: boolean;
}

/** Which of several mutually exclusive keys a draft has. Reports having none, or more than one. */
export function chooseKey<Key extends string>(
  context: Context,
  draft: Keyed<NoInfer<Key>>,
  choices: readonly Key[],
): Key | undefined {
  const [first, ...others] = choices
    .filter((key) => draft.keys[key])
    .sort((a, b) => (draft.keys[a]?.start ?? 0) - (draft.keys[b]?.start ?? 0));
  if (first) refuseKeys(context, draft, others, `together with \`${first}\``);
  else if (!draft.hasStrayKey) {
    const message = `This needs one of ${choices.map(quote).join(', ')}.`;
    context.reporter.error(draft.span, 'missing-key', message);
  }
  return first;
}

/** Reports each of `keys` that a draft has, and tells whether there was any. */
export function refuseKeys<Key extends string>(
  { reporter }: Context,
  draft: Keyed<NoInfer<Key>>,
  keys: readonly Key[],
  where: string,
  help?: string,
): boolean {
  for (const key of keys) {
    const span = draft.keys[key];
    if (span) reporter.error(span, 'misplaced-key', `\`${key}\` cannot be used ${where}.`, help);
  }
  return keys.some((key) => draft.keys[key]);
}

export function requireKey<Key extends string>(
  { reporter }: Context,
  draft: Keyed<NoInfer<Key>>,
  key: Key,
  example: string,
): void {
  if (draft.keys[key] || draft.hasStrayKey) return;
  reporter.error(
    draft.span,
    'missing-key',
    `This needs \`${key}\`.`,
    `Add \`${key}: ${example}\`.`,
  );
}
