import { spendOnText } from '../../core/budget.ts';
import { LONGEST_BUILT_TEXT, limitCode } from '../../core/expression/limit-codes.ts';
import type { Aggregate, Type } from '../../core/expression/tree.ts';
import { INTEGER, itemType, listOf, TEXT } from '../../core/expression/types.ts';
import { asList, isValues } from '../../core/values/value.ts';
import { and } from './logic.ts';
import type { Statement } from './statement.ts';
import { known, type List, scalar, type Term } from './term.ts';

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
  const positions = listOf({ kind: 'duration' });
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

export function first(statement: Statement, list: List): Term {
  const firstOf = (value: string) => {
    const { from, order } = tabulate(statement, list, value);
    return `(SELECT v FROM ${from} ORDER BY ${order} LIMIT 1)`;
  };
  if (list.item.kind === 'pick') return { ...list.item, index: firstOf(list.item.index) };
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
