import { spendOnText } from '../../core/budget.ts';
import { LONGEST_BUILT_TEXT, limitCode } from '../../core/expression/limit-codes.ts';
import type { Aggregate, Type } from '../../core/expression/tree.ts';
import { INTEGER, itemType, listOf, TEXT } from '../../core/expression/types.ts';
import { asList, isValues } from '../../core/values/value.ts';
import { and, TRUE } from './logic.ts';
import type { Statement } from './statement.ts';
import { known, type List, scalar, type Term } from './term.ts';

/** The type of a whole number that both databases hold as it is. */
const POSITION: Type = { kind: 'duration' };

/** A value in memory may be a record or a row that is not stored, and so cannot be found by its id. */
const isAtHand = (term: Term) => term.kind === 'known';

const holdsKnown = (term: Term): boolean =>
  term.kind === 'pick' ? term.options.some(holdsKnown) : isAtHand(term);

/** The items of a JSON array. */
export function elementsOf(statement: Statement, json: string, type: Type): List {
  const alias = statement.alias();
  const item = scalar(itemType(type), statement.dialect.typed(`${alias}.value`, itemType(type)));
  return {
    kind: 'list',
    type,
    from: statement.dialect.elements(json, alias),
    where: [statement.dialect.deadlineCheck(`${alias}.key`)],
    order: [`${alias}.key`],
    item,
  };
}

export function listOfTerms(statement: Statement, options: Term[], type: Type): List {
  const positions = listOf(POSITION);
  const list = elementsOf(
    statement,
    statement.parameter(JSON.stringify([...options.keys()]), positions),
    positions,
  );
  return {
    ...list,
    type,
    item: { kind: 'pick', type: itemType(type), index: statement.scalar(list.item).sql, options },
  };
}

export function toList(statement: Statement, term: Term): List {
  if (term.kind === 'list') return term;
  if (term.kind === 'pick') {
    const parts = term.options.map((option, index) =>
      filtered(toList(statement, option), `${term.index} = ${index}`),
    );
    return parts.length > 0
      ? concatenation(statement, parts, term.type)
      : listOfTerms(statement, [], term.type);
  }
  const item = itemType(term.type);
  const values = term.kind === 'known' ? asList(term.value) : [];
  if (values.some(isValues) || item.kind === 'object') {
    return listOfTerms(
      statement,
      values.map((value) => known(item, value)),
      term.type,
    );
  }
  return elementsOf(statement, statement.scalar(term).sql, term.type);
}

export function filtered(list: List, condition: string): List {
  spendOnText(condition.length);
  return { ...list, where: [...list.where, condition] };
}

export function exists(list: List): string {
  return `EXISTS (SELECT 1 FROM ${list.from} WHERE ${and(...list.where)})`;
}

/**
 * A list as a table with the column `v`. Going through one keeps an aggregate of outer columns from
 * being taken for the outer query's.
 */
export function tabulate(
  statement: Statement,
  list: List,
  value: string,
): { from: string; order: string } {
  const keys = list.order.map((key, index) => `${key} AS k${index}`);
  const select = `SELECT ${[`${value} AS v`, ...keys].join(', ')} FROM ${list.from} WHERE ${and(...list.where)}`;
  spendOnText(select.length);
  return {
    from: `(${select}) ${statement.alias()}`,
    order: keys.map((_, index) => `k${index} NULLS LAST`).join(', '),
  };
}

export function concatenation(statement: Statement, parts: List[], type: Type): List {
  const selects = parts.map((part, index) => {
    const item = part.item.type.kind === 'null' ? known(itemType(type), null) : part.item;
    const { from, order } = tabulate(statement, part, statement.exact(item));
    return `SELECT ${index} AS part, row_number() OVER (ORDER BY ${order}) AS place, v FROM ${from}`;
  });
  const alias = statement.alias();
  const [from, order] = [
    `(${selects.join(' UNION ALL ')}) ${alias}`,
    [`${alias}.part`, `${alias}.place`],
  ];
  const where = [statement.dialect.deadlineCheck(`${alias}.place`)];
  return { kind: 'list', type, from, where, order, item: scalar(itemType(type), `${alias}.v`) };
}

