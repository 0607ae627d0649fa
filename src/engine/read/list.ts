import type { RecordList } from '../../core/api/records.ts';
import type { Entity } from '../../core/model/entity.ts';
import { LARGEST_PAGE } from '../../store/row-collector.ts';
import type { Facts } from '../../store/sql/compiler.ts';
import { and, TRUE } from '../../store/sql/logic.ts';
import { ParentValues } from '../../store/sql/parent-values.ts';
import { Selection } from '../../store/sql/selection.ts';
import type { Context } from '../context.ts';
import { planned, Query } from '../query.ts';
import { afterCursor, type Cursor, cursorBindings, readCursor, writeCursor } from './cursor.ts';
import { type Filter, filtered, requireReadGrant } from './filter.ts';
import { countQuery, needsGathering, orderAndLimit, pageQuery } from './page-query.ts';
import { type PageRequest, pageOf, pageSize } from './paging.ts';
import { Presenter } from './presenter.ts';
import { narrowedRanges, type Range, rangesOf } from './ranges.ts';
import { sortKeys, sortOrDefault } from './sort.ts';
import { selectView } from './view.ts';

export interface ListRequest extends Filter, PageRequest {
  sort?: string;
  count?: boolean;
  /** Leaves out all other fields, so that large values which are not wanted cannot end the page early. */
  only?: string[];
}

/** Titles are fetched after the page and add to its size, so a page ends early once it needs this many. */
const MOST_MENTIONS = 10_000;

/** Each number needs a statement of its own, so large pages are rounded up. One more row shows that there is a next page. */
const rowsToFetch = (size: number) => (size <= 20 ? size : Math.ceil(size / 50) * 50) + 1;

function plan(
  query: Query,
  entity: Entity,
  request: ListRequest,
  cursor: Cursor | undefined,
  most: number,
) {
  const { compiler, statement } = query;
  const found = filtered(query, entity, request);
  const { row, from, where, asked, whereGiven } = found;
  const sort = sortOrDefault(compiler, row, request.sort);
  const parents = new ParentValues(statement, row);
  const keys = sortKeys(compiler, entity, row, sort);
  // Sorting needs the parents of all that match, and the fields only those of the page.
  parents.areFor(from, where);
  const selection = new Selection(compiler);
  const makeView = selectView(query, selection, entity, row, request.only);
  const keyGetters = keys.map((key) => selection.value(key.value));
  const later = cursor ? afterCursor(statement, keys, cursor) : TRUE;
  const remaining = and(where, later);
  function rangesBy(order: string): Range[] {
    if (request.q?.trim()) return [];
    const everywhere = rangesOf(compiler.model, query.permissions, entity, asked, order);
    return query.viewer.within ? narrowedRanges(entity, everywhere) : everywhere;
  }
  const ranges = rangesBy(sort);
  // Unless an index gives the order, the page is found first, so that only its records are put together.
  const isInIndexOrder =
    !request.q && !needsGathering(ranges) && /^-?(createdAt|updatedAt)?$/.test(sort);
  let onPage = remaining;
  if (!isInIndexOrder || parents.isWaiting) {
    const remainingGiven = whereGiven && ((facts: Facts) => and(whereGiven(facts), later));
    const ids = pageQuery(
      query,
      entity,
      { row, from, where: remaining, whereGiven: remainingGiven, keys, most },
      ranges,
    );
    onPage = statement.dialect.among(
      `${row.alias}.id`,
      parents.isWaiting ? parents.once(ids) : ids,
    );
    parents.areFor(from, onPage);
  }
  const pageSql = parents.before(
    `SELECT ${selection.sql} FROM ${from} WHERE ${onPage} ${orderAndLimit(keys, most)}`,
  );
  return {
    query,
    keys,
    makeView,
    cursorOf: (cells: unknown[]) =>
      writeCursor(
        keys,
        keyGetters.map((get) => get(cells)),
      ),
    pageSql: needsGathering(ranges) ? statement.dialect.plannedOnce(pageSql) : pageSql,
    countSql: request.count ? countQuery(query, entity, found, rangesBy('createdAt')) : '',
  };
}

export async function listRecords(
  context: Context,
  entity: Entity,
  request: ListRequest = {},
): Promise<RecordList> {
  requireReadGrant(context, entity);
  const size = pageSize(context, request);
  const cursor = request.after ? readCursor(request.after) : undefined;
  const most = rowsToFetch(size);
  const key = JSON.stringify([
    'list',
    entity.name,
    request.where,
    request.sort,
    request.only,
    request.count,
    most,
    cursor?.map((text) => text === null),
  ]);
  const make = (query: Query) => plan(query, entity, request, cursor, most);
  // Searches seldom repeat, and would push out the plans that do.
  const { query, keys, makeView, cursorOf, pageSql, countSql } =
    request.q || request.records ? make(new Query(context)) : planned(context, key, make);
  const { rows, isCut } = await query.runUpTo(
    LARGEST_PAGE,
    context,
    pageSql,
    cursor && cursorBindings(keys, cursor),
  );
  const presenter = new Presenter(context);
  const items: RecordList['items'] = [];
  for (const cells of rows) {
    if (items.length === size || presenter.mentions > MOST_MENTIONS) break;
    items.push(makeView(cells, presenter));
  }
  const list = { items, next: pageOf(rows, items.length, cursorOf, isCut).next };
  await presenter.finish();
  return request.count
    ? { ...list, count: Number((await query.run(context, countSql))[0]?.[0]) }
    : list;
}

/** The records of a list, page after page. */
export async function* eachRecord(context: Context, entity: Entity, request: ListRequest) {
  const limit = context.app.model.limits.MAX_PAGE_SIZE;
  for (let after: string | null | undefined; after !== null; ) {
    const page = await listRecords(context, entity, { ...request, limit, after });
    yield* page.items;
    after = page.next;
  }
}
