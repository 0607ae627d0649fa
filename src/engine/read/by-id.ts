import { listOf, recordType, TEXT } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { elementsOf } from '../../store/sql/lists.ts';
import { and } from '../../store/sql/logic.ts';
import { rowsOf } from '../../store/sql/members.ts';
import type { Bindings } from '../../store/sql/statement.ts';
import type { TableRow } from '../../store/sql/term.ts';
import type { Context } from '../context.ts';
import { planned, type Query } from '../query.ts';

interface Found {
  row: TableRow;
  source: string;
}

/** Selects from the record that is bound as `id`, if it can be read. */
export function withId(query: Query, entity: Pick<Entity, 'name'>): Found {
  const { from, where, item } = rowsOf(query.compiler, recordType(entity.name));
  const isIt = `${item.alias}.id = ${query.statement.slot('id', item.type)}`;
  return { row: item, source: `FROM ${from} WHERE ${and(isIt, ...where)}` };
}

/** Selects from the readable records among the ids that are bound as `ids`. */
export function amongIds(query: Query, entity: string): Found {
  const { statement } = query;
  const { from, where, item } = rowsOf(query.compiler, recordType(entity));
  const ids = elementsOf(statement, statement.slot('ids', listOf(TEXT)), listOf(TEXT));
  const isListed = `${item.alias}.id IN (SELECT ${statement.scalar(ids.item).sql} FROM ${ids.from})`;
  // `IS TRUE` keeps a database from going through all that a grant's index has, in place of the ids.
  return { row: item, source: `FROM ${from} WHERE ${isListed} AND (${and(...where)}) IS TRUE` };
}

/** Runs a plan, kept as `key`, over the readable records among `ids`. A single id is found faster alone. */
export async function readByIds<Plan extends { columns: string }>(
  context: Context,
  key: string,
  entity: string,
  ids: string[],
  make: (query: Query, row: TableRow) => Plan,
): Promise<{ plan: Plan; rows: unknown[][] }> {
  const isSingle = ids.length === 1;
  const { query, sql, plan } = planned(context, `${key} ${isSingle} ${entity}`, (query) => {
    const { row, source } = isSingle ? withId(query, { name: entity }) : amongIds(query, entity);
    const plan = make(query, row);
    return { query, plan, sql: `SELECT ${plan.columns} ${source}` };
  });
  const bindings: Bindings = isSingle ? { id: ids[0] ?? null } : { ids: JSON.stringify(ids) };
  return { plan, rows: await query.run(context, sql, bindings) };
}
