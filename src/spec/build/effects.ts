import { type Origin, originOf, UNKNOWN_ORIGIN } from '../../core/expression/currency-paths.ts';
import type { Expression } from '../../core/expression/tree.ts';
import { describeType } from '../../core/expression/types.ts';
import { kindsIn, type OfKind } from '../../core/kinds.ts';
import type { EffectKind } from '../../core/model/effect-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Assignment, Effect } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import type { effect } from '../keys/lifecycles.ts';
import { positionOf, quote, type Span } from '../reporter.ts';
import type { Scalar, YamlNode } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import {
  chooseKey,
  forEachOf,
  refuseKeys,
  requireKey,
  resolve,
  resolveEntity,
  type Scope,
} from './context.ts';
import { erasedPartOf } from './erased-part.ts';
import { conditionOf, expressionOf, FAULTY } from './expressions.ts';
import { assignmentsFrom, expressionAfterEquals, isExpression } from './values.ts';

type EffectDraft = ValueOf<typeof effect>;

type CommonKeys = Pick<Effect, 'when' | 'each' | 'position'>;

interface Builder<Own> {
  /** The keys that belong to other kinds of effect. */
  refuses: (keyof EffectDraft['keys'])[];
  /** Gives nothing if the draft is at fault. */
  build(scope: Scope, draft: EffectDraft, common: CommonKeys): Own | undefined;
}

const BUILDERS: { [Kind in EffectKind]: Builder<OfKind<Effect, Kind>> } = {
  create: { refuses: ['on', 'input', 'fields'], build: buildCreate },
  update: { refuses: ['on', 'input', 'fields'], build: buildUpdate },
  do: { refuses: ['values', 'fields'], build: buildDo },
  delete: { refuses: ['on', 'input', 'values', 'fields'], build: buildDelete },
  revoke: { refuses: ['on', 'input', 'values', 'fields'], build: buildRevoke },
  erase: { refuses: ['on', 'input', 'values'], build: buildErase },
};

export function buildEffect(outer: Scope, draft: EffectDraft): Effect | undefined {
  const { context } = outer;
  const kind = chooseKey(context, draft, kindsIn(BUILDERS));
  const each = draft.each && expressionOf(outer, draft.each);
  const list = each?.root.type;
  if (draft.each && list && each !== FAULTY && list.kind !== 'list') {
    const message = `\`each\` takes a list, but this is ${describeType(list)}.`;
    context.reporter.error(draft.each.span, 'type-mismatch', message);
  }
  if (!kind || (draft.keys.each && list?.kind !== 'list')) return undefined;
  const scope = each && list?.kind === 'list' ? forEachOf(outer, each.root) : outer;
  const common = { when: conditionOf(scope, draft.when), each, position: positionOf(draft.span) };
  const { refuses, build } = BUILDERS[kind];
  const help =
    '`create` and `update` take `values`; `do` takes `on` and `input`; `erase` takes `fields`.';
  if (refuseKeys(context, draft, refuses, `with \`${kind}\``, help)) return undefined;
  return build(scope, draft, common);
}

function buildCreate(scope: Scope, draft: EffectDraft, common: CommonKeys) {
  const { context } = scope;
  const entity = resolveEntity(context, draft.create);
  if (entity?.name === 'User' && draft.create) {
    const message = 'Only an administrator creates users.';
    return context.reporter.error(draft.create.span, 'not-for-user', message);
  }
  if (!entity) return undefined;
  const reportMissingAt = draft.keys.values && !draft.values ? undefined : draft.create?.span;
  const values = valuesOf(scope, draft, { entity, on: UNKNOWN_ORIGIN }, reportMissingAt);
  return { kind: 'create', ...common, entity: entity.name, values } as const;
}

function buildUpdate(scope: Scope, draft: EffectDraft, common: CommonKeys) {
  requireKey(scope.context, draft, 'values', '{ field: value }');
  const found = targetOf(scope, draft.update);
  if (!found) return undefined;
  const { entity, target } = found;
  const values = valuesOf(scope, draft, found);
  return { kind: 'update', ...common, entity: entity.name, target, values } as const;
}

