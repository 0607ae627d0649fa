import { type Actor, isOutsider, isVisitor, rolesOf } from '../../core/access/actor.ts';
import { type Permissions, permissionsOf } from '../../core/access/permissions.ts';
import { byKind } from '../../core/kinds.ts';
import { logoAddress } from '../../core/model/brand.ts';
import type { Model } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { contentOf, type RecordSource, sourceOfTile } from '../../core/model/screen-kinds.ts';

// The declared screens as far as they concern one actor.

/** Tells of a field whether some grant lets this actor read it. */
const readableIn = (entity: string, permissions: Permissions) => (field: string) =>
  permissions.covering(entity, 'read', field).length > 0;

function isOpen({ entity, action, needs }: RecordSource, permissions: Permissions): boolean {
  if (action === 'create') return permissions.has(entity, action);
  return ['id', ...needs].every(readableIn(entity, permissions));
}

/** The screen without the parts that this actor can never read. */
const withoutHiddenParts = byKind<Screen, Screen, [Permissions]>({
  table: (table, permissions) => {
    const isReadable = readableIn(table.entity, permissions);
    return {
      ...table,
      columns: table.columns?.filter(isReadable),
      groupBy: table.groupBy && isReadable(table.groupBy) ? table.groupBy : undefined,
      filters: table.filters.filter(isReadable),
      totals: table.totals.filter((total) => total.of === 'count' || isReadable(total.field)),
    };
  },
  board: (board, permissions) => ({
    ...board,
    show: board.show.filter(readableIn(board.entity, permissions)),
  }),
  cards: (cards, permissions) => ({
    ...cards,
    show: cards.show.filter(readableIn(cards.entity, permissions)),
  }),
  calendar: (calendar) => calendar,
  record: (page, permissions) => ({
    ...page,
    sections: page.sections?.map((section) => ({
      ...section,
      fields: section.fields.filter(readableIn(page.entity, permissions)),
    })),
  }),
  // The server renders the closing text, so the browser only learns that there is one.
  form: (form) => ({ ...form, done: form.done && [] }),
  dashboard: (dashboard, permissions) => ({
    ...dashboard,
    tiles: dashboard.tiles.filter((tile) => isOpen(sourceOfTile(tile), permissions)),
  }),
  page: (page) => page,
  component: (component) => component,
});

function isShown(model: Model, screen: Screen, actor: Actor): boolean {
  if (screen.for && !screen.for.some((role) => rolesOf(actor).includes(role))) return false;
  const permissions = permissionsOf(model, actor);
  if (screen.params?.some(({ entity, field }) => !readableIn(entity, permissions)(field)))
    return false;
  const { sources } = contentOf(screen);
  // Without records there is no grant to say who may see it, so visitors need to be named in `for`.
  if (sources.length === 0) return screen.for !== undefined || !isVisitor(actor);
  return sources.some((source) => isOpen(source, permissions));
}

/** The model's own screens that an actor sees. */
export function screensSeenBy(model: Model, actor: Actor): Screen[] {
  return model.screens.filter((screen) => isShown(model, screen, actor));
}

export function describeScreen(model: Model, actor: Actor, screen: Screen): Screen {
  const { position: _position, description: _description, ...shown } = screen;
  const logo = typeof shown.logo === 'string' ? logoAddress(shown.logo) : shown.logo;
  return withoutHiddenParts({ ...shown, logo }, permissionsOf(model, actor));
}

/**
 * `chosen` is the actor with the roles that they hold in the organisation that the switcher names.
 * It does not bear on screens with `params`.
 */
export function describeScreens(model: Model, actor: Actor, chosen = actor): Screen[] {
  return model.screens.flatMap((screen) => {
    const viewer = screen.params ? actor : chosen;
    return isShown(model, screen, viewer) ? describeScreen(model, viewer, screen) : [];
  });
}

/** Whether this is a visitor or an outsider for whom screens are declared. */
export function hasOwnMenu(model: Model, actor: Actor): boolean {
  if (!isOutsider(model, actor)) return false;
  const own = rolesOf(actor).filter((role) => role !== 'public' || isVisitor(actor));
  return model.screens.some((screen) => screen.for?.some((role) => own.includes(role)));
}
