import { personOf, rolesOf } from '../../core/access/actor.ts';
import { writtenWhere } from '../../core/access/membership.ts';
import { asStated, permissionsOf } from '../../core/access/permissions.ts';
import type { Reason } from '../../core/api/explanation.ts';
import { mentions } from '../../core/expression/tree.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Grant, Role } from '../../core/model/model.ts';
import type { Row } from '../../core/values/value.ts';
import { loadRow } from '../../store/rows.ts';
import { type Context, inScope } from '../context.ts';
import { holds } from '../resolve.ts';
import { conditionsOf } from './parts.ts';
import { quoted } from './shown.ts';

export interface Attempt {
  entity: Entity;
  action: string;
  /** Absent if it is about the entity as a whole. */
  row?: Row;
  field?: string | null;
  /** For the second test of an update, on its result: the grants that held before it. */
  among?: Grant[];
}

export function whoIs({ actor }: Context): string {
  const person = personOf(actor);
  if (!person) return 'A visitor holds only the role `public`';
  return `${person.name} holds the roles ${quoted(rolesOf(person))}`;
}

function subjectOf({ app }: Context, grant: Grant): string {
  const role = app.model.roles.find(({ grants }) => grants.includes(grant));
  return role ? `This grant of \`${role.name}\`` : 'The built-in grant';
}

/** The grants that would allow it to somebody else. */
function othersGrants(context: Context, { entity, action, field }: Attempt): Reason[] {
  const permissions = permissionsOf(context.app.model, context.actor);
  const own = permissions.statedGrantsFor(entity.name, action);
  const isFitting = (grant: Grant) =>
    grant.entity === entity.name &&
    grant.can.includes(action) &&
    (!field || permissions.covers(grant, action, field));
  const obstacle = (role: Role, { where }: Grant) =>
    role.name === 'public' && where && mentions(where.root, 'user')
      ? 'its `where` mentions `user`, so it matches nothing for a visitor'
      : 'this person does not hold that role';
  return context.app.model.roles.flatMap((role) =>
    role.grants
      .filter((grant) => isFitting(grant) && !own.includes(grant))
      .map((grant) => ({
        kind: 'grant',
        message: `This grant of \`${role.name}\` gives \`${action}\`${field ? ` of \`${field}\`` : ''}, but ${obstacle(role, grant)}.`,
        position: grant.position,
        conditions: [],
      })),
  );
}

/** The actor's denials that hold. Without a record, those that hold on every one. */
async function denialsAgainst(context: Context, attempt: Attempt): Promise<Reason[]> {
  const { entity, action, row, among } = attempt;
  const { model } = context.app;
  const variables = { record: row ? inScope(context, entity, row) : null };
  const reasons: Reason[] = [];
  for (const denial of permissionsOf(model, context.actor).denialsFor(entity.name, action)) {
    if (row ? !(await holds(context, denial.where, variables)) : denial.where) continue;
    const role = model.roles.find(({ denies }) => denies?.includes(denial));
    const subject = among ? ' for this record as it would be after this change' : '';
    reasons.push({
      kind: 'grant',
      message: `This denial of \`${role?.name}\` refuses \`${action}\`${subject}, whatever grants it.`,
      position: denial.position,
      conditions: await conditionsOf(context, { where: writtenWhere(denial) }, variables),
    });
  }
  return reasons;
}

/** Why the actor may not do this. Gives no reasons if they may. */
export async function whyNotGranted(context: Context, attempt: Attempt): Promise<Reason[]> {
  const { entity, action, row, field, among } = attempt;
  const permissions = permissionsOf(context.app.model, context.actor);
  const variables = { record: row ? inScope(context, entity, row) : null };
  const subject = among ? 'as it would be after this change' : '';
  const denials = await denialsAgainst(context, attempt);
  if (denials.length > 0) return denials;
  const reasons: Reason[] = [];
  for (const grant of among?.map(asStated) ?? permissions.statedGrantsFor(entity.name, action)) {
    const where = writtenWhere(grant);
    const applies = !row || (await holds(context, grant.where, variables));
    const covers = !field || permissions.covers(grant, action, field);
    if (applies && covers) return [];
    let obstacle = `its \`where\` is false for this record ${subject}`.trim();
    if (!covers) obstacle = `it does not cover the field \`${field}\``;
    else if (grant.member && (await holds(context, where, variables)))
      obstacle =
        'this person does not hold that role within an organisation that this record belongs to';
    // One that holds on this record came closest, so it is named first.
    reasons[applies ? 'unshift' : 'push']({
      kind: 'grant',
      message: `${subjectOf(context, grant)} gives \`${action}\`, but ${obstacle}.`,
      position: grant.position,
      conditions: row ? await conditionsOf(context, { where }, variables) : [],
    });
  }
  if (reasons.length === 0) {
    const message = `${whoIs(context)}. No grant of theirs gives \`${action}\` on \`${entity.name}\`.`;
    reasons.push({ kind: 'grant', message, conditions: [] });
  }
  return [...reasons, ...othersGrants(context, attempt)];
}

/** As `whyNotGranted`, of a stored record. Empty too if there is none with this id. */
export async function whyNotGrantedOn(
  context: Context,
  id: string,
  attempt: Omit<Attempt, 'row'>,
): Promise<Reason[]> {
  const row = await loadRow(context.reader, context.app.model, attempt.entity, id);
  return row ? whyNotGranted(context, { ...attempt, row }) : [];
}
