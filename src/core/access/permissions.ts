import { allOf, anyOf, conditionOf, negation } from '../expression/build.ts';
import { checkExpression } from '../expression/check.ts';
import { mentions } from '../expression/tree.ts';
import { recordType } from '../expression/types.ts';
import { isInverse } from '../fields/traits.ts';
import { BoundedCache, memoize } from '../memo.ts';
import { ALWAYS_READABLE } from '../model/built-in-fields.ts';
import { type Denial, findNamed, type Grant, getNamed, type Model } from '../model/model.ts';
import { type Actor, linkOf, rolesOf, unnarrowed, withinOf } from './actor.ts';

const ADMINISTERED = ['roles', 'email', 'active'];

/**
 * Reading a record's past. It is asked for like any action, but comes with `read` and the key
 * `history`. The space keeps it apart from every transition's name.
 */
export const READ_HISTORY = 'read history';

export const isReading = (action: string) => action === 'read' || action === READ_HISTORY;

/** The grants that the language gives by itself, all of them on User. */
const implicitGrants = memoize((model: Model) => {
  const { entities } = model;
  const user = recordType('User');
  const { expression } = checkExpression('record == user', {
    entities,
    constants: [],
    variables: { user, record: user },
  });
  // A virtual or related field would show business records.
  const fields = getNamed(entities, 'User').fields.filter(
    (field) => !field.virtual && !isInverse(field),
  );
  return {
    administration: {
      entity: 'User',
      can: ['read', 'create', 'update', 'import'],
      fields: fields.map((field) => field.name),
    },
    everyName: { entity: 'User', can: ['read'], fields: ['name'] },
    ownName: { entity: 'User', can: ['read'], fields: ['name'], where: expression },
  } satisfies Record<string, Grant>;
});

/** A grant as it applies to somebody. If denials narrow it, `stated` is the model's own. */
type EffectiveGrant = Grant & { stated?: Grant };

export const asStated = (grant: EffectiveGrant): Grant => grant.stated ?? grant;

/** What is left of a grant once denials are taken from it. */
function narrowed(grant: Grant, denials: Denial[]): EffectiveGrant[] {
  if (denials.length === 0) return [grant];
  if (denials.some(({ where }) => !where)) return [];
  const denied = anyOf(denials.map(({ where }) => conditionOf(where)));
  const sources = denials.map(({ where }) => `!(${where?.source})`);
  const where = {
    source: [`(${grant.where?.source ?? true})`, ...sources].join(' && '),
    root: allOf([conditionOf(grant.where), negation(denied)]),
  };
  return [{ ...grant, where, stated: grant }];
}

/**
 * The grants of one set of roles. Both paths decide access from these and nothing else. Denials are
 * part of each grant's `where`, so no path can forget them.
 */
export class Permissions {
  private readonly stated = new Map<string, Grant[]>();
  /** By entity, then by action. */
  private readonly effective = new Map<string, Map<string, Grant[]>>();

  constructor(
    private readonly model: Model,
    own: Grant[],
    forEveryone: Grant[] = [],
    private readonly denials: Denial[] = [],
  ) {
    for (const grant of new Set([...forEveryone, ...own])) {
      const hasHistory = grant.can.includes('read') && (grant.history ?? own.includes(grant));
      for (const action of hasHistory ? [...grant.can, READ_HISTORY] : grant.can) {
        const key = `${grant.entity}.${action}`;
        const left = narrowed(grant, this.denialsFor(grant.entity, action));
        this.stated.set(key, [...this.statedGrantsFor(grant.entity, action), grant]);
        const byAction = this.effective.get(grant.entity) ?? new Map();
        byAction.set(action, [...this.grantsFor(grant.entity, action), ...left]);
        this.effective.set(grant.entity, byAction);
      }
    }
  }

  grantsFor(entity: string, action: string): Grant[] {
    return this.effective.get(entity)?.get(action) ?? [];
  }

  /** The grants before any denial. This is for describing access, never for deciding it. */
  statedGrantsFor(entity: string, action: string): Grant[] {
    return this.stated.get(`${entity}.${action}`) ?? [];
  }