export function distinct(statement: Statement, list: List): List {
  const [alias, type] = [statement.alias(), itemType(list.type)];
  const item = statement.scalar({ ...list.item, type });
  const { from } = tabulate(
    statement,
    { ...list, order: [statement.sortKey(item), ...list.order] },
    item.sql,
  );
  const order = `ORDER BY ${list.order.map((_, index) => `k${index + 1} NULLS LAST`).join(', ')}`;
  const columns = `v, row_number() OVER (${order}) AS place, row_number() OVER (PARTITION BY k0 ${order}) AS nth`;
  return {
    ...list,
    from: `(SELECT ${columns} FROM ${from}) ${alias}`,
    where: [`${alias}.nth = 1`, statement.dialect.deadlineCheck(`${alias}.place`)],
    order: [`${alias}.place`],
    item: scalar(type, `${alias}.v`, item.scale),
  };
}

/** The same list, read from a JSON array. It is empty unless `guard` holds. */
function throughJson(statement: Statement, list: List, guard: string): List {
  const { dialect } = statement;
  const elements = (value: string, type: Type) => {
    const { from, order } = tabulate(statement, list, dialect.cell(value, type));
    const json = `(CASE WHEN ${guard} THEN (SELECT ${dialect.jsonList('v', order)} FROM ${from}) END)`;
    return elementsOf(statement, json, listOf(type));
  };
  const { item } = list;
  if (item.kind !== 'pick' || !item.options.every(isAtHand))
    return elements(statement.exact(item), itemType(list.type));
  const indexes = elements(item.index, POSITION);
  return { ...indexes, item: { ...item, index: statement.scalar(indexes.item).sql } };
}

/** With `isRisky`, an inner list can be refused, so it is only worked out for the items of `lists`. */
export function flattened(statement: Statement, lists: List, isRisky: boolean): List {
  const type = itemType(lists.type);
  const given = { ...toList(statement, lists.item), type };
  // In SQLite, a subquery cannot read the tables before it. A function of JSON can.
  const needsJson = isRisky || given.from.includes('(');
  const inner = needsJson
    ? throughJson(statement, given, isRisky ? and(...lists.where) : TRUE)
    : given;
  return {
    ...inner,
    type,
    from: `${lists.from}, ${inner.from}`,
    where: [...lists.where, ...inner.where],
    order: [...lists.order, ...inner.order],
  };
}

export function first(statement: Statement, list: List): Term {
  const firstOf = (value: string) => {
    const { from, order } = tabulate(statement, list, value);
    return `(SELECT v FROM ${from} ORDER BY ${order} LIMIT 1)`;
  };
  if (list.item.kind === 'pick' && holdsKnown(list.item)) {
    // An option may read the list's tables, which are out of scope here.
    const options = list.item.options.map((item) =>
      isAtHand(item) ? item : first(statement, { ...list, item }),
    );
    return { ...list.item, index: firstOf(list.item.index), options };
  }
  const { sql, scale, type } = statement.scalar(list.item);
  return scalar(type, firstOf(sql), scale);
}

export function aggregate(
  statement: Statement,
  operation: Aggregate,
  list: List,
  type: Type,
): Term {
  const { dialect } = statement;
  if (operation === 'first') return first(statement, list);
  if (operation === 'size') {
    const count = `(SELECT count(*) FROM ${list.from} WHERE ${and(...list.where)})`;
    return scalar(type, dialect.typed(count, INTEGER), dialect.scalesDecimals ? 0 : undefined);
  }
  const item = statement.scalar(list.item);
  if (operation === 'sum') {
    const sum =
      type.kind === 'duration'
        ? dialect.typed('coalesce(sum(v), 0)', type)
        : dialect.sum('v', item.scale);
    return scalar(type, `(SELECT ${sum} FROM ${tabulate(statement, list, item.sql).from})`);
  }
  const { from } = tabulate(statement, { ...list, order: [statement.sortKey(item)] }, item.sql);
  const direction = operation === 'min' ? 'ASC' : 'DESC';
  return scalar(
    type,
    `(SELECT v FROM ${from} ORDER BY k0 ${direction} NULLS LAST LIMIT 1)`,
    item.scale,
  );
}

export function join(statement: Statement, list: List, separator: Term): Term {
  const { from, order } = tabulate(statement, list, statement.exact(list.item));
  const between = `coalesce(${statement.exact(separator)}, '')`;
  const bytes = `(SELECT coalesce(sum(octet_length(v) + octet_length(${between})), 0) FROM ${from})`;
  const fits = statement.atMost(bytes, LONGEST_BUILT_TEXT, limitCode('builtText'));
  const joined = `coalesce((SELECT string_agg(v, ${between} ORDER BY ${order}) FROM ${from}), '')`;
  // Joining to nothing normalizes the result.
  return scalar(TEXT, `(CASE WHEN ${fits} THEN nf_concat(${joined}, '') END)`);
}
