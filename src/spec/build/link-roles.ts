import { LINKED } from '../../core/access/links.ts';
import { organisationEntityOf, organisationOf } from '../../core/access/organisations.ts';
import { allOf, conditionOf, equals, recordOf, variable } from '../../core/expression/build.ts';
import type { LinkScope } from '../../core/expression/secret-link.ts';
import { mentions, type Node } from '../../core/expression/tree.ts';
import { recordType } from '../../core/expression/types.ts';
import { type ByLink, type Grant, getNamed, type Role } from '../../core/model/model.ts';
import type { grant, role } from '../keys/roles.ts';
import { quote } from '../reporter.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, extend, refuseKeys, resolveEntity, type Scope } from './context.ts';
import { FAULTY } from './expressions.ts';

type RoleDraft = ValueOf<typeof role>;
type GrantDraft = Pick<ValueOf<typeof grant>, 'can' | 'where' | 'span'>;

const MAKING = ['create', 'import', 'adopt'];

export function buildByLink(context: Context, role: RoleDraft): ByLink | undefined {
  if (!role.byLink) return undefined;
  const help = "A link's holder has this role and `public`, and nobody else has it.";
  const others = ['signUp', 'heldThrough'] as const;
  refuseKeys(context, role, others, 'together with `byLink`', help);
  if (role.includes?.some(({ value }) => value !== 'public'))
    refuseKeys(context, role, ['includes'], 'together with `byLink`', help);
  if (role.external === false)
    refuseKeys(context, role, ['external'], 'to make a role with `byLink` internal');
  const entity = resolveEntity(context, role.byLink.entity);
  return entity && { entity: entity.name, expiresMilliseconds: role.byLink.expires };
}

export function refuseIncludedLinkRoles(
  { reporter }: Context,
  roles: Pick<Role, 'name' | 'byLink'>[],
  draft: RoleDraft,
): void {
  for (const { value, span } of draft.includes ?? []) {
    if (!roles.some(({ name, byLink }) => name === value && byLink)) continue;
    const message = `${quote(value)} is held by a link, so no role can include it.`;
    reporter.error(span, 'invalid-value', message, 'Repeat the grants that this role needs.');
  }
}

/** The scope of a `where` in a role, which has `linked` if the role is held by a link. */
export const withLinked = (scope: Scope, byLink: ByLink | undefined) =>
  byLink ? extend(scope, { [LINKED]: recordType(byLink.entity) }) : scope;

/** Lets a scope use `link(record, 'role')`. The context must hold the built roles. */
export function withSecretLinks(scope: Scope, limits?: Omit<LinkScope, 'roles'>): Scope {
  const roles = scope.context.roles.flatMap(({ name, byLink }: Pick<Role, 'name' | 'byLink'>) =>
    byLink ? { name, entity: byLink.entity } : [],
  );
  return { ...scope, links: { roles, ...limits } };
}

/** Limits a link role's grant to the linked record, or to what its `where` reaches from there. */
export function tiedToLink(
  context: Context,
  byLink: ByLink,
  grant: Grant,
  draft: GrantDraft,
): Grant {
  checkTie(context, byLink, grant, draft);
  const { entities } = context;
  const record = recordOf(getNamed(entities, grant.entity));
  const linked = variable(LINKED, recordType(byLink.entity));
  const ties: Node[] = [];
  const organisation = organisationEntityOf(entities, byLink.entity);
  if (grant.entity === byLink.entity) ties.push(equals(record, linked));
  // A match by value, such as `record.email == linked.email`, must not reach into another organisation.
  else if (organisation && organisation === organisationEntityOf(entities, grant.entity)) {
    const [own, theirs] = [record, linked].map((it) => organisationOf(entities, it));
    ties.push(equals(own as Node, theirs as Node));
  }
  const where = {
    source: `(${grant.where?.source ?? true}) && heldByLink()`,
    root: allOf([...ties, conditionOf(grant.where)]),
  };
  return { ...grant, where, link: { where: grant.where }, history: grant.history ?? false };
}

function checkTie({ reporter }: Context, byLink: ByLink, grant: Grant, draft: GrantDraft): void {
  const { entity, where } = grant;
  if (entity === byLink.entity) {
    for (const { value, span } of draft.can ?? []) {
      if (!MAKING.includes(value)) continue;
      const message = `A link covers one record of ${entity}, so it cannot give ${quote(value)} there.`;
      reporter.error(span, 'invalid-value', message, 'Grant it to `public` instead.');
    }
  } else if (where !== FAULTY && !(where && mentions(where.root, LINKED))) {
    const message = `This grant would give every link's holder the same records of ${entity}.`;
    const help =
      'Tie it to their record with a `where` that mentions `linked`, or move it to `public`.';
    reporter.error(draft.where?.span ?? draft.span, 'unlinked-grant', message, help);
  }
}
