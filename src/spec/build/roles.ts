import { holdsFiles } from '../../core/fields/traits.ts';
import { ALWAYS_READABLE } from '../../core/model/built-in-fields.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import {
  type ByLink,
  type Denial,
  findNamed,
  type Grant,
  getNamed,
  type Named,
  type Role,
} from '../../core/model/model.ts';
import { ACTIONS, nameInWords } from '../../core/model/names.ts';
import type { denial, grant, role } from '../keys/roles.ts';
import { positionOf, quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import {
  type Context,
  distinct,
  namedFrom,
  refuseKeys,
  requireKey,
  resolve,
  resolveEntity,
  resolveFields,
  scopeOf,
} from './context.ts';
import { conditionOf } from './expressions.ts';
import { isAdminOnly, whyNotWritable } from './field-kinds.ts';
import { buildByLink, refuseIncludedLinkRoles, tiedToLink, withLinked } from './link-roles.ts';
import { buildHeldThrough, checkIncludedKinds, confined } from './member-roles.ts';
import { checkFormerNames } from './names.ts';

type RoleDraft = ValueOf<typeof role>;
type GrantDraft = ValueOf<typeof grant>;
type DenialDraft = Pick<ValueOf<typeof denial>, 'entity' | 'can' | 'where' | 'span'>;

const BUILT_IN_ROLES = ['public', 'admin'];
const NOT_FOR_USER = ['create', 'delete', 'import', 'adopt'];

export function outlineRoles(drafts: NamedDraft<RoleDraft>[]): Named[] {
  const declared = drafts.map(({ name, draft }) => namedFrom(name, draft));
  const builtIn = BUILT_IN_ROLES.filter((name) => !findNamed(declared, name));
  return [...declared, ...builtIn.map((name) => ({ name, label: nameInWords(name) }))];
}

export function buildRoles(context: Context, drafts: NamedDraft<RoleDraft>[]): Role[] {
  const draftOf = new Map(drafts.map(({ name, draft }) => [name.value, draft]));
  const direct = new Map(
    drafts.map(({ name, draft }) => {
      const roles = draft?.includes?.map((own) => resolve(context, own, context.roles, 'role'));
      // Every role includes `public` anyway, so naming it adds nothing.
      return [name.value, distinct(roles?.map((own) => own?.name) ?? []).filter(isAssignable)];
    }),
  );
  const inCircle = new Set<string>();
  checkFormerNames(context, drafts, BUILT_IN_ROLES);

  const outlines = context.roles.map((named) => {
    const draft = draftOf.get(named.name);
    const isAuthors = draft && !BUILT_IN_ROLES.includes(named.name);
    const heldThrough = isAuthors ? buildHeldThrough(context, draft) : undefined;
    const byLink = isAuthors ? buildByLink(context, draft) : undefined;
    return { ...named, includes: reachable(named.name, direct), heldThrough, byLink };
  });
  // A role whose `heldThrough` is at fault is of no known kind.
  const sound = outlines.filter(
    ({ name, heldThrough }) => heldThrough || !draftOf.get(name)?.keys.heldThrough,
  );

  return outlines.map((outline) => {
    const { name, includes, byLink } = outline;
    const draft = draftOf.get(name);
    if (draft) refuseIncludedLinkRoles(context, outlines, draft);
    if (draft && sound.includes(outline)) checkIncludedKinds(context, sound, outline, draft);
    if (draft) checkRole(context, name, draft, includes);
    if (draft?.keys.includes && includes.includes(name) && !inCircle.has(name)) {
      const back = draft.includes?.find(({ value }) => reachable(value, direct).includes(name));
      const message = `${quote(name)} includes itself.`;
      context.reporter.error(back?.span ?? draft.keys.includes, 'circular', message);
      for (const other of includes) inCircle.add(other);
    }
    const confine = <Part extends Grant>(part: Part | undefined, own: DenialDraft) =>
      part ? [confined(context, outlines, outline, part, own)] : [];
    return {
      ...outline,
      was: draft?.was?.map(({ value }) => value),
      signUp: buildSignUp(context, draft?.signUp),
      external:
        name === 'public' || !!(outline.heldThrough ?? byLink) || (draft?.external ?? false),
      grants: (draft?.grants ?? []).flatMap((own) =>
        confine(buildGrant(context, own, byLink), own).map((built) =>
          byLink ? tiedToLink(context, byLink, built, own) : built,
        ),
      ),
      denies: draft?.denies?.flatMap((own) => confine(buildDenial(context, own, byLink), own)),
    };
  });
}

function buildSignUp(context: Context, draft: RoleDraft['signUp']): Role['signUp'] {
  if (typeof draft !== 'object') return draft ? {} : undefined;
  // An empty mapping is more likely a slip than a wish to let everybody in.
  if (!draft.keys.fields) requireKey(context, draft, 'domains', '[example.com]');
  const users = getNamed(context.entities, 'User');
  const fields = draft.fields && resolveFields(context, draft.fields, users, whyNotAtSignUp);
  return { domains: draft.domains, fields };
}

function whyNotAtSignUp(field: Field): string | undefined {
  if (field.builtIn) return 'is built in, and a newcomer fills in only added fields';
  if (field.fields || holdsFiles(field))
    return 'holds files or lines, which a newcomer can give only once they have an account';
  return whyNotWritable(field);
}

function isAssignable(role: string): boolean {
  return role !== 'public';
}

function reachable(role: string, direct: Map<string, string[]>): string[] {
  const found = new Set(direct.get(role));
  for (const name of found) for (const next of direct.get(name) ?? []) found.add(next);
  return [...found];
}

function checkRole(context: Context, name: string, draft: RoleDraft, includes: string[]): void {
  if (BUILT_IN_ROLES.includes(name)) {
    refuseKeys(
      context,
      draft,
      ['signUp', 'external', 'was', 'heldThrough', 'byLink'],
      `on the built-in role ${name}`,
    );
  }
  if (includes.includes('admin') && (name === 'public' || draft.signUp)) {
    const message = `Anyone can have ${quote(name)}, so it cannot include \`admin\`.`;
    context.reporter.error(draft.keys.includes ?? draft.span, 'invalid-value', message);
  }
}

function resolveAction(context: Context, name: Scalar, entity: Entity): string | undefined {
  const actions = [...ACTIONS, ...(entity.lifecycle?.transitions.map((own) => own.name) ?? [])];
  return resolve(context, name, actions, 'action', entity.name);
}

function buildDenial(context: Context, draft: DenialDraft, byLink?: ByLink): Denial | undefined {
  const entity = resolveEntity(context, draft.entity);
  if (!entity) return undefined;
  return {
    entity: entity.name,
    can: distinct((draft.can ?? []).map((name) => resolveAction(context, name, entity))),
    where: conditionOf(withLinked(scopeOf(context, entity, 'user'), byLink), draft.where),
    position: positionOf(draft.span),
  };
}

function buildGrant(context: Context, draft: GrantDraft, byLink?: ByLink): Grant | undefined {
  const entity = resolveEntity(context, draft.entity);
  if (!entity) return undefined;
  const can = (draft.can ?? []).map((name) => {
    if (entity.name === 'User' && NOT_FOR_USER.includes(name.value)) {
      const message = `No role can be granted ${quote(name.value)} on User.`;
      const help = 'Administrators add people and deactivate them.';
      return context.reporter.error(name.span, 'not-for-user', message, help);
    }
    return resolveAction(context, name, entity);
  });
  if (!draft.can?.some(({ value }) => value === 'read'))
    refuseKeys(context, draft, ['history'], 'on a grant without `read`');
  return {
    entity: entity.name,
    can: distinct(can),
    where: conditionOf(withLinked(scopeOf(context, entity, 'user'), byLink), draft.where),
    fields: coveredFields(context, entity, draft, distinct(can)),
    history: draft.history,
    position: positionOf(draft.span),
  };
}

function coveredFields(context: Context, entity: Entity, draft: GrantDraft, can: string[]) {
  if (draft.fields) {
    refuseKeys(context, draft, ['except'], 'together with `fields`');
    // A computed field cannot be written, but a grant that includes `read` may still list it.
    const whyUnsuitable = (field: Field) =>
      can.includes('update') && (isAdminOnly(field) || !can.includes('read'))
        ? whyNotWritable(field)
        : undefined;
    return resolveFields(context, draft.fields, entity, whyUnsuitable);
  }
  if (!draft.except) return undefined;
  const hidden = resolveFields(context, draft.except, entity, ({ name }) =>
    ALWAYS_READABLE.includes(name) ? 'comes with any read, and cannot be left out' : undefined,
  );
  return entity.fields.map(({ name }) => name).filter((name) => !hidden.includes(name));
}
