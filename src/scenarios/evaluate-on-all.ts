import type { Node } from '../core/expression/tree.ts';
import type { Entity } from '../core/model/entity.ts';
import { hasStates } from '../core/model/lifecycle.ts';
import { type App, contextOf } from '../engine/context.ts';
import { planned } from '../engine/query.ts';
import { filtered } from '../engine/read/filter.ts';

export interface EvaluatedRecord {
  id: string;
  state: string | null;
  /** One for each condition. */
  truths: boolean[];
}

export const flag = (condition: string) => `CASE WHEN ${condition} THEN 1 ELSE 0 END`;

/**
 * Tests conditions on every record of an entity, oldest first, with all data in view.
 * The query is kept under `key`, so one key must always come with the same conditions.
 */
export async function evaluateOnAll(
  app: App,
  entity: Entity,
  key: string,
  conditions: Node[],
): Promise<EvaluatedRecord[]> {
  const context = contextOf(app, 'system');
  const { query, sql } = planned(context, `conditions ${entity.name} ${key}`, (query) => {
    const { row, from, where } = filtered(query, entity, {});
    const all = query.compiler.unrestricted();
    const columns = [
      `${row.alias}.id`,
      hasStates(entity) ? `${row.alias}.state` : 'NULL',
      ...conditions.map((node) => flag(all.condition(node, { record: row }))),
    ];
    return { query, sql: `SELECT ${columns.join(', ')} FROM ${from} WHERE ${where} ORDER BY 1` };
  });
  return (await query.run(context, sql)).map(([id, state, ...cells]) => ({
    id: id as string,
    state: state as string | null,
    truths: cells.map((cell) => Number(cell) === 1),
  }));
}
