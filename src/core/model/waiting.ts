import { fieldsReadBy } from '../expression/reads.ts';
import { memoize } from '../memo.ts';
import type { Entity } from './entity.ts';
import { automaticOf, type Lifecycle, type State, type Transition } from './lifecycle.ts';
import { getNamed, type Model } from './model.ts';

// A record waits for the people who can take its next step forward, and not for all who could send
// it back or call it off. Which step that is follows from the shape of the lifecycle, state by
// state, unless a transition says so itself with `waits`.

const targetsOf = ({ states }: Lifecycle, { to = [] }: Transition): State[] =>
  to.map(({ state }) => getNamed(states, state));

/**
 * The final state of a record that goes well: the first that is not red, passing over those that
 * are a way out from nearly everywhere, as `cancelled` is.
 */
function goalOf(lifecycle: Lifecycle): State | undefined {
  const { states, transitions } = lifecycle;
  const open = states.filter(({ final }) => !final);
  const ends = states.filter(({ final, color }) => final && color !== 'red');
  const isWayOut = (end: State) =>
    transitions
      .filter((transition) => targetsOf(lifecycle, transition).includes(end))
      .every(({ from }) => from.length > 1 && from.length >= open.length - 1);
  return (
    ends.find(({ color }) => color === 'green') ?? ends.find((end) => !isWayOut(end)) ?? ends[0]
  );
}

/** The states from which a record can reach `goal` without passing through `avoided`. */
function statesLeadingTo({ transitions }: Lifecycle, goal: State, avoided: State): Set<string> {
  const found = new Set([goal.name]);
  for (const name of found)
    for (const { from, to } of transitions)
      if (to?.some(({ state }) => state === name))
        for (const source of from) if (source !== avoided.name) found.add(source);
  return found;
}

/**
 * The best ways on from a state, whoever takes them: those to a later state that is nearer the
 * goal; failing that, those to any other open state; failing that, those that end the record.
 * A step into a red state is never among them.
 */
function waysOn(lifecycle: Lifecycle, state: State): Transition[] {
  const { states, transitions } = lifecycle;
  const goal = goalOf(lifecycle);
  const nearer = goal && statesLeadingTo(lifecycle, goal, state);
  const isEarlier = (target: State) => states.indexOf(target) < states.indexOf(state);
  const moves = transitions
    .filter(({ from }) => from.includes(state.name))
    .map((transition) => ({
      transition,
      targets: targetsOf(lifecycle, transition).filter((it) => it !== state && it.color !== 'red'),
    }))
    .filter(({ targets }) => targets.length > 0);
  const forward = moves.filter(
    ({ targets }) =>
      !targets.some((target) => !target.final && isEarlier(target)) &&
      targets.some(({ name }) => nearer?.has(name) ?? true),
  );
  const keepingOpen = moves.filter(({ targets }) => targets.some(({ final }) => !final));
  const best = [forward, keepingOpen].find((some) => some.length > 0) ?? moves;
  return best.map(({ transition }) => transition);
}

/** Whether a transition that stays in its state writes something that an automatic one waits for. */
function feeds(model: Model, entity: Entity, step: Transition, automatic: Transition): boolean {
  if (step.to || !automatic.auto || !automatic.when) return false;
  return fieldsReadBy(model.entities, automatic.when.root).some(
    ({ owner, field }) =>
      step.effects.some((effect) => [owner.entity, field.to].includes(effect.entity)) ||
      (owner.entity === entity.name && step.set.some((it) => it.field === field.name)),
  );
}

export interface WaitingStep {
  transition: Transition;
  /** The states in which a record waits for it. Empty if the entity has no states. */
  states: string[];
}

function findWaitingSteps(model: Model, entity: Entity): WaitingStep[] {
  const { lifecycle } = entity;
  if (!lifecycle) return [];
  const open = lifecycle.states.filter(({ final }) => !final);
  const ways = new Map(open.map((state) => [state.name, waysOn(lifecycle, state)]));
  return lifecycle.transitions.flatMap((transition) => {
    if (transition.waits !== undefined)
      return transition.waits ? { transition, states: transition.from } : [];
    const states = transition.from.filter((state) =>
      ways.get(state)?.some((way) => way === transition || feeds(model, entity, transition, way)),
    );
    return states.length > 0 ? { transition, states } : [];
  });
}

const stepsByEntity = memoize((model: Model) =>
  memoize((entity: Entity) => findWaitingSteps(model, entity)),
);

/** The transitions that list a record under "Waiting for me" for those who may run them. */
export const waitingStepsOf = (model: Model, entity: Entity) => stepsByEntity(model)(entity);

/** The states that automatic transitions may take a record on to, once this one has run. */
export function statesOnwardsOf(model: Model, entity: Entity, step: Transition): string[] {
  const automatic = automaticOf(entity);
  const statesOf = ({ to = [] }: Transition) => to.map(({ state }) => state);
  const fed = automatic.filter(
    (it) => it.from.some((state) => step.from.includes(state)) && feeds(model, entity, step, it),
  );
  const reached = new Set([step, ...fed].flatMap(statesOf));
  for (const state of reached)
    for (const next of automatic.filter(({ from }) => from.includes(state)).flatMap(statesOf))
      reached.add(next);
  return [...reached].filter((state) => !statesOf(step).includes(state));
}
