import { listOf } from '../../core/expression/types.ts';
import { toList } from './lists.ts';
import { and } from './logic.ts';
import type { Statement } from './statement.ts';
import { type List, scalar, type Term } from './term.ts';

// `record.closure(g, g.parent)` as a recursive query. Its UNION drops the records that it has met
// before, which ends it in a circle too. The first step is taken from the start as a term, and no
// later one leaves the start's row, since a record that is being written may differ from its row.

/** `follow` gives the field that leads on from a record. */
export function closure(statement: Statement, start: Term, follow: (record: Term) => Term): List {
  const { type } = start;
  const id = (term: Term) => statement.dialect.byCodePoint(statement.scalar(term).sql);
  const [origin, first] = [id(start), follow(start)];

  /** Selects the ids in a field, and the `other` columns. */
  function select(field: Term, other: string[] = [], tables: string[] = [], where: string[] = []) {
    const list = field.type.kind === 'list' ? toList(statement, field) : undefined;
    const from = [...tables, ...(list ? [list.from] : [])].join(', ');
    const columns = [id(list?.item ?? field), ...other].join(', ');
    return `SELECT ${columns} ${from && `FROM ${from}`} WHERE ${and(...where, ...(list?.where ?? []))}`;
  }
  const onFrom = (table: string, other: string[], condition: string) =>
    select(follow(scalar(type, `${table}.v`)), other, [table], [condition]);

  const reached = statement.alias();
  const isOther = `${reached}.v <> ${origin}`;
  let tables = `${reached}(v) AS (${select(first)} UNION ${onFrom(reached, [], isOther)})`;
  let others = `SELECT 1, 0, v FROM ${reached} WHERE ${isOther}`;
  if (first.type.kind !== 'list') {
    // A chain comes nearest first. Once its length is known, a second walk can count down its steps.
    const chain = statement.alias();
    const length = `(SELECT count(*) FROM ${reached} WHERE ${isOther})`;
    const further = onFrom(chain, [`${chain}.rest - 1`], `${chain}.rest > 1`);
    tables += `, ${chain}(v, rest) AS (${select(first, [length])} UNION ALL ${further})`;
    others = `SELECT 1, -rest, v FROM ${chain} WHERE rest > 0`;
  }

  const alias = statement.alias();
  const itself = `SELECT 0 AS part, 0 AS place, ${origin} AS v WHERE ${origin} IS NOT NULL`;
  const stored = scalar(type, `${alias}.v`);
  const mayBeAtHand = start.kind === 'known' || start.kind === 'pick';
  return {
    kind: 'list',
    type: listOf(type),
    from: `(WITH RECURSIVE ${tables} ${itself} UNION ALL ${others}) ${alias}`,
    where: [],
    order: [`${alias}.part`, `${alias}.place`, `${alias}.v`],
    item: mayBeAtHand
      ? { kind: 'pick', type, index: `${alias}.part`, options: [start, stored] }
      : stored,
  };
}
