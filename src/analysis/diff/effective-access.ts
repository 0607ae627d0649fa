import { assignableRoles } from '../../core/access/actor.ts';
import { isWritable } from '../../core/access/editable.ts';
import type { Permissions } from '../../core/access/permissions.ts';
import { literal } from '../../core/expression/literals.ts';
import type { Node } from '../../core/expression/tree.ts';
import { rewrite } from '../../core/expression/tree.ts';
import { itemType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { type Denial, findNamed, type Grant, type Model } from '../../core/model/model.ts';
import { type Audience, CREATING, isAvailable, permissionsFor, roleNames } from '../audience.ts';
import {
  ALWAYS,
  allOf,
  anyOf,
  conditionOf,
  includes,
  NEVER,
  negation,
  ownFieldIn,
  USER,
  variable,
} from '../logic/nodes.ts';
import { givenRoles } from '../logic/schema.ts';

/** `several` is a person with any combination of roles. */
export type Holder = Audience | 'several';

/**
 * What somebody with given roles may do with one entity in one version. The answers are conditions
 * over a schema that both versions share, so that they can be compared.
 */
export class EffectiveAccess {
  private readonly permissions: Permissions;

  constructor(
    private readonly model: Model,
    private readonly holder: Holder,
    readonly entity: Entity | undefined,
    private readonly translate: (node: Node) => Node,
  ) {
    this.permissions = permissionsFor(model, holder === 'several' ? roleNames(model) : holder);
  }

  /** Before denials, which are compared as conditions of their own. */
  grants(action: string, field?: string): Grant[] {
    const stated = this.permissions.statedGrantsFor(this.entity?.name ?? '', action);
    return stated.filter((grant) => !field || this.permissions.covers(grant, action, field));
  }

  denials(action: string): Denial[] {
    return this.permissions.denialsFor(this.entity?.name ?? '', action);
  }

  /** Whether a grant or a denial comes with the person's roles. A member role's tests that itself. */
  private isHeld(part: Denial, among: (permissions: Permissions) => Denial[]): Node {
    if (this.holder !== 'several' || part.member) return ALWAYS;
    const gives = (audience: Audience) =>
      among(permissionsFor(this.model, audience)).includes(part);
    if (gives([])) return ALWAYS;
    const given = givenRoles(this.model, USER);
    const roles = assignableRoles(this.model).filter(({ name }) => gives([name]));
    return anyOf(roles.map(({ name }) => includes(given, literal(itemType(given.type), name))));
  }

  private shared(node: Node): Node {
    return node === ALWAYS || node === NEVER ? node : this.translate(node);
  }

  /** `tests` gives the conditions that a `where` stands for: for an update, before and after. */
  private anyGrant(
    action: string,
    field: string | undefined,
    more: (grant: Grant) => Node,
    tests = (where: Node) => [where],
  ): Node {
    const holding = this.grants(action, field).map((grant) =>
      allOf([
        this.isHeld(grant, (own) => own.statedGrantsFor(grant.entity, action)),
        ...tests(conditionOf(grant.where)),
        more(grant),
      ]),
    );
    const denying = this.denials(action).map((denial) =>
      allOf([
        this.isHeld(denial, (own) => own.denialsFor(denial.entity, action)),
        anyOf(tests(conditionOf(denial.where))),
      ]),
    );
    const allowed = this.shared(allOf([anyOf(holding), negation(anyOf(denying))]));
    const needsRead = action !== 'read' && !CREATING.includes(action);
    return allOf([allowed, needsRead ? this.may('read') : ALWAYS]);
  }

  /** On which records the action is granted, whatever the lifecycle says. */
  may(action: string, field?: string): Node {
    return this.anyGrant(action, field, () => ALWAYS);
  }

  /** On which records the action is granted and the lifecycle allows it too. */
  can(action: string, field?: string): Node {
    const { entity } = this;
    if (!entity) return NEVER;
    return this.anyGrant(action, field, (grant) => {
      if (action !== 'update' || field) return isAvailable(entity, action, field);
      const open = this.writableThrough(grant).map((name) => isAvailable(entity, action, name));
      return anyOf([...new Map(open.map((node) => [JSON.stringify(node), node])).values()]);
    });
  }

  private writableThrough(grant: Grant): string[] {
    const writable = this.entity?.fields.filter(isWritable).map(({ name }) => name) ?? [];
    return writable.filter((name) => this.permissions.covers(grant, 'update', name));
  }

  /** Whether `field` may be given the value of the variable `value`: one grant must hold before and after. */
  mayChange(field: string, value: string): Node {
    const beforeAndAfter = (where: Node) =>
      where === ALWAYS
        ? [where]
        : [
            where,
            rewrite(where, (node) =>
              ownFieldIn(node) === field ? variable(value, node.type) : node,
            ),
          ];
    return findNamed(this.entity?.fields ?? [], field)
      ? this.anyGrant('update', field, () => ALWAYS, beforeAndAfter)
      : NEVER;
  }
}
