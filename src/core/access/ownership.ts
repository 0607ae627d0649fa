import { isVariable, type Node } from '../expression/tree.ts';
import type { Entity } from '../model/entity.ts';
import { findNamed } from '../model/model.ts';

/** A stored reference of the record, and the way from what it refers to on to the user. */
export interface Owner {
  field: string;
  path: Extract<Node, { kind: 'member' }>[];
}

/** Recognises a comparison such as `record.claimant.manager == user`. */
export function ownerIn(node: Node, entity: Entity): Owner | undefined {
  if (node.kind !== 'compare' || node.operator !== '==') return undefined;
  const path: Owner['path'] = [];
  let side = isVariable(node.left, 'user')
    ? node.right
    : isVariable(node.right, 'user')
      ? node.left
      : undefined;
  for (; side?.kind === 'member'; side = side.target) path.unshift(side);
  const field = findNamed(entity.fields, path.shift()?.name ?? '');
  return side && isVariable(side, 'record') && field && !field.virtual
    ? { field: field.name, path }
    : undefined;
}

/** Whether a condition holds only for records that lead to the user through an owner. */
export function needsOwner(node: Node | undefined, entity: Entity): boolean {
  if (node?.kind === 'and') return needsOwner(node.left, entity) || needsOwner(node.right, entity);
  if (node?.kind === 'or') return needsOwner(node.left, entity) && needsOwner(node.right, entity);
  return node !== undefined && ownerIn(node, entity) !== undefined;
}