function buildDo(scope: Scope, draft: EffectDraft, common: CommonKeys) {
  requireKey(scope.context, draft, 'on', '=record');
  const found = targetOf(scope, draft.on);
  const step = found && transitionCall(scope, found.entity, draft, found.on);
  if (!found || !step) return undefined;
  const { entity, target } = found;
  const { transition, input: values } = step;
  return { kind: 'do', ...common, entity: entity.name, target, transition, values } as const;
}

function buildDelete(scope: Scope, draft: EffectDraft, common: CommonKeys) {
  const found = targetOf(scope, draft.delete);
  if (!found || !draft.delete) return undefined;
  const { entity, target } = found;
  if (entity.name === 'User') return refuseDeletingUser(scope, draft.delete.span);
  return { kind: 'delete' as const, ...common, entity: entity.name, target, values: [] };
}

function buildRevoke(scope: Scope, draft: EffectDraft, common: CommonKeys) {
  const found = targetOf(scope, draft.revoke);
  if (!found) return undefined;
  const { entity, target } = found;
  return { kind: 'revoke' as const, ...common, entity: entity.name, target, values: [] };
}

function buildErase(scope: Scope, draft: EffectDraft, common: CommonKeys) {
  const found = targetOf(scope, draft.erase);
  if (!found || !draft.erase || (draft.keys.fields && !draft.fields)) return undefined;
  const { entity, target } = found;
  const part = draft.fields && erasedPartOf(scope.context, entity, draft.fields);
  if (entity.name === 'User' && !part) return refuseDeletingUser(scope, draft.erase.span);
  return { kind: 'erase' as const, ...common, entity: entity.name, target, part, values: [] };
}

function refuseDeletingUser({ context }: Scope, at: Span) {
  const help = 'An administrator deactivates them.';
  return context.reporter.error(at, 'not-for-user', 'Users are never deleted.', help);
}

function valuesOf(
  scope: Scope,
  draft: EffectDraft,
  { entity, on }: { entity: Entity; on: Origin },
  reportMissingAt?: Span,
): Assignment[] {
  return assignmentsFrom(
    scope,
    draft.values ?? [],
    { ...entity, entity: entity.name, on },
    reportMissingAt,
  );
}

function targetOf(
  scope: Scope,
  node: YamlNode | undefined,
): { target: Expression; entity: Entity; on: Origin } | undefined {
  if (!node) return undefined;
  const { reporter, entities } = scope.context;
  if (node.kind !== 'scalar' || !isExpression(node)) {
    const example = node.kind === 'scalar' && node.value ? node.value : 'record.customer';
    const message = 'A target is an expression that gives a record or a list of records.';
    return reporter.error(node.span, 'invalid-value', message, `Write ${quote(`=${example}`)}.`);
  }
  const target = expressionAfterEquals(scope, node);
  if (target === FAULTY) return undefined;
  const { type } = target.root;
  const item = type.kind === 'list' ? type.item : type;
  const entity = item.kind === 'record' && findNamed(entities, item.entity);
  if (entity) return { target, entity, on: originOf(entities, target.root, scope.origins) };
  const message = `A target is a record or a list of records, but this is ${describeType(type)}.`;
  return reporter.error(node.span, 'type-mismatch', message);
}

/** `{ do, input }`, as an effect and a call's handler write it. */
export function transitionCall(
  scope: Scope,
  entity: Entity,
  draft: { do?: Scalar; input?: NamedDraft<YamlNode>[]; keys: { input?: Span } },
  on?: Origin,
): { transition: string; input: Assignment[] } | undefined {
  const transitions = entity.lifecycle?.transitions ?? [];
  const transition = resolve(scope.context, draft.do, transitions, 'transition', entity.name);
  if (!transition) return undefined;
  const name = `The transition ${transition.name}`;
  if (transition.ask && draft.do) {
    const message = `${quote(transition.name)} has \`ask\`, so only a request can run it.`;
    scope.context.reporter.error(draft.do.span, 'invalid-value', message);
  }
  const target = { name, entity: entity.name, fields: transition.input, isInput: true, on };
  const reportMissingAt = draft.keys.input && !draft.input ? undefined : draft.do?.span;
  const input = assignmentsFrom(scope, draft.input ?? [], target, reportMissingAt);
  return { transition: transition.name, input };
}
