import { permissionsOf } from '../../core/access/permissions.ts';
import type {
  Home,
  HomeSection,
  RecordSummary,
  RecordView,
  SearchResults,
} from '../../core/api/records.ts';
import { isSingleReference } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import { compareText, fold, searchWords } from '../../core/values/text.ts';
import type { Context } from '../context.ts';
import { latestHistory } from './history.ts';
import { listRecords } from './list.ts';

// Reads across all entities, each made of ordinary lists.

const SECTION_SIZE = 8;
const ACTIVITY_SIZE = 12;
const RESULTS = 20;
const LATEST_SUMMARIES = { sort: '-updatedAt', only: ['id', 'number', 'state', 'updatedAt'] };

function listedEntities({ app, actor }: Context): Entity[] {
  const permissions = permissionsOf(app.model, actor);
  return app.model.entities.filter((entity) => permissions.lists(entity.name));
}

function summaryOf(entity: Entity, view: RecordView): RecordSummary {
  const [number = null, state = null] = [view.number, view.state] as (string | undefined)[];
  return { entity: entity.name, id: view.id, title: view._title, number, state };
}

/** Those found by their title or number come first, then the latest. */
export async function searchEverywhere(context: Context, q: string): Promise<SearchResults> {
  const words = searchWords(q);
  const found: { summary: RecordSummary; rank: string }[] = [];
  for (const entity of words.length > 0 ? listedEntities(context) : []) {
    for (const view of (
      await listRecords(context, entity, { q, ...LATEST_SUMMARIES, limit: RESULTS })
    ).items) {
      const heading = fold(`${view._title} ${view.number ?? ''}`);
      found.push({
        summary: summaryOf(entity, view),
        rank: `${Number(words.every((word) => heading.includes(word)))} ${view.updatedAt ?? ''}`,
      });
    }
  }
  return {
    items: found
      .sort((a, b) => compareText(b.rank, a.rank))
      .slice(0, RESULTS)
      .map(({ summary }) => summary),
  };
}

/** What this person can move on, and what is theirs and still open. */
function conditionsFor(
  { app, actor }: Context,
  entity: Entity,
): { waiting?: string; mine?: string } {
  const open =
    entity.lifecycle?.states.filter((state) => !state.final).map((state) => state.name) ?? [];
  if (open.length === 0) return {};
  const permissions = permissionsOf(app.model, actor);
  const isOpen = `record.state in ${JSON.stringify(open)}`;
  const finals =
    entity.lifecycle?.states.filter((state) => state.final).map((state) => state.name) ?? [];
  // A way out that is open from everywhere, such as cancelling, does not mean that a record waits.
  const moves = entity.lifecycle?.transitions.filter(({ name, from, to }) => {
    const isEscape =
      from.length > 1 &&
      from.length >= open.length - 1 &&
      to?.every(({ state }) => finals.includes(state));
    return to && !isEscape && permissions.has(entity.name, name);
  });
  const owners = entity.fields.filter(
    (field) =>
      isSingleReference(field) && field.to === 'User' && field.default?.root.kind === 'variable',
  );
  const isMine = ['createdBy', ...owners.map((field) => field.name)]
    .map((name) => `record.${name} == user`)
    .join(' || ');
  const canMove = moves?.map(({ name }) => `can('${name}')`).join(' || ');
  return {
    waiting: canMove ? `${isOpen} && (${canMove})` : undefined,
    mine: `${isOpen} && (${isMine})`,
  };
}

export async function readHome(context: Context): Promise<Home> {
  const home: Home = { waiting: [], mine: [], activity: [] };
  async function add(
    sections: HomeSection[],
    entity: Entity,
    where: string | undefined,
    sort: string,
  ) {
    const list =
      where && (await listRecords(context, entity, { where, sort, limit: SECTION_SIZE }));
    if (list && list.items.length > 0)
      sections.push({ entity: entity.name, where, items: list.items, more: list.next !== null });
  }
  const recent: { entity: Entity; view: RecordView }[] = [];
  for (const entity of listedEntities(context)) {
    const { waiting, mine } = conditionsFor(context, entity);
    await add(home.waiting, entity, waiting, 'createdAt');
    await add(home.mine, entity, mine, '-createdAt');
    const { items } = await listRecords(context, entity, {
      ...LATEST_SUMMARIES,
      limit: ACTIVITY_SIZE,
    });
    recent.push(...items.filter((view) => view.updatedAt).map((view) => ({ entity, view })));
  }
  recent.sort((a, b) => compareText(String(b.view.updatedAt), String(a.view.updatedAt)));
  for (const { entity, view } of recent.slice(0, ACTIVITY_SIZE)) {
    const latest = await latestHistory(context, entity, view);
    if (latest)
      home.activity.push({
        ...summaryOf(entity, view),
        at: latest.at,
        by: latest.by,
        action: latest.action,
      });
  }
  home.activity.sort((a, b) => compareText(b.at ?? '', a.at ?? ''));
  return home;
}
