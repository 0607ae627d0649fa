import { holdsWithin, isMember } from '../../core/access/membership.ts';
import {
  organisationEntityOf,
  organisationIdOf,
  organisationOf,
} from '../../core/access/organisations.ts';
import { permissionsOf } from '../../core/access/permissions.ts';
import { ALWAYS, anyOf, equals, recordOf, variable } from '../../core/expression/build.ts';
import type { Node } from '../../core/expression/tree.ts';
import { recordType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Grant, Model } from '../../core/model/model.ts';
import { grantsOn } from '../access/row-access.ts';
import { explained } from '../explain/explained.ts';
import { holds } from '../resolve.ts';
import type { Draft } from './draft.ts';
import { forbidden } from './permit.ts';
import { idsIn, UNKNOWN } from './references.ts';

/** Whether `target` is a member of the organisation of `record`. */
function targetIsMember(model: Model, entity: Entity): Node {
  const own = organisationOf(model.entities, recordOf(entity)) as Node;
  const name = organisationEntityOf(model.entities, entity.name) as string;
  return isMember(model, name, variable('target', recordType('User')), (it) => equals(it, own));
}

/**
 * Refuses a new record in an organisation where none of the writer's grants can hold. It runs before
 * defaults are worked out, since they read that organisation's records, and a form's preview shows them.
 */
export async function refuseOutsiders({ writing, entity, row }: Draft): Promise<void> {
  const { model } = writing.app;
  const grants = permissionsOf(model, writing.actor).grantsFor(entity.name, 'create');
  const roles = grants.flatMap(({ member }) => member?.role ?? []);
  const id = entity.within && organisationIdOf(entity, row);
  if (!id || roles.length < grants.length) return;
  const organisation = variable('target', recordType(entity.within?.organisation ?? ''));
  const root = anyOf(roles.map((role) => holdsWithin(model, role, organisation)));
  if (await holds(writing, { source: `heldAs(${roles})`, root }, { target: id })) return;
  const cause = { kind: 'grant', entity, row, action: 'create' } as const;
  throw await explained(writing, forbidden(entity, 'create'), cause);
}

/** Whether a field is written under member roles alone, given the grants that hold on its record. */
function isOnlyAsMember(draft: Draft, field: string, grants: Grant[]) {
  const permissions = permissionsOf(draft.writing.app.model, draft.writing.actor);
  // A grant's `fields` do not limit a transition's input.
  const covers = (grant: Grant) => draft.target || permissions.covers(grant, 'update', field);
  const isOrdinary = (grant: Grant) => !grant.member && covers(grant);
  return grants.some((grant) => grant.member) && !grants.some(isOrdinary);
}

/**
 * Under a member role, a request may name only members. Otherwise anybody could add a stranger to
 * their own organisation, and so come to read them.
 */
export async function refuseStrangers(draft: Draft, grants: Grant[]): Promise<void> {
  if (!grants.some((grant) => grant.member)) return;
  const { writing, entity } = draft;
  const condition = {
    source: 'target is a member',
    root: targetIsMember(writing.app.model, entity),
  };
  const record = draft.target ?? draft.row;
  for (const holder of draft.holders) {
    for (const field of holder.fields) {
      if (field.to !== 'User' || holder.given.get(field.name) !== 'request') continue;
      if (!isOnlyAsMember(draft, (holder.within ?? field).name, grants)) continue;
      for (const target of idsIn(holder, field).added) {
        if (await holds(writing, condition, { record, target })) continue;
        const others = holder.unknown?.[field.name] ?? [];
        holder.unknown = { ...holder.unknown, [field.name]: [...others, target] };
        draft.fail(holder, field, UNKNOWN);
      }
    }
  }
}

/** For a picker: the condition on `target` that `refuseStrangers` will hold this field to. */
export async function whoMayBeNamed(draft: Draft, action: string, field: string): Promise<Node> {
  const { writing, entity } = draft;
  const grants = await grantsOn(writing, entity, draft.target ?? draft.row, action);
  return isOnlyAsMember(draft, field, grants) ? targetIsMember(writing.app.model, entity) : ALWAYS;
}
