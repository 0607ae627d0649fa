import type { Node } from '../../core/expression/tree.ts';
import { byKind } from '../../core/kinds.ts';
import { traitsOfEffect } from '../../core/model/effect-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import {
  type Assignment,
  type Branch,
  type Effect,
  hasStates,
  type State,
  type Transition,
  WRITE_EVENTS,
} from '../../core/model/lifecycle.ts';
import { formatDuration } from '../../core/values/duration.ts';
import { isTaken } from '../checks/edges.ts';
import { ALWAYS, anyOf, inStates } from '../logic/nodes.ts';
import { capitalized, code, codes } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import {
  alteration,
  asText,
  conditionChanges,
  existenceChanges,
  type Facets,
  facetChanges,
  facetsOf,
  widenedOrNarrowed,
  wordingOf,
} from './facets.ts';
import { fieldChanges } from './fields.ts';
import { isKept, type Kept, pairsOf } from './pairs.ts';

type Rename = (entity: string, name: string) => string;

const asItIs: Rename = (_, name) => name;

/** By name, as the order in which they are written does not matter. */
export function valuesOf(assignments: Assignment[], name = (field: string) => field) {
  return Object.fromEntries(assignments.map(({ field, value }) => [name(field), value]));
}

async function* branchChanges(
  comparison: Comparison,
  subject: string,
  entity: Kept<Entity>,
  [old, next]: [Branch[], Branch[]],
  known: Node,
): AsyncIterable<PartialChange> {
  const former = old.map((branch) => ({
    ...branch,
    state: comparison.renames.state(entity.from.name, branch.state),
  }));
  const targetsOf = (branches: Branch[]) => [...new Set(branches.map(({ state }) => state))].sort();
  const [before, after] = [targetsOf(former), targetsOf(next)];
  if (before.join() !== after.join()) {
    const inWords = (states: string[]) => codes(states, 'or') || 'no new state';
    const message = `${capitalized(subject)} now leads to ${inWords(after)}, instead of ${inWords(before)}.`;
    yield { kind: 'changed', message };
    return;
  }
  const leadsTo = (branches: Branch[], target: string) =>
    anyOf(
      branches.flatMap(({ state }, index) => (state === target ? isTaken(branches, index) : [])),
    );
  const conditionsOf = (branches: Branch[]) => branches.flatMap(({ when }) => when ?? []);
  // The last branch takes whatever is left, so its changes follow from those of the others.
  for (const state of after.filter((name) => name !== next.at(-1)?.state)) {
    yield* widenedOrNarrowed(comparison, subject, {
      conditions: [leadsTo(former, state), leadsTo(next, state)],
      known,
      wider: `leads to ${code(state)} in more cases`,
      narrower: `leads to ${code(state)} in fewer cases`,
      cause: `the choice of branch ${alteration(comparison, conditionsOf(old), conditionsOf(next))}`,
    });
  }
}

/** The keys that say what an effect does, and to which records. */
const leadingKeys = byKind<Effect, object, [entity: (name: string) => string, field: Rename]>({
  create: (effect, entity) => ({ create: entity(effect.entity) }),
  update: ({ target }) => ({ update: target }),
  do: ({ transition, target }) => ({ do: transition, on: target }),
  delete: ({ target }) => ({ delete: target }),
  revoke: ({ target }) => ({ revoke: target }),
  erase: ({ target, entity, part }, _, field) => ({
    erase: target,
    fields:
      part &&
      [
        ...part.fields.map((name) => field(entity, name)),
        ...(part.comments ? ['comments'] : []),
      ].sort(),
  }),
});

function asWritten(effect: Effect, entity: (name: string) => string, field: Rename) {
  const { when, each, values } = effect;
  const assignments = traitsOfEffect(effect).transition
    ? { input: valuesOf(values) }
    : { values: valuesOf(values, (name) => field(effect.entity, name)) };
  return { ...leadingKeys(effect, entity, field), when, each, ...assignments };
}

export function effectsFacet(
  { renames }: Comparison,
  old: Effect[] = [],
  next: Effect[] = [],
): Facets[string] {
  return [
    old.map((effect) =>
      asWritten(
        effect,
        (name) => renames.entity(name),
        (...path) => renames.field(...path),
      ),
    ),
    next.map((effect) => asWritten(effect, (name) => name, asItIs)),
  ];
}

function writeEffectChanges(comparison: Comparison, old: Entity | undefined, next: Entity) {
  const facets = WRITE_EVENTS.map((event) => [
    `on.${event}`,
    effectsFacet(comparison, old?.lifecycle?.on?.[event], next.lifecycle?.on?.[event]),
  ]);
  return facetChanges(comparison, next.name, Object.fromEntries(facets));
}

