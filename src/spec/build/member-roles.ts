import { holdsWithin, isMember } from '../../core/access/membership.ts';
import { organisationEntityOf, organisationOf } from '../../core/access/organisations.ts';
import { allOf, recordOf, conditionOf as rootOf } from '../../core/expression/build.ts';
import { isSingleReference } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed, type Grant, type HeldThrough, type Role } from '../../core/model/model.ts';
import type { grant, role } from '../keys/roles.ts';
import { quote } from '../reporter.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, refuseKeys, resolveEntity, resolveField, scopeOf } from './context.ts';
import { conditionOf } from './expressions.ts';

type RoleDraft = ValueOf<typeof role>;
type Outline = Pick<Role, 'name' | 'includes' | 'heldThrough'>;

export function buildHeldThrough(context: Context, role: RoleDraft): HeldThrough | undefined {
  const draft = role.heldThrough;
  if (!draft) return undefined;
  const help = 'Its holders are those who have such a record, and nobody else.';
  refuseKeys(context, role, ['signUp', 'was'], 'together with `heldThrough`', help);
  if (role.external === false)
    refuseKeys(context, role, ['external'], 'to make a role with `heldThrough` internal');
  const entity = resolveEntity(context, draft.entity);
  if (!entity || !draft.entity) return undefined;
  const person = resolveField(context, draft.person, entity, (field) =>
    isSingleReference(field) && field.to === 'User' && !field.virtual
      ? undefined
      : 'is not a stored `ref` to User',
  );
  const where = conditionOf(scopeOf(context, entity), draft.where);
  const organisation = organisationEntityOf(context.entities, entity.name);
  if (organisation)
    return person && { entity: entity.name, person: person.name, where, organisation };
  const message = `${entity.name} is not within an organisation, so no role is held through it.`;
  const hint = `Give ${entity.name} \`within\`, with its reference to the organisation.`;
  return context.reporter.error(draft.entity.span, 'outside-organisation', message, hint);
}

/** A role includes only its own kind: ordinary roles, or those of the same organisations. */
export function checkIncludedKinds(
  context: Context,
  roles: Outline[],
  own: Outline,
  draft: RoleDraft,
): void {
  const kindOf = ({ heldThrough }: Outline) =>
    heldThrough ? `is held within each ${heldThrough.organisation}` : 'is an ordinary role';
  for (const { value, span } of draft.includes ?? []) {
    const other = findNamed(roles, value);
    if (!other || value === 'public' || kindOf(other) === kindOf(own)) continue;
    const message = `${quote(own.name)} ${kindOf(own)}, so it cannot include ${quote(value)}, which ${kindOf(other)}.`;
    context.reporter.error(span, 'invalid-value', message, 'Repeat the grants that it needs.');
  }
}

/** Limits a grant or denial of a member role to the organisations where `user` holds the role. */
export function confined<Part extends Grant>(
  context: Context,
  roles: Outline[],
  { name, heldThrough }: Outline,
  part: Part,
  draft: Pick<ValueOf<typeof grant>, 'entity' | 'can'>,
): Part {
  const entity = findNamed(context.entities, part.entity);
  if (!heldThrough || !entity) return part;
  const { organisation } = heldThrough;
  if (!checkReach(context, name, organisation, entity, draft)) return part;
  const model = { entities: context.entities, roles };
  const own = organisationOf(model.entities, recordOf(entity));
  const membership = own
    ? holdsWithin(model, name, own)
    : isMember(model, organisation, recordOf(entity), (shared) => holdsWithin(model, name, shared));
  // The author's condition comes first, since an owner that it names narrows a search the most.
  const where = {
    source: `(${part.where?.source ?? true}) && heldAs(${name})`,
    root: allOf([rootOf(part.where), membership]),
  };
  return { ...part, where, member: { role: name, where: part.where } };
}

function checkReach(
  { entities, reporter }: Context,
  role: string,
  organisation: string,
  entity: Entity,
  draft: Pick<ValueOf<typeof grant>, 'entity' | 'can'>,
): boolean {
  const subject = `${quote(role)} is held within each ${organisation}`;
  if (entity.name === 'User') {
    for (const { value, span } of draft.can ?? []) {
      if (value === 'read') continue;
      const message = `${subject}, so on User it can only name \`read\`.`;
      const help = 'A person may belong to several organisations. Use an ordinary role.';
      reporter.error(span, 'not-for-user', message, help);
    }
    return true;
  }
  if (organisationEntityOf(entities, entity.name) === organisation) return true;
  if (draft.entity) {
    const message = `${subject}, and ${entity.name} is not within one.`;
    const help = `Give ${entity.name} \`within\`, or move this to an ordinary role.`;
    reporter.error(draft.entity.span, 'outside-organisation', message, help);
  }
  return false;
}
