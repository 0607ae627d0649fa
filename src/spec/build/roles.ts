import { ALWAYS_READABLE } from '../../core/model/built-in-fields.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed, type Grant, type Named, type Role } from '../../core/model/model.ts';
import { ACTIONS, nameInWords } from '../../core/model/names.ts';
import type { grant, role } from '../keys/roles.ts';
import { positionOf, quote } from '../reporter.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import {
  type Context,
  distinct,
  namedFrom,
  refuseKeys,
  resolve,
  resolveEntity,
  resolveFields,
  scopeOf,
} from './context.ts';
import { conditionOf } from './expressions.ts';
import { isAdminOnly, whyNotWritable } from './field-kinds.ts';
import { checkFormerNames } from './names.ts';

type RoleDraft = ValueOf<typeof role>;
type GrantDraft = ValueOf<typeof grant>;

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

  return context.roles.map((named) => {
    const { name } = named;
    const draft = draftOf.get(name);
    const includes = reachable(name, direct);
    if (draft) checkRole(context, name, draft, includes);
    if (draft?.keys.includes && includes.includes(name) && !inCircle.has(name)) {
      const back = draft.includes?.find(({ value }) => reachable(value, direct).includes(name));
      const message = `${quote(name)} includes itself.`;
      context.reporter.error(back?.span ?? draft.keys.includes, 'circular', message);
      for (const other of includes) inCircle.add(other);
    }
    const signUp = draft?.signUp;
    return {
      ...named,
      includes,
      was: draft?.was?.map(({ value }) => value),
      signUp: typeof signUp === 'object' ? { domains: signUp.domains } : signUp ? {} : undefined,
      external: name === 'public' || (draft?.external ?? false),
      grants: (draft?.grants ?? []).flatMap((own) => buildGrant(context, own) ?? []),
    };
  });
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
    refuseKeys(context, draft, ['signUp', 'external', 'was'], `on the built-in role ${name}`);
  }
  if (includes.includes('admin') && (name === 'public' || draft.signUp)) {
    const message = `Anyone can have ${quote(name)}, so it cannot include \`admin\`.`;
    context.reporter.error(draft.keys.includes ?? draft.span, 'invalid-value', message);
  }
}

function buildGrant(context: Context, draft: GrantDraft): Grant | undefined {
  const entity = resolveEntity(context, draft.entity);
  if (!entity) return undefined;
  const actions = [...ACTIONS, ...(entity.lifecycle?.transitions.map(({ name }) => name) ?? [])];
  const can = (draft.can ?? []).map((name) => {
    if (entity.name === 'User' && NOT_FOR_USER.includes(name.value)) {
      const message = `No role can be granted ${quote(name.value)} on User.`;
      const help = 'Administrators add people and deactivate them.';
      return context.reporter.error(name.span, 'not-for-user', message, help);
    }
    return resolve(context, name, actions, 'action', entity.name);
  });
  if (!draft.can?.some(({ value }) => value === 'read'))
    refuseKeys(context, draft, ['history'], 'on a grant without `read`');
  return {
    entity: entity.name,
    can: distinct(can),
    where: conditionOf(scopeOf(context, entity, 'user'), draft.where),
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