async function* transitionChanges(
  comparison: Comparison,
  entity: Kept<Entity>,
  pair: Kept<Transition>,
): AsyncIterable<PartialChange> {
  const { renames } = comparison;
  const { from, to } = pair;
  const subject = `the transition ${code(to.name)} of ${entity.to.name}`;
  const known = inStates(entity.to, to.from);
  const periodOf = ({ every }: Transition) =>
    every && ('months' in every ? `${every.months}mo` : formatDuration(every.milliseconds));
  const [oldSet, newSet] = [
    valuesOf(from.set, (field) => renames.field(entity.from.name, field)),
    valuesOf(to.set),
  ];
  const fields = Object.keys({ ...oldSet, ...newSet });
  yield* facetChanges(comparison, subject, {
    ...wordingOf(pair),
    from: [
      [...new Set(from.from.map((state) => renames.state(entity.from.name, state)))].sort(),
      to.from.toSorted(),
    ],
    confirm: [asText(from.question), asText(to.question)],
    ...facetsOf(pair, 'waits', 'after', 'at', 'once', 'auto', 'ask', 'open'),
    every: [periodOf(from), periodOf(to)],
    ...Object.fromEntries(fields.map((field) => [`set.${field}`, [oldSet[field], newSet[field]]])),
    effects: effectsFacet(comparison, from.effects, to.effects),
  });
  yield* conditionChanges(comparison, subject, ['when', from.when, to.when], 'is available', known);
  yield* branchChanges(comparison, subject, entity, [from.to ?? [], to.to ?? []], known);
  yield* fieldChanges(comparison, { name: subject, isStored: false }, from.input, to.input);
}

async function* stateChanges(
  comparison: Comparison,
  entity: Kept<Entity>,
): AsyncIterable<PartialChange> {
  const editableOf = ({ editable }: State, name: Rename) =>
    Array.isArray(editable)
      ? editable.map((field) => name(entity.from.name, field)).sort()
      : editable;
  for (const pair of pairsOf(
    entity.from.lifecycle?.states ?? [],
    entity.to.lifecycle?.states ?? [],
  )) {
    const loss = 'records that are in it have no state to go to unless another names it in `was`';
    yield* existenceChanges('state', pair, { of: entity.to.name, loss });
    if (!isKept(pair)) continue;
    yield* facetChanges(comparison, `the state ${code(pair.to.name)} of ${entity.to.name}`, {
      ...wordingOf(pair),
      ...facetsOf(pair, 'final', 'color'),
      editable: [
        editableOf(pair.from, (...path) => comparison.renames.field(...path)),
        editableOf(pair.to, asItIs),
      ],
    });
  }
}

function routeOf({ from, to }: Transition): string | undefined {
  if (from.length === 0) return undefined;
  const targets = to ? ` to ${codes([...new Set(to.map(({ state }) => state))], 'or')}` : '';
  return `from ${codes(from, 'or')}${targets}`;
}

export async function* lifecycleChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  for (const entity of comparison.renames.entities) {
    if (!entity.to) continue;
    const [old, next, { name }] = [entity.from?.lifecycle, entity.to.lifecycle, entity.to];
    const [hadStates, keepsStates] = [entity.from && hasStates(entity.from), hasStates(entity.to)];
    if (hadStates && !keepsStates)
      yield {
        kind: 'data-loss',
        message: `The ${next ? `states of ${name} are` : `lifecycle of ${name} is`} removed, and its records lose their state.`,
      };
    if (next && keepsStates && !hadStates) {
      const states = codes(next.states.map((state) => state.name));
      yield { kind: 'added', message: `${name} has a new lifecycle, with the states ${states}.` };
    }
    yield* writeEffectChanges(comparison, entity.from, entity.to);
    // The loss of the states says it all.
    if (hadStates && !next) continue;
    const transitions = pairsOf(old?.transitions ?? [], next?.transitions ?? []);
    for (const pair of transitions)
      yield* existenceChanges('transition', pair, {
        of: name,
        detail: pair.to && routeOf(pair.to),
      });
    if (!old || !next || !isKept(entity)) continue;
    if (hadStates && keepsStates) {
      yield* stateChanges(comparison, entity);
      const subject = `creating a record of ${name}`;
      yield* branchChanges(comparison, subject, entity, [old.initial, next.initial], ALWAYS);
    }
    const kept = transitions.filter(isKept);
    for (const pair of kept) yield* transitionChanges(comparison, entity, pair);
    const rivals = kept.filter(({ from, to }) => from.auto && to.auto);
    const isOvertaken = rivals.some((first, index) =>
      rivals
        .slice(index + 1)
        .some(
          (second) =>
            (!keepsStates || first.to.from.some((state) => second.to.from.includes(state))) &&
            old.transitions.indexOf(first.from) > old.transitions.indexOf(second.from),
        ),
    );
    if (isOvertaken)
      yield {
        kind: 'changed',
        message: `The automatic transitions of ${name} are tried in another order.`,
      };
  }
}
