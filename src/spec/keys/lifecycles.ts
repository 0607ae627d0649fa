import type { EffectKind } from '../../core/model/effect-kinds.ts';
import { COLORS } from '../../core/model/names.ts';
import { booleanOf } from '../yaml/node.ts';
import { anything, boolean, oneOf, scalar } from '../yaml/scalars.ts';
import {
  either,
  type Key,
  list,
  nonEmpty,
  optional,
  record,
  refine,
  required,
  withShorthand,
} from '../yaml/shape.ts';
import {
  assignments,
  definitions,
  described,
  expression,
  formerName,
  reference,
  references,
  someReferences,
} from './common.ts';
import { fields } from './entities.ts';

export const branch = record({
  when: optional(expression, 'The condition. The last branch has none.'),
  state: required(reference, 'The state that it leads to.'),
});

const branches = nonEmpty(list(withShorthand(branch, 'state', { type: 'string' })));

/** Writing `editable: true` says that records are meant to be edited in this state for good. */
const isEditable = refine(boolean, (value, span, reporter) => {
  if (value) reporter.allow(span, 'dead-end', { isImplied: true });
  return value;
});

export const state = record({
  ...described,
  final: optional(boolean, 'Whether the work on a record ends here.'),
  color: optional(oneOf(COLORS), 'The colour of its badge.'),
  was: optional(list(formerName('camelCase')), 'Former states that map to this one.'),
  editable: optional(
    either((node) => booleanOf(node) !== undefined, isEditable, references),
    'true, false, or the fields that may be changed. The default is true, except in final states.',
  ),
});

const effectKinds = {
  create: optional(reference, 'The entity to create a record of.'),
  update: optional(anything, 'The record or records to update: = and an expression.'),
  do: optional(reference, 'The transition to run on the target.'),
  delete: optional(anything, 'The record or records to delete: = and an expression.'),
  revoke: optional(anything, 'The record or records whose links end: = and an expression.'),
  erase: optional(
    anything,
    'The record or records to erase, with their past: = and an expression.',
  ),
} satisfies Record<EffectKind, Key<unknown>>;

export const effect = record({
  ...effectKinds,
  on: optional(anything, 'The record or records that do runs on: = and an expression.'),
  values: optional(assignments, 'The fields that create or update writes.'),
  input: optional(assignments, 'The input of the transition that do runs.'),
  fields: optional(
    someReferences,
    'What erase empties: fields, or comments. By default the whole record goes.',
  ),
  when: optional(expression, 'The effect runs only if this holds.'),
  each: optional(expression, 'A list: the effect runs once for each item.'),
});

export const transition = record({
  ...described,
  from: optional(
    someReferences,
    'The state or states in which it is available. By default, all that are not final.',
  ),
  to: optional(branches, 'A state, or a list of { when, state }. Without it the record stays.'),
  when: optional(expression, 'It is available only while this holds.'),
  input: optional(fields, 'The fields that it asks for.'),
  confirm: optional(
    scalar('text', { type: ['string', 'number'] }),
    'A question shown first. It takes {{ }}.',
  ),
  waits: optional(
    boolean,
    'Whether it lists the record under Waiting for me, for those who may run it.',
  ),
  ask: optional(reference, 'A call to make first. Its reply is then in scope as response.'),
  open: optional(
    scalar('an address, or `=` and an expression'),
    'Where the browser goes afterwards.',
  ),
  set: optional(assignments, 'The fields that it writes: literals, or = and an expression.'),
  effects: optional(list(effect), 'What it does to other records, in order.'),
  after: optional(anything, 'The system fires it this long into a stay, as in 3d.'),
  at: optional(expression, 'The system fires it at this time.'),
  every: optional(scalar('a period'), 'The system fires it repeatedly, as in 1d or 1mo.'),
  once: optional(
    boolean,
    'Whether after or at fires once for a record, however many stays it has.',
  ),
  auto: optional(boolean, 'Whether the system fires it as soon as when holds.'),
});

const writeEffects = record({
  create: optional(list(effect), 'What creating a record does, in order.'),
  update: optional(list(effect), 'What changing its fields does. A transition is not an update.'),
  delete: optional(list(effect), 'What deleting a record does, before it is removed.'),
});

export const lifecycle = record({
  initial: optional(branches, 'The state of a new record, or a list of { when, state }.'),
  states: optional(
    nonEmpty(definitions('camelCase', state)),
    'A map from state name to its keys, as in draft: {}.',
  ),
  transitions: optional(definitions('camelCase', transition), 'A map from name to transition.'),
  on: optional(writeEffects, 'The effects of create, update and delete.'),
});
