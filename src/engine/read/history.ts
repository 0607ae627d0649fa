import type { HistoryItem, Paged, RecordView } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import { own } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { getRecord } from './get.ts';
import { type PageRequest, pageOf, pageSize } from './paging.ts';
import { Presenter, withoutUnreadable } from './presenter.ts';

interface Entry {
  version: number;
  at: string;
  person: string | null;
  action: string;
  changes: string;
}

/** What the reader of `view` may know of these entries. An update that shows them nothing is left out. */
async function present(
  context: Context,
  entity: Entity,
  view: RecordView,
  entries: Entry[],
): Promise<HistoryItem[]> {
  const presenter = new Presenter(context);
  const readable = entity.fields.filter((field) => Object.hasOwn(view, field.name));
  const drafts = entries.map(({ version, at, person, action, changes }) => {
    const stored: HistoryItem['changes'] = JSON.parse(changes);
    const stamp = action === 'create' ? 'created' : 'updated';
    const by =
      person && Object.hasOwn(view, `${stamp}By`) ? presenter.reference('User', person) : null;
    const shown = readable.flatMap((field) => {
      const change = own(stored, field.name);
      return change
        ? {
            field,
            from: presenter.value(change.from, field),
            to: presenter.value(change.to, field),
          }
        : [];
    });
    return {
      item: { at: Object.hasOwn(view, `${stamp}At`) ? at : null, by, action, version },
      shown,
    };
  });
  await presenter.finish();
  return drafts.flatMap(({ item, shown }) => {
    const changes = shown
      .map(
        ({ field, from, to }) =>
          [
            field.name,
            { from: withoutUnreadable(from, field), to: withoutUnreadable(to, field) },
          ] as const,
      )
      .filter(([, { from, to }]) => JSON.stringify(from ?? []) !== JSON.stringify(to ?? []));
    return item.action === 'update' && changes.length === 0
      ? []
      : { ...item, changes: Object.fromEntries(changes) };
  });
}

const ENTRIES = 'SELECT version, at, person, action, changes FROM nf_history WHERE record = $1';

export async function readHistory(
  context: Context,
  entity: Entity,
  id: string,
  request: PageRequest = {},
): Promise<Paged<HistoryItem>> {
  const view = await getRecord(context, entity, id);
  const size = pageSize(context, request);
  if (!/^\d{0,15}$/.test(request.after ?? ''))
    throw refusal('BAD_REQUEST', '`after` must be the `next` of a page.', 'after');
  const items: HistoryItem[] = [];
  for (
    let last: number | undefined = Number(request.after ?? 0);
    last !== undefined && items.length <= size;
  ) {
    const sql = `${ENTRIES} AND version > $2 ORDER BY version LIMIT $3`;
    const entries: Entry[] = await context.reader.rows<Entry>(sql, [id, last, size + 1]);
    items.push(...(await present(context, entity, view, entries)));
    last = entries[size]?.version;
  }
  return pageOf(items, size, (item) => String(item.version));
}

/** The latest thing that the reader may know to have happened to a record, among its last few. */
export async function latestHistory(
  context: Context,
  entity: Entity,
  view: RecordView,
): Promise<HistoryItem | undefined> {
  const entries = await context.reader.rows<Entry>(`${ENTRIES} ORDER BY version DESC LIMIT 5`, [
    view.id,
  ]);
  return (await present(context, entity, view, entries))[0];
}
