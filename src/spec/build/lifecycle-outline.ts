import type { Lifecycle, Transition } from '../../core/model/lifecycle.ts';
import { ACTIONS } from '../../core/model/names.ts';
import type { lifecycle, transition } from '../keys/lifecycles.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, namedFrom, requireKey, resolve } from './context.ts';
import { type FieldOutline, outlineFields } from './field-outline.ts';
import { checkFormerNames, reportReserved } from './names.ts';

type LifecycleDraft = ValueOf<typeof lifecycle>;
export type TransitionDraft = ValueOf<typeof transition>;

export interface TransitionOutline {
  transition: Transition;
  draft: TransitionDraft;
  input: FieldOutline[];
}

export interface LifecycleOutline {
  lifecycle: Lifecycle;
  draft: LifecycleDraft;
  transitions: TransitionOutline[];
}

/** The states and transitions of each lifecycle, without expressions yet, by entity name. */
export function outlineLifecycles(
  context: Context,
  drafts: NamedDraft<LifecycleDraft>[],
  entityNames: readonly string[],
): Map<string, LifecycleOutline> {
  const outlines = new Map<string, LifecycleOutline>();
  for (const { name, draft } of drafts) {
    const entity = resolve(context, name, entityNames, 'entity');
    if (entity && draft && hasSoundStates(context, name, draft)) {
      outlines.set(entity, outlineLifecycle(context, draft, entityNames));
    } else {
      const transitions = draft?.transitions?.map((own) => own.name.value) ?? [];
      for (const lost of ['state', 'stateSince', ...transitions])
        context.reporter.suppressUsesOf(lost);
    }
  }
  return outlines;
}

/** A lifecycle has both `initial` and `states`, or neither. */
function hasSoundStates(context: Context, entity: Scalar, draft: LifecycleDraft): boolean {
  if (!draft.keys.initial && !draft.keys.states) return !draft.hasStrayKey;
  if (entity.value === 'User') {
    const help = 'Use `active`, or keep the states on an entity that points to User.';
    context.reporter.error(entity.span, 'not-for-user', 'User cannot have states.', help);
    return false;
  }
  requireKey(context, draft, 'initial', draft.states?.[0]?.name.value ?? 'STATE');
  requireKey(context, draft, 'states', '{ open: {}, done: { final: true } }');
  return draft.states !== undefined;
}

function outlineLifecycle(
  context: Context,
  draft: LifecycleDraft,
  entityNames: readonly string[],
): LifecycleOutline {
  checkFormerNames(context, draft.states ?? []);
  const states = (draft.states ?? []).map(({ name, draft: state }) => ({
    ...namedFrom(name, state),
    final: state?.final ?? false,
    color: state?.color,
    was: state?.was?.map(({ value }) => value) ?? [],
    editable: typeof state?.editable === 'boolean' ? state.editable : !state?.final,
  }));
  const transitions = (draft.transitions ?? []).flatMap(({ name, draft: own }) => {
    if (ACTIONS.some((action) => action === name.value)) {
      reportReserved(context, name, 'It is a built-in action. Choose another name.');
      return [];
    }
    if (!own) return context.reporter.suppressUsesOf(name.value) ?? [];
    const input = outlineFields(context, own.input ?? [], { entityNames, isInput: true });
    const transition: Transition = {
      ...namedFrom(name, own),
      from: [],
      input: input.map(({ field }) => field),
      waits: own.waits,
      ask: own.ask?.value,
      set: [],
      effects: [],
      auto: own.auto ?? false,
    };
    return [{ transition, draft: own, input }];
  });
  const lifecycle = { initial: [], states, transitions: transitions.map((own) => own.transition) };
  return { lifecycle, draft, transitions };
}
