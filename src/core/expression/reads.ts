import type { Entity, Field } from '../model/entity.ts';
import { findNamed, getNamed } from '../model/model.ts';
import { childrenOf, type Expression, type Node } from './tree.ts';

/** One step from a record to others, through a field or through a field of its lines. */
export interface Hop {
  entity: Entity;
  fields: Field[];
}

/** How `record` reaches something; null if through an entity list, `user` or `input`. */
export type Path = Hop[] | null;

export interface Read {
  /** `Claim.total` or `Claim.lines.amount`. `Claim.id` stands for which claims there are. */
  key: string;
  path: Path;
}

/** Every stored value that these expressions depend on, through virtual fields too. */
export function readsOf(
  expressions: (Expression | undefined)[],
  entities: readonly Entity[],
): Read[] {
  const reads: Read[] = [];

  /** Gives the paths to the records that `node` may yield. */
  function visit(node: Node, variables: Map<string, Path[]>): Path[] {
    if (node.kind === 'variable') return variables.get(node.name) ?? [null];
    if (node.kind === 'entity') {
      reads.push({ key: `${node.name}.id`, path: null });
      return [null];
    }
    if (node.kind === 'iterate') {
      const items = visit(node.list, variables);
      const mapped = visit(node.body, new Map(variables).set(node.variable, items));
      return node.operation === 'map' ? mapped : items;
    }
    const paths = childrenOf(node).flatMap((child) => visit(child, variables));
    if (node.kind === 'member') return follow(node, paths);
    return ['record', 'line', 'list'].includes(node.type.kind) ? paths : [];
  }

  function follow(
    { target: { type: owner }, name }: Extract<Node, { kind: 'member' }>,
    paths: Path[],
  ): Path[] {
    if (owner.kind !== 'record' && owner.kind !== 'line') return paths;
    const entity = getNamed(entities, owner.entity);
    const lines = owner.kind === 'line' ? [getNamed(entity.fields, owner.field)] : [];
    const field = findNamed(lines[0]?.fields ?? entity.fields, name);
    if (!field) return [];
    if (field.virtual && field.compute) return visit(field.compute.root, startingAt(paths));
    const fields = [...lines, field];
    const key = [entity, ...fields].map((part) => part.name).join('.');
    reads.push(...paths.map((path) => ({ key, path })));
    if (!field.to) return field.fields ? paths : [];
    const further = paths.map((path) => path && [...path, { entity, fields }]);
    if (field.from)
      reads.push(...further.map((path) => ({ key: `${field.to}.${field.from}`, path })));
    return further;
  }

  const startingAt = (paths: Path[]) =>
    new Map(['record', 'before', 'line'].map((name) => [name, paths]));
  for (const expression of expressions) if (expression) visit(expression.root, startingAt([[]]));
  return reads;
}
