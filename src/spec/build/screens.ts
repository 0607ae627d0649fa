import { kindsIn, type OfKind } from '../../core/kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Screen, ScreenBody } from '../../core/model/screen.ts';
import { SCREEN_KINDS, type ScreenKind } from '../../core/model/screen-kinds.ts';
import { inStyle } from '../keys/common.ts';
import type { screen } from '../keys/screens.ts';
import { positionOf, quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, chooseKey, distinct, resolve, resolveEntity } from './context.ts';
import { buildTile } from './tiles.ts';
import { buildBoard, buildCalendar, buildForm, buildRecordPage, buildTable } from './views.ts';

type ScreenDraft = ValueOf<typeof screen>;

export const RESERVED_ROUTE = /^\/(_|(api|healthz)(\/|$))/i;
const ROUTE = /^\/$|^(\/[\p{L}\d][\p{L}\d._~-]*)+$/u;

/** Gives nothing if the draft is at fault. `title` is the default title, unless the route gives it. */
type Builder<Body> = (
  context: Context,
  draft: ScreenDraft,
) => { body: Body; title?: string } | undefined;

/** The builder of a screen about one entity, which is titled with that entity's label or plural. */
function aboutEntity<Draft extends { entity?: Scalar }, Body>(
  pick: (draft: ScreenDraft) => Draft | undefined,
  build: (context: Context, entity: Entity, draft: Draft) => Body,
  title: 'label' | 'plural',
): Builder<Body> {
  return (context, draft) => {
    const own = pick(draft);
    const entity = resolveEntity(context, own?.entity);
    return own && entity && { body: build(context, entity, own), title: entity[title] };
  };
}

const BUILDERS: { [Kind in ScreenKind]: Builder<OfKind<ScreenBody, Kind>> } = {
  table: aboutEntity(({ table }) => table, buildTable, 'plural'),
  board: aboutEntity(({ board }) => board, buildBoard, 'plural'),
  calendar: aboutEntity(({ calendar }) => calendar, buildCalendar, 'plural'),
  record: aboutEntity(({ record }) => record, buildRecordPage, 'label'),
  form: aboutEntity(({ form }) => form, buildForm, 'label'),
  dashboard: (context, { dashboard }) => {
    const tiles = dashboard?.flatMap((tile) => buildTile(context, tile) ?? []);
    return tiles && { body: { kind: 'dashboard', tiles } };
  },
  page: (_, { page }) => (page ? { body: { kind: 'page', markdown: page } } : undefined),
};

export function buildScreens(context: Context, drafts: NamedDraft<ScreenDraft>[]): Screen[] {
  return drafts.flatMap(({ name, draft }) => {
    const kind =
      draft && chooseKey(context, draft, [...kindsIn(SCREEN_KINDS), 'endpoint' as const]);
    if (kind === 'endpoint') return [];
    checkRoute(context, name, kind);
    if (!kind) return [];
    const roles = draft.for?.map((role) => resolve(context, role, context.roles, 'role')?.name);
    const built = BUILDERS[kind](context, draft);
    if (!built) return [];
    return {
      route: name.value,
      title: draft.title ?? built.title ?? titleFromRoute(name.value),
      for: roles && distinct(roles),
      position: positionOf(name.span),
      ...built.body,
    };
  });
}

function checkRoute({ reporter }: Context, { value, span }: Scalar, kind?: ScreenKind): void {
  const hasId = value.endsWith('/:id');
  const refuse = (message: string, help: string) =>
    reporter.error(span, 'invalid-route', message, help);
  if (RESERVED_ROUTE.test(value)) {
    refuse('Routes under /api, /_ and /healthz are reserved.', 'Choose another route.');
  } else if (!value.startsWith('/')) {
    refuse('A route starts with `/`.', `Write ${quote(`/${value}`)}.`);
  } else if (!ROUTE.test(hasId ? value.slice(0, -'/:id'.length) : value)) {
    const help = 'Use letters, digits and `-` between slashes, and no slash at the end.';
    refuse(`${quote(value)} is not a route.`, help);
  } else if (kind && SCREEN_KINDS[kind].showsOneRecord && !hasId) {
    refuse('The route of a record screen ends in `/:id`.', `Write ${quote(`${value}/:id`)}.`);
  } else if (kind && !SCREEN_KINDS[kind].showsOneRecord && hasId) {
    refuse('Only the route of a record screen ends in `/:id`.', 'Remove it.');
  }
}

function titleFromRoute(route: string): string {
  const last = route.split('/').at(-1) ?? '';
  if (last === '') return 'Home';
  return /^[\w-]+$/.test(last) ? nameInWords(inStyle(last, 'camelCase')) : last;
}
