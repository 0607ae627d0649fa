import { lazy, type ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { LINK_PAGE } from '../../core/access/links.ts';
import type { Application, EntityView } from '../../core/api/application.ts';
import { byKind } from '../../core/kinds.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { contentOf, screensOf, showsOneRecord } from '../../core/model/screen-kinds.ts';
import { HomePage } from '../home/home-page.tsx';
import { InboxPage } from '../inbox/inbox-page.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { isAdministrator, useApplication } from '../model/application.ts';
import { pathAfterSignIn } from '../navigation/paths.ts';
import { CreatePage } from '../record/create-page.tsx';
import { EditPage } from '../record/edit-page.tsx';
import { TablePage } from '../table/table-page.tsx';
import { mayImport, TransferMenu } from '../transfer/transfer-menu.tsx';
import { Page } from '../ui/page.tsx';
import { Missing } from './missing.tsx';
import { RecordScreen } from './record-screen.tsx';
import { SignInScreen } from './sign-in-screen.tsx';

const BoardPage = lazy(() => import('../board/board-page.tsx'));
const CalendarPage = lazy(() => import('../calendar/calendar-page.tsx'));
const DashboardPage = lazy(() => import('../dashboard/dashboard-page.tsx'));
const DeliveriesPage = lazy(() => import('../admin/deliveries-page.tsx'));
const ArrivalsPage = lazy(() => import('../admin/arrivals-page.tsx'));
const TimersPage = lazy(() => import('../admin/timers-page.tsx'));
const ImportPage = lazy(() => import('../transfer/import-page.tsx'));
const TokenPage = lazy(() => import('../auth/token-page.tsx'));
const MailLinkPage = lazy(() => import('../auth/mail-link-page.tsx'));
const SignUpPage = lazy(() => import('../auth/sign-up-page.tsx'));
const SecondFactorPage = lazy(() => import('../auth/second-factor-page.tsx'));
const AccountPage = lazy(() => import('../auth/account-page.tsx'));
const SecurityPage = lazy(() => import('../admin/security-page.tsx'));
const SettingsPage = lazy(() => import('../settings/settings-page.tsx'));
const AuditPage = lazy(() => import('../admin/audit-page.tsx'));
const CallsPage = lazy(() => import('../dev/calls-page.tsx'));
const HandbookPage = lazy(() => import('../handbook/handbook-page.tsx'));
const DataPage = lazy(() => import('../dev/data-page.tsx'));
const DocumentsPage = lazy(() => import('../dev/documents-page.tsx'));
const PointsPage = lazy(() => import('../dev/points-page.tsx'));

function withEntity(
  { entities }: Application,
  name: string,
  action: 'read' | 'create',
  render: (entity: EntityView) => ReactNode,
): ReactNode {
  const entity = findNamed(entities, name);
  return entity?.can.includes(action) ? render(entity) : <Missing />;
}

const declaredScreen = byKind<Screen, ReactNode, [app: Application, id: string]>({
  table: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <TablePage Tools={TransferMenu} entity={entity} screen={screen} />
    )),
  board: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <BoardPage entity={entity} screen={screen} missing={<Missing />} />
    )),
  calendar: (screen, app) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <CalendarPage entity={entity} screen={screen} missing={<Missing />} />
    )),
  record: (screen, app, id) =>
    withEntity(app, screen.entity, 'read', (entity) => (
      <RecordScreen entity={entity} id={id} sections={screen.sections} />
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
});

function declaredSections({ screens }: Application, entity: string) {
  const screen = screensOf(screens, entity).find(showsOneRecord);
  return screen && contentOf(screen).sections;
}

function startPage({ dev, me }: Application): ReactNode {
  const hasEntities = dev?.points.some((point) => point.number === 3 && point.specified);
  if (dev && (!hasEntities || (!me && dev.people.length === 0))) return <PointsPage dev={dev} />;
  return me ? <HomePage /> : <SignInScreen />;
}

