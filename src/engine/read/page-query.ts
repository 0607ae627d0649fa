import { WITHIN_COLUMN } from '../../core/access/organisations.ts';
import type { Owner } from '../../core/access/ownership.ts';
import { equals, includes, USER, variable } from '../../core/expression/build.ts';
import type { Node } from '../../core/expression/tree.ts';
import { listOf, recordType, TEXT } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Facts } from '../../store/sql/compiler.ts';
import { elementsOf } from '../../store/sql/lists.ts';
import { and, not, TRUE } from '../../store/sql/logic.ts';
import { rowsOf } from '../../store/sql/members.ts';
import type { TableRow } from '../../store/sql/term.ts';
import type { Query } from '../query.ts';
import { factsOf, type Range } from './ranges.ts';
import { orderBy, type SortKey } from './sort.ts';

export interface PageSource {
  row: TableRow;
  from: string;
  where: string;
  keys: SortKey[];
  /** How many records to give. */
  most: number;
  /** `where` for the records of which this is known. */
  whereGiven?(facts: Facts): string;
}

/** A table of the ids that a range's owner field may hold, and the column that has them. */
function ownersOf({ compiler, statement }: Query, entity: Entity, owner: Owner) {
  const { field, path, among, endsInList } = owner;
  const to =
    field === WITHIN_COLUMN ? entity.within?.organisation : findNamed(entity.fields, field)?.to;
  const type = recordType(to ?? entity.name);
  const all = compiler.unrestricted().scanning();
  if (path.length === 0 && !among)
    return { tables: [], conditions: [], id: statement.scalar(all.term(USER, {})).sql };
  const { from, item } = rowsOf(all, type);
  const end = path.reduce<Node>((target, hop) => ({ ...hop, target }), variable('owner', type));
  const test = among ? includes(among, end) : endsInList ? includes(end, USER) : equals(end, USER);
  const leadsToUser = all.condition(test, { owner: item });
  return { tables: [from], conditions: [leadsToUser], id: `${item.alias}.id` };
}

/** The limit is written out, since with a parameter both databases would plan the statement anew each time. */
export const orderAndLimit = (keys: SortKey[], most: number) =>
  `ORDER BY ${orderBy(keys)} LIMIT ${most}`;

const isIndirect = ({ owner }: Range) => Boolean(owner?.path.length || owner?.among);

/**
 * Whether the page must be merged from several index ranges. A database plans a single range well
 * by itself.
 */
export function needsGathering(ranges: Range[]): boolean {
  const isOneSeek = (range: Range) => !isIndirect(range) && (range.states?.length ?? 1) === 1;
  const isUnbounded = ranges.some(({ owner, states }) => !owner && !states);
  return !isUnbounded && (ranges.length > 1 || !ranges.every(isOneSeek));
}

function whereIn(
  { compiler }: Query,
  entity: Entity,
  source: Omit<PageSource, 'keys' | 'most'>,
  range: Range,
): string {
  const { row, where, whereGiven } = source;
  return (
    (isIndirect(range) && whereGiven?.(factsOf(compiler.model, entity, range, row.alias))) || where
  );
}

/** Counts range by range where a database would not find the ranges by itself. */
export function countQuery(
  query: Query,
  entity: Entity,
  source: Omit<PageSource, 'keys' | 'most'>,
  ranges: Range[],
): string {
  const { row, from, where } = source;
  const count = (condition: string) => `SELECT count(*) FROM ${from} WHERE ${condition}`;
  if (!ranges.some(isIndirect) || ranges.some(({ owner }) => !owner)) return count(where);
  const { statement } = query;
  const isIn = ({ owner, states }: Range) => {
    const { tables, conditions, id } = ownersOf(query, entity, owner as Owner);
    const column = `${row.alias}."${owner?.field}"`;
    const owners = `SELECT ${id} FROM ${tables} WHERE ${and(...conditions)}`;
    return and(
      tables.length > 0 ? statement.dialect.among(column, owners) : `${column} = ${id}`,
      states
        ? `${row.alias}.state IN (${states.map((it) => statement.parameter(it, TEXT))})`
        : TRUE,
    );
  };
  // A record counts in the first range that has it. The indirect ones are the largest, and are spared that test.
  const inOrder = ranges.toSorted((a, b) => Number(isIndirect(b)) - Number(isIndirect(a)));
  const tests = inOrder.map(isIn);
  // `IS TRUE` keeps a database from preferring an index that the rest of the condition suggests.
  const counts = inOrder.map((range, at) =>
    count(
      and(
        tests[at] as string,
        `(${whereIn(query, entity, source, range)}) IS TRUE`,
        ...tests.slice(0, at).map(not),
      ),
    ),
  );
  return statement.dialect.plannedOnce(`SELECT ${counts.map((sql) => `(${sql})`).join(' + ')}`);
}

/** Selects the ids of one page. */
export function pageQuery(
  query: Query,
  entity: Entity,
  source: PageSource,
  ranges: Range[],
): string {
  const { row, from, where, keys, most } = source;
  const { statement } = query;
  const limit = orderAndLimit(keys, most);
  const page = (selected: string, condition: string) =>
    `SELECT ${selected} FROM ${from} WHERE ${condition} ${limit}`;
  if (!needsGathering(ranges)) return page(`${row.alias}.id`, where);

  // Each range hands on its sort keys, the id last, so that merging them reads no record.
  const columns = keys.map((_, index) => `k${index}`);
  const named = (cells: string[]) => cells.map((sql, index) => `${sql} AS k${index}`).join(', ');
  const ownKeys = named(keys.map(({ value }) => value.sql));
  const gathered = ranges.map((range) => {
    const { owner, states } = range;
    const owners = owner && ownersOf(query, entity, owner);
    const stays =
      states &&
      elementsOf(
        statement,
        statement.parameter(JSON.stringify(states), listOf(TEXT)),
        listOf(TEXT),
      );
    const seek = [
      ...(owners ? [`${row.alias}."${owner.field}" = ${owners.id}`] : []),
      ...(stays ? [`${row.alias}.state = ${statement.scalar(stays.item).sql}`] : []),
    ];
    const tables = [...(owners?.tables ?? []), ...(stays ? [stays.from] : [])];
    const found = statement.dialect.forEach(
      page(ownKeys, and(...seek, whereIn(query, entity, source, range))),
      columns,
      statement.alias(),
    );
    const joined = [...tables, found.from].join(' CROSS JOIN ');
    return `SELECT ${named(found.cells)} FROM ${joined} WHERE ${and(...(owners?.conditions ?? []))}`;
  });
  const merged = keys.map((key, index) => ({ ...key, value: { ...key.value, sql: `k${index}` } }));
  return `SELECT ${columns.at(-1)} FROM (${gathered.join(' UNION ')}) ${statement.alias()} ${orderAndLimit(merged, most)}`;
}
