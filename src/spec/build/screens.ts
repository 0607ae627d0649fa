import type { Entity } from '../../core/model/entity.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Screen } from '../../core/model/screen.ts';
import { inStyle } from '../keys/common.ts';
import type { screen } from '../keys/screens.ts';
import { positionOf, quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, chooseKey, distinct, resolve, resolveEntity } from './context.ts';
import { buildTile } from './tiles.ts';
import { buildBoard, buildCalendar, buildForm, buildRecordPage, buildTable } from './views.ts';

type ScreenDraft = ValueOf<typeof screen>;

const KINDS = ['table', 'board', 'calendar', 'record', 'form', 'dashboard', 'page'] as const;
const RESERVED_ROUTE = /^\/(_|(api|healthz)(\/|$))/i;
const ROUTE = /^\/$|^(\/[\p{L}\d][\p{L}\d._~-]*)+$/u;

export function buildScreens(context: Context, drafts: NamedDraft<ScreenDraft>[]): Screen[] {
  return drafts.flatMap(({ name, draft }) => {
    const kind = draft && chooseKey(context, draft, KINDS);
    checkRoute(context, name, kind);
    if (!kind) return [];
    const roles = draft.for?.map((role) => resolve(context, role, context.roles, 'role')?.name);
    const hasEntity = kind !== 'dashboard' && kind !== 'page';
    const entity = hasEntity ? resolveEntity(context, draft[kind]?.entity) : undefined;
    const content = contentOf(context, draft, entity);
    if (!content) return [];
    return {
      route: name.value,
      title: draft.title ?? defaultTitle(name.value, kind, entity),
      for: roles && distinct(roles),
      position: positionOf(name.span),
      ...content,
    };
  });
}

function contentOf(context: Context, draft: ScreenDraft, entity: Entity | undefined) {
  if (draft.page) return { kind: 'page', markdown: draft.page } as const;
  if (draft.dashboard) {
    const tiles = draft.dashboard.flatMap((tile) => buildTile(context, tile) ?? []);
    return { kind: 'dashboard', tiles } as const;
  }
  if (!entity) return undefined;
  if (draft.table) return buildTable(context, entity, draft.table);
  if (draft.board) return buildBoard(context, entity, draft.board);
  if (draft.calendar) return buildCalendar(context, entity, draft.calendar);
  if (draft.record) return buildRecordPage(context, entity, draft.record);
  return draft.form && buildForm(context, entity, draft.form);
}

function checkRoute({ reporter }: Context, { value, span }: Scalar, kind?: Screen['kind']): void {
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
  } else if (kind === 'record' && !hasId) {
    refuse('The route of a record screen ends in `/:id`.', `Write ${quote(`${value}/:id`)}.`);
  } else if (kind && kind !== 'record' && hasId) {
    refuse('Only the route of a record screen ends in `/:id`.', 'Remove it.');
  }
}

function defaultTitle(route: string, kind: Screen['kind'], entity: Entity | undefined): string {
  if (entity) return kind === 'record' || kind === 'form' ? entity.label : entity.plural;
  const last = route.split('/').at(-1) ?? '';
  if (last === '') return 'Home';
  return /^[\w-]+$/.test(last) ? nameInWords(inStyle(last, 'camelCase')) : last;
}
