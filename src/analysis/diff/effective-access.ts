import { isWritable } from '../../core/access/editable.ts';
import type { Permissions } from '../../core/access/permissions.ts';
import { literal } from '../../core/expression/literals.ts';
import type { Node } from '../../core/expression/tree.ts';
import { rewrite } from '../../core/expression/tree.ts';
import { itemType } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed, type Grant, type Model } from '../../core/model/model.ts';
import {
  type Audience,
  assignableRoles,
  CREATING,
  isAvailable,
  permissionsFor,
} from '../audience.ts';
import {
  ALWAYS,
  allOf,
  anyOf,
  conditionOf,
  includes,
  NEVER,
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
    this.permissions = permissionsFor(
      model,
      holder === 'several' ? assignableRoles(model) : holder,
    );
  }

  grants(action: string, field?: string): Grant[] {
    const { name = '' } = this.entity ?? {};
    return field
      ? this.permissions.covering(name, action, field)
      : this.permissions.grantsFor(name, action);
  }

  private isHeld(grant: Grant, action: string): Node {
    if (this.holder !== 'several') return ALWAYS;
    const gives = (audience: Audience) =>
      permissionsFor(this.model, audience).grantsFor(grant.entity, action).includes(grant);
    if (gives([])) return ALWAYS;
    const given = givenRoles(this.model, USER);
    const roles = assignableRoles(this.model).filter((role) => gives([role]));
    return anyOf(roles.map((role) => includes(given, literal(itemType(given.type), role))));
  }

  private shared(node: Node): Node {
    return node === ALWAYS || node === NEVER ? node : this.translate(node);
  }

  private anyGrant(action: string, field: string | undefined, more: (grant: Grant) => Node): Node {
    const holding = this.grants(action, field).map((grant) =>
      allOf([this.isHeld(grant, action), conditionOf(grant.where), more(grant)]),
    );
    const needsRead = action !== 'read' && !CREATING.includes(action);
    return allOf([this.shared(anyOf(holding)), needsRead ? this.may('read') : ALWAYS]);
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
    const after = ({ where }: Grant) =>
      where
        ? rewrite(where.root, (node) =>
            ownFieldIn(node) === field ? variable(value, node.type) : node,
          )
        : ALWAYS;
    return findNamed(this.entity?.fields ?? [], field)
      ? this.anyGrant('update', field, after)
      : NEVER;
  }
}
