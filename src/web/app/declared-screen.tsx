import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Application, EntityView } from '../../core/api/application.ts';
import { byKind } from '../../core/kinds.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { useAsking } from '../api/live.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { OwnModule } from '../ui/own-module.tsx';
import { Page, useDocumentTitle } from '../ui/page.tsx';
import { Loading, Notice, Pending } from '../ui/states.tsx';
import { Missing } from './missing.tsx';
import { isMissing, type Place } from './place.ts';

export const TableScreen = onDemand(() => import('./table-screen.tsx'));
export const RecordScreen = onDemand(() => import('./record-screen.tsx'));
export const CreatePage = onDemand(() => import('../record/create-page.tsx'));
const BoardPage = onDemand(() => import('../board/board-page.tsx'));
const CardsPage = onDemand(() => import('../cards/cards-page.tsx'));
const CalendarPage = onDemand(() => import('../calendar/calendar-page.tsx'));
const DashboardPage = onDemand(() => import('../dashboard/dashboard-page.tsx'));

export function withEntity(
  { entities }: Application,
  name: string,
  action: 'read' | 'create',
  render: (entity: EntityView) => ReactNode,
): ReactNode {
  const entity = findNamed(entities, name);
  return entity?.can.includes(action) ? render(entity) : <Missing />;
}

const VISITOR_ASKS_EVERY_MS = 15_000;

/** On a plain screen, the component has all that is under the top bar. */
function OwnScreen({ screen }: { screen: Screen & { kind: 'component' } }) {
  const { title, module, plain } = screen;
  const { me, opened } = useApplication();
  const props = { title, params: opened?.params };
  useAsking(me ? undefined : VISITOR_ASKS_EVERY_MS);
  useDocumentTitle(title);
  const broken = <Notice tone="error">{t.states.brokenPart}</Notice>;
  const own = <OwnModule path={module} props={props} loading={<Loading />} broken={broken} />;
  return plain ? own : <Page title={title}>{own}</Page>;
}

const pageOf = byKind<Screen, ReactNode, [app: Application, id: string]>({
  table: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <TableScreen entity={entity} screen={screen} />
    )),
  board: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <BoardPage entity={entity} screen={screen} missing={<Missing />} />
    )),
  cards: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <CardsPage entity={entity} screen={screen} />
    )),
  calendar: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <CalendarPage entity={entity} screen={screen} missing={<Missing />} />
    )),
  record: (screen, app, id) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <RecordScreen entity={entity} id={id} sections={screen.sections} plain={screen.plain} />
    )),
  form: (screen, app) =>
    withEntity(app, screen.entity, 'create', (entity) => (
      <CreatePage entity={entity} screen={screen} />
    )),
  dashboard: (screen) => <DashboardPage screen={screen} />,
  page: ({ title, markdown }) => (
    <Page title={title} width="narrow">
      <Markdown text={markdown} />
    </Page>
  ),
  component: (screen) => <OwnScreen screen={screen} />,
});

export function DeclaredScreen({ place: { opened, id = '', query } }: { place: Place }) {
  const app = useApplication();
  if (opened) return pageOf(opened.screen, app, id);
  return isMissing(query.error) ? <Missing isPublic /> : <Pending query={query} />;
}

/** Stands in a frame for a page that may not be shown there. */
export function OutsideFrame() {
  return (
    <div className="empty">
      <a className="button primary" href={location.href} target="_blank" rel="noopener">
        <ExternalLink aria-hidden /> {t.states.openOutside}
      </a>
    </div>
  );
}
