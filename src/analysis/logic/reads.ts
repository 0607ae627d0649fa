import { descendants, type Node, type Type } from '../../core/expression/tree.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { ownFieldIn } from './nodes.ts';
import { fieldOf } from './schema.ts';

export interface FieldRead {
  owner: Extract<Type, { kind: 'record' | 'line' }>;
  field: Field;
  /** Whether it is written as `record.field` in the expression itself. */
  isOwn: boolean;
}

export function fieldsNamedIn(entities: Entity[], root: Node): FieldRead[] {
  return [...descendants(root)].flatMap((node) => {
    if (node.kind !== 'member') return [];
    const owner = node.target.type;
    if (owner.kind !== 'record' && owner.kind !== 'line') return [];
    const field = fieldOf(entities, owner, node.name);
    return field ? [{ owner, field, isOwn: ownFieldIn(node) !== undefined }] : [];
  });
}

/** Those that it names, and the inputs of the computed ones among them. */
export function fieldsReadBy(entities: Entity[], root: Node): FieldRead[] {
  const reads = fieldsNamedIn(entities, root);
  const followed = new Set<Field>();
  for (const { field } of reads) {
    if (!field.compute || followed.has(field)) continue;
    followed.add(field);
    const inputs = fieldsNamedIn(entities, field.compute.root);
    reads.push(...inputs.map((input) => ({ ...input, isOwn: false })));
  }
  return reads;
}