function linkedPage(app: Application): ReactNode {
  const { entity: name = '', id = '' } = app.link ?? {};
  return withEntity(app, name, 'read', (entity) => (
    <RecordScreen entity={entity} id={id} sections={declaredSections(app, name)} />
  ));
}

const Onwards = () => <Redirect to={pathAfterSignIn()} replace />;

export function Routes() {
  const app = useApplication();
  // `/claims/new` must be tried before `/claims/:id`.
  const screens = app.screens.toSorted(
    (a, b) => Number(showsOneRecord(a)) - Number(showsOneRecord(b)),
  );
  return (
    <Switch>
      {screens.map((screen) => (
        <Route<{ id?: string }> key={screen.route} path={screen.route}>
          {({ id = '' }) => declaredScreen(screen, app, id)}
        </Route>
      ))}
      <Route path={LINK_PAGE}>{linkedPage(app)}</Route>
      <Route path="/">{app.link ? linkedPage(app) : startPage(app)}</Route>
      <Route path="/_/sign-in">{app.me ? <Onwards /> : <SignInScreen />}</Route>
      <Route path="/_/second-factor">{app.me ? <Onwards /> : <SecondFactorPage />}</Route>
      <Route path="/_/forgot">
        <MailLinkPage purpose="reset" />
      </Route>
      <Route path="/_/sign-up" component={SignUpPage} />
      <Route path="/_/setup">
        <TokenPage purpose="setup" />
      </Route>
      <Route path="/_/password">
        <TokenPage purpose="password" />
      </Route>
      <Route path="/_/records/:name">
        {({ name }) =>
          withEntity(app, name, 'read', (entity) => (
            <TablePage Tools={TransferMenu} entity={entity} />
          ))
        }
      </Route>
      <Route path="/_/records/:name/new">
        {({ name }) => withEntity(app, name, 'create', (entity) => <CreatePage entity={entity} />)}
      </Route>
      <Route path="/_/records/:name/:id">
        {({ name, id }) =>
          withEntity(app, name, 'read', (entity) => (
            <RecordScreen entity={entity} id={id} sections={declaredSections(app, name)} />
          ))
        }
      </Route>
      <Route path="/_/records/:name/:id/edit">
        {({ name, id }) =>
          withEntity(app, name, 'read', (entity) => (
            <EditPage entity={entity} id={id} missing={<Missing />} />
          ))
        }
      </Route>
      <Route path="/_/import/:name">
        {({ name }) => {
          const entity = findNamed(app.entities, name);
          return entity && mayImport(entity) ? (
            <ImportPage key={name} entity={entity} />
          ) : (
            <Missing />
          );
        }}
      </Route>
      {app.me && <Route path="/_/home" component={HomePage} />}
      {app.me && <Route path="/_/inbox" component={InboxPage} />}
      {app.me && <Route path="/_/handbook" component={HandbookPage} />}
      {app.me && <Route path="/_/account" component={AccountPage} />}
      {app.constants.length > 0 && <Route path="/_/settings" component={SettingsPage} />}
      {isAdministrator(app) && <Route path="/_/security" component={SecurityPage} />}
      {isAdministrator(app) && <Route path="/_/audit" component={AuditPage} />}
      {isAdministrator(app) && <Route path="/_/deliveries" component={DeliveriesPage} />}
      {isAdministrator(app) && <Route path="/_/arrivals" component={ArrivalsPage} />}
      {isAdministrator(app) && <Route path="/_/timers" component={TimersPage} />}
      {app.dev && <Route path="/_/dev/calls" component={CallsPage} />}
      {app.dev && <Route path="/_/dev/documents" component={DocumentsPage} />}
      {app.dev && <Route path="/_/dev/data" component={DataPage} />}
      {app.dev && (
        <Route path="/_/dev/specification">
          <PointsPage dev={app.dev} />
        </Route>
      )}
      <Route component={Missing} />
    </Switch>
  );
}
