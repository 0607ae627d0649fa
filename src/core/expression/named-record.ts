import { descendants, type Node } from './tree.ts';
import { recordType } from './types.ts';

// A request may name one record, as in `record.company == Company("ID")`. In the tree that is a
// variable whose name holds the id, and the record is read like any other: as the caller.

const NAME = /^[A-Z]\w*:(.*)$/s;

export const namedRecordSource = (entity: string, id: string) => `${entity}(${JSON.stringify(id)})`;

export function namedRecord(entity: string, id: string): Node {
  return { kind: 'variable', name: `${entity}:${id}`, type: recordType(entity) };
}

/** The id for each such variable in an expression. */
export function namedRecordsIn(root: Node): Record<string, string> {
  const found = [...descendants(root)].map(
    (node) => node.kind === 'variable' && NAME.exec(node.name),
  );
  return Object.fromEntries(found.flatMap((match) => (match ? [[match[0], match[1] ?? '']] : [])));
}
