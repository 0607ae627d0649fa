import { withinOf } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import {
  holdsOrganisation,
  isConfined,
  organisationIdOf,
  organisationOf,
  WITHIN_COLUMN,
} from '../../core/access/organisations.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import { ALWAYS, equals, variable } from '../../core/expression/build.ts';
import { literal } from '../../core/expression/literals.ts';
import type { Node } from '../../core/expression/tree.ts';
import { recordType } from '../../core/expression/types.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import type { Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { organisationsOf } from '../../store/rows.ts';
import { organisationOfRow } from '../access/narrowing.ts';
import type { Draft, Holder } from './draft.ts';
import { dropReferences, idsIn } from './references.ts';

// A record gets its organisation when it is made, keeps it for life, and refers to nothing that is
// within another.

const MOVED = new FieldFault('READ_ONLY', (m) => m.complaints.movesOrganisation);

/** The first step of `within`, unless the draft is a transition's input. */
function stepOf({ entity, target }: Draft): Field | undefined {
  const name = entity.within?.path[0];
  return name && !target ? getNamed(entity.fields, name) : undefined;
}

/** Gives a new record the organisation that its request is narrowed to, if it names none. */
export function fillInOrganisation(draft: Draft): void {
  const { writing, entity, root } = draft;
  const [step, within] = [stepOf(draft), withinOf(writing.actor)];
  if (!step || !within || root.old || !holdsOrganisation(entity, step)) return;
  if (root.values[step.name] !== null || draft.hasFailed(root, step) || !isWritable(step)) return;
  const permissions = permissionsOf(writing.app.model, writing.actor);
  const isTheirs = permissions
    .grantsFor(entity.name, 'create')
    .every((grant) => permissions.covers(grant, 'create', step.name));
  // The header must not override a default that the writer could not override themselves.
  if (step.default && !isTheirs) return;
  // Whoever reads organisations must read this one. For the others, the grant alone decides.
  draft.accept(
    { [step.name]: within },
    permissions.has(step.to ?? '', 'read') ? 'request' : 'derived',
  );
}

async function place(draft: Draft, step: Field, isRequest: boolean): Promise<void> {
  const { writing, entity, root, row } = draft;
  if (step.default && !root.given.has(step.name)) {
    await draft.derive();
    root.given.set(step.name, 'derived');
  }
  const found = await organisationOfRow(writing, entity, row);
  const within = isRequest ? withinOf(writing.actor) : undefined;
  if (found && within && found !== within)
    dropReferences(draft, root, step, idsIn(root, step).added);
  else if (!holdsOrganisation(entity, step)) row[WITHIN_COLUMN] = found;
}

function ownOrganisation({ entity, target, row }: Draft): string | null {
  return entity.within ? organisationIdOf(entity, target ?? row) : (target ?? row).id;
}

/** What a `target` of this field must meet. A new record's parent may still be any. */
export function inSameOrganisation(draft: Draft, field: Field): Node {
  const own = ownOrganisation(draft);
  if (own === null || (!draft.root.old && field === stepOf(draft))) return ALWAYS;
  const target = variable('target', recordType(field.to ?? ''));
  const theirs = organisationOf(draft.writing.app.model.entities, target) as Node;
  return equals(theirs, literal(theirs.type, own));
}

/** Those of the ids that belong to another organisation than the draft's record. */
export async function foreignAmong(draft: Draft, field: Field, ids: string[]): Promise<string[]> {
  const { writing, entity } = draft;
  const { entities } = writing.app.model;
  if (ids.length === 0 || !isConfined(entities, entity, field)) return [];
  const own = ownOrganisation(draft);
  if (own === null) return [];
  const found = await organisationsOf(writing.transaction, getNamed(entities, field.to ?? ''), ids);
  return ids.filter((id) => found.get(id) !== own);
}

async function dropForeign(draft: Draft, field: Field, holders: Holder[]): Promise<void> {
  const added = (holder: Holder) => idsIn(holder, field).added;
  const foreign = new Set(await foreignAmong(draft, field, holders.flatMap(added)));
  for (const holder of holders) {
    const unknown = added(holder).filter((id) => foreign.has(id));
    if (unknown.length > 0) dropReferences(draft, holder, field, unknown);
  }
}

/**
 * Settles the draft's organisation, and takes out the given references that lead to another, before
 * anything follows them. Those that defaults and formulas give are checked with the constraints.
 */
export async function keepInOrganisation(draft: Draft, isRequest: boolean): Promise<void> {
  const { writing, entity, root, row, holders } = draft;
  const step = stepOf(draft);
  if (step && !root.old) await place(draft, step, isRequest);
  else if (step && holdsOrganisation(entity, step) && idsIn(root, step).added.length > 0) {
    draft.fail(root, step, MOVED);
    row[step.name] = root.old?.[step.name] ?? null;
  }
  for (const field of new Set(holders.flatMap(({ fields }) => fields))) {
    if (!isConfined(writing.app.model.entities, entity, field)) continue;
    const given = holders.filter((it) => it.fields.includes(field) && it.given.has(field.name));
    await dropForeign(draft, field, given);
  }
}
