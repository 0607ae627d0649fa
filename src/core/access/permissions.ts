import { checkExpression } from '../expression/check.ts';
import { mentions } from '../expression/tree.ts';
import { recordType } from '../expression/types.ts';
import { isInverse } from '../fields/traits.ts';
import { BoundedCache, memoize } from '../memo.ts';
import { ALWAYS_READABLE } from '../model/built-in-fields.ts';
import { type Grant, getNamed, type Model } from '../model/model.ts';
import type { Actor } from './actor.ts';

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

/** The grants of one set of roles. Both paths decide access from these and nothing else. */
export class Permissions {
  private readonly byAction = new Map<string, Grant[]>();

  constructor(
    private readonly model: Model,
    own: Grant[],
    forEveryone: Grant[] = [],
  ) {
    for (const grant of new Set([...forEveryone, ...own])) {
      const hasHistory = grant.can.includes('read') && (grant.history ?? own.includes(grant));
      for (const action of hasHistory ? [...grant.can, READ_HISTORY] : grant.can) {
        this.byAction.set(`${grant.entity}.${action}`, [
          ...this.grantsFor(grant.entity, action),
          grant,
        ]);
      }
    }
  }

  grantsFor(entity: string, action: string): Grant[] {
    return this.byAction.get(`${entity}.${action}`) ?? [];
  }

  has(entity: string, action: string): boolean {
    return this.grantsFor(entity, action).length > 0;
  }

  covers(grant: Grant, action: string, field: string): boolean {
    if (isReading(action) && ALWAYS_READABLE.includes(field)) return true;
    if (!isReading(action) && grant.entity === 'User' && ADMINISTERED.includes(field)) {
      return grant === implicitGrants(this.model).administration;
    }
    return grant.fields?.includes(field) ?? true;
  }

  /** The grants through which a field is read or written. */
  covering(entity: string, action: string, field: string): Grant[] {
    return this.grantsFor(entity, action).filter((grant) => this.covers(grant, action, field));
  }

  /** Whether the entity appears in lists and search. Reading only people's names does not count. */
  lists(entity: string): boolean {
    const { everyName, ownName } = implicitGrants(this.model);
    return this.grantsFor(entity, 'read').some((grant) => grant !== everyName && grant !== ownName);
  }
}

function permissionsFor(model: Model, actor: Actor): Permissions {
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
  if (actor === 'visitor') {
    const needsNobody = ({ where }: Grant) => !where || !mentions(where.root, 'user');
    return new Permissions(model, [], forEveryone.filter(needsNobody));
  }
  const roles = model.roles.filter((role) => actor.roles.includes(role.name));
  const { administration, everyName, ownName } = implicitGrants(model);
  const own = [
    ...roles.flatMap((role) => role.grants),
    roles.some((role) => !role.external) ? everyName : ownName,
    ...(actor.roles.includes('admin') ? [administration] : []),
  ];
  return new Permissions(model, own, forEveryone);
}

const caches = memoize((_: Model) => new BoundedCache<string, Permissions>(1000));

const keyOfRoles = memoize((roles: string[]) => `:${roles.join()}`);

export function permissionsOf(model: Model, actor: Actor): Permissions {
  const key = typeof actor === 'string' ? actor : keyOfRoles(actor.roles);
  return caches(model).get(key, () => permissionsFor(model, actor));
}
