import { descendants, type Node } from '../core/expression/tree.ts';
import { memoize } from '../core/memo.ts';
import { asList, type Value, type Values } from '../core/values/value.ts';

// Rows that a specification writes out have no form in SQL. If they need data that is not at hand,
// they are put together here, from the values of their lists and cells.

export const buildsRows = memoize((root: Node) =>
  [...descendants(root)].some(({ kind }) => kind === 'row'),
);

type ResolvePart = (node: Node, variables?: Values) => Promise<Value>;

export async function resolveRows(node: Node, resolve: ResolvePart): Promise<Value> {
  if (node.kind === 'row') {
    const row: Values = {};
    for (const { name, value } of node.members) row[name] = await resolve(value);
    return row;
  }
  if (node.kind === 'append')
    return [...asList(await resolve(node.left)), ...asList(await resolve(node.right))];
  const rows: Value[] = [];
  if (node.kind === 'list') for (const item of node.items) rows.push(await resolve(item));
  if (node.kind === 'iterate')
    for (const item of asList(await resolve(node.list)))
      rows.push(await resolve(node.body, { [node.variable]: item }));
  return rows;
}