  denialsFor(entity: string, action: string): Denial[] {
    const denied = isReading(action) ? 'read' : action;
    return this.denials.filter((denial) => denial.entity === entity && denial.can.includes(denied));
  }

  has(entity: string, action: string): boolean {
    return this.grantsFor(entity, action).length > 0;
  }

  covers(grant: Grant, action: string, field: string): boolean {
    if (isReading(action) && ALWAYS_READABLE.includes(field)) return true;
    if (!isReading(action) && grant.entity === 'User' && ADMINISTERED.includes(field)) {
      return asStated(grant) === implicitGrants(this.model).administration;
    }
    return grant.fields?.includes(field) ?? true;
  }

  /** The grants through which a field is read or written. */
  covering(entity: string, action: string, field: string): Grant[] {
    return this.grantsFor(entity, action).filter((grant) => this.covers(grant, action, field));
  }

  /** Whether this field is read on every record of the entity, whatever it holds. */
  readsAlways(entity: string, field = 'id'): boolean {
    return this.grantsFor(entity, 'read').some(
      (grant) => !grant.where && this.covers(grant, 'read', field),
    );
  }

  /** Whether the entity appears in lists and search. Reading only people's names does not count. */
  lists(entity: string): boolean {
    const { everyName, ownName } = implicitGrants(this.model);
    return this.grantsFor(entity, 'read')
      .map(asStated)
      .some((grant) => grant !== everyName && grant !== ownName);
  }
}

function permissionsFor(
  model: Model,
  actor: ReturnType<typeof unnarrowed>,
  linkRole?: string,
): Permissions {
  if (actor === 'system') {
    const everything = model.entities.map(({ name, lifecycle }) => {
      const transitions = lifecycle?.transitions.map((transition) => transition.name) ?? [];
      return {
        entity: name,
        can: [
          'read',
          'create',
          'update',
          'comment',
          ...(name === 'User' ? [] : ['delete']),
          ...transitions,
        ],
      };
    });
    return new Permissions(model, [...everything, implicitGrants(model).administration]);
  }
  const open = getNamed(model.roles, 'public');
  const included = model.roles.filter((role) => role === open || open.includes.includes(role.name));
  const forEveryone = included.flatMap((role) => role.grants);
  const bindingEveryone = included.flatMap((role) => role.denies ?? []);
  if (actor === 'visitor') {
    const needsNobody = ({ where }: Grant) => !where || !mentions(where.root, 'user');
    const { grants = [], denies = [] } = findNamed(model.roles, linkRole ?? '') ?? {};
    return new Permissions(model, grants, forEveryone.filter(needsNobody), [
      ...bindingEveryone,
      ...denies,
    ]);
  }
  const roles = model.roles.filter((role) => role !== open && rolesOf(actor).includes(role.name));
  const { administration, everyName, ownName } = implicitGrants(model);
  const own = [
    ...roles.flatMap((role) => role.grants),
    roles.some((role) => !role.external) ? everyName : ownName,
    ...(actor.roles.includes('admin') ? [administration] : []),
  ];
  const denials = new Set([...bindingEveryone, ...roles.flatMap((role) => role.denies ?? [])]);
  return new Permissions(model, own, forEveryone, [...denials]);
}

const caches = memoize((_: Model) => new BoundedCache<string, Permissions>(1000));

const keyOfRoles = memoize((roles: string[]) => `:${roles.join()}`);

export function permissionsOf(model: Model, asking: Actor): Permissions {
  const actor = unnarrowed(asking);
  const linkRole = linkOf(asking)?.role;
  let key = typeof actor === 'string' ? actor + (linkRole ?? '') : keyOfRoles(actor.roles);
  if (typeof actor !== 'string' && actor.memberRoles) key += keyOfRoles(actor.memberRoles);
  return caches(model).get(key, () => permissionsFor(model, actor, linkRole));
}

/** Whether an actor reads every record of an entity. */
export const readsAllOf = (model: Model, actor: Actor, entity: string) =>
  !withinOf(actor) && permissionsOf(model, actor).readsAlways(entity);

/** Every grant and denial of the specification: all that decides who may do what. */
export const grantsAndDenials = ({ roles }: Model): Denial[] =>
  roles.flatMap((role) => [...role.grants, ...(role.denies ?? [])]);
