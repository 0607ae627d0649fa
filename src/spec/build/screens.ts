import { kindsIn, type OfKind } from '../../core/kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Screen, ScreenBody } from '../../core/model/screen.ts';
import { SCREEN_KINDS, type ScreenKind } from '../../core/model/screen-kinds.ts';
import { inStyle } from '../keys/common.ts';
import type { screen } from '../keys/screens.ts';
import { positionOf } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, chooseKey, distinct, resolve, resolveEntity } from './context.ts';
import { buildForm } from './forms.ts';
import { ownFilePath } from './own-files.ts';
import { buildRoute, checkOrganisationsAreFixed, type Route } from './routes.ts';
import { buildLook, withValues } from './screen-look.ts';
import { buildTile } from './tiles.ts';
import { buildBoard, buildCalendar, buildCards, buildRecordPage, buildTable } from './views.ts';

type ScreenDraft = ValueOf<typeof screen>;

/** Gives nothing if the draft is at fault. `title` is the default title, unless the route gives it. */
type Builder<Body> = (
  route: Route,
  draft: ScreenDraft,
) => { body: Body; title?: string } | undefined;

/** The builder of a screen about one entity, which is titled with that entity's label or plural. */
function aboutEntity<Draft extends { entity?: Scalar }, Body>(
  pick: (draft: ScreenDraft) => Draft | undefined,
  build: (route: Route, entity: Entity, draft: Draft) => Body,
  title: 'label' | 'plural',
): Builder<Body> {
  return (route, draft) => {
    const own = pick(draft);
    const entity = resolveEntity(route.context, own?.entity);
    return own && entity && { body: build(route, entity, own), title: entity[title] };
  };
}

const BUILDERS: { [Kind in ScreenKind]: Builder<OfKind<ScreenBody, Kind>> } = {
  table: aboutEntity(({ table }) => table, buildTable, 'plural'),
  board: aboutEntity(({ board }) => board, buildBoard, 'plural'),
  cards: aboutEntity(({ cards }) => cards, buildCards, 'plural'),
  calendar: aboutEntity(({ calendar }) => calendar, buildCalendar, 'plural'),
  record: aboutEntity(({ record }) => record, buildRecordPage, 'label'),
  form: aboutEntity(({ form }) => form, buildForm, 'label'),
  dashboard: (route, { dashboard }) => {
    const tiles = dashboard?.flatMap((tile) => buildTile(route, tile) ?? []);
    return tiles && { body: { kind: 'dashboard', tiles } };
  },
  page: (route, { page }) =>
    page && { body: { kind: 'page', markdown: page.value, text: withValues(route, page) } },
  component: ({ context }, { component }) =>
    component && {
      body: { kind: 'component', module: ownFilePath(context, 'component', component) },
    },
};

export function buildScreens(context: Context, drafts: NamedDraft<ScreenDraft>[]): Screen[] {
  return drafts.flatMap(({ name, draft }) => {
    const kind =
      draft && chooseKey(context, draft, [...kindsIn(SCREEN_KINDS), 'endpoint' as const]);
    if (kind === 'endpoint') return [];
    const showsOneRecord = kind && SCREEN_KINDS[kind].showsOneRecord;
    const route = buildRoute(context, name, draft?.params, showsOneRecord);
    if (!kind) return [];
    const roles = draft.for?.map((role) => resolve(context, role, context.roles, 'role')?.name);
    const built = BUILDERS[kind](route, draft);
    if (!built) return [];
    const screen: Screen = {
      route: name.value,
      title: draft.title?.value ?? built.title ?? titleFromRoute(name.value),
      for: roles && distinct(roles),
      params: route.params.length > 0 ? route.params : undefined,
      ...buildLook(
        route,
        draft,
        showsOneRecord && 'entity' in built.body ? built.body.entity : undefined,
      ),
      position: positionOf(name.span),
      ...built.body,
    };
    checkOrganisationsAreFixed(context, name, screen);
    return screen;
  });
}

function titleFromRoute(route: string): string {
  const last = route.split('/').findLast((part) => !part.startsWith(':')) ?? '';
  if (last === '') return 'Home';
  return /^[\w-]+$/.test(last) ? nameInWords(inStyle(last, 'camelCase')) : last;
}
