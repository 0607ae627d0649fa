import { lazy, type ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import type { Application, EntityView } from '../../core/api/application.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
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
const TimersPage = lazy(() => import('../admin/timers-page.tsx'));
const ImportPage = lazy(() => import('../transfer/import-page.tsx'));
const TokenPage = lazy(() => import('../auth/token-page.tsx'));
const MailLinkPage = lazy(() => import('../auth/mail-link-page.tsx'));
const SignUpPage = lazy(() => import('../auth/sign-up-page.tsx'));
const SecondFactorPage = lazy(() => import('../auth/second-factor-page.tsx'));
const AccountPage = lazy(() => import('../auth/account-page.tsx'));
const SecurityPage = lazy(() => import('../admin/security-page.tsx'));
const AuditPage = lazy(() => import('../admin/audit-page.tsx'));
const CallsPage = lazy(() => import('../dev/calls-page.tsx'));
const HandbookPage = lazy(() => import('../handbook/handbook-page.tsx'));
const DataPage = lazy(() => import('../dev/data-page.tsx'));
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

function declaredScreen(app: Application, screen: Screen, id = ''): ReactNode {
  if (screen.kind === 'dashboard') return <DashboardPage screen={screen} />;
  if (screen.kind === 'page') {
    return (
      <Page title={screen.title} width="narrow">
        <Markdown text={screen.markdown} />
      </Page>
    );
  }
  return withEntity(app, screen.entity, screen.kind === 'form' ? 'create' : 'read', (entity) => {
    switch (screen.kind) {
      case 'table':
        return <TablePage Tools={TransferMenu} entity={entity} screen={screen} />;
      case 'board':
        return <BoardPage entity={entity} screen={screen} missing={<Missing />} />;
      case 'calendar':
        return <CalendarPage entity={entity} screen={screen} missing={<Missing />} />;
      case 'form':
        return <CreatePage entity={entity} screen={screen} />;
      case 'record':
        return <RecordScreen entity={entity} id={id} sections={screen.sections} />;
    }
  });
}

function declaredSections({ screens }: Application, entity: string) {
  const screen = screens.find((each) => each.kind === 'record' && each.entity === entity);
  return screen?.kind === 'record' ? screen.sections : undefined;
}

function startPage({ dev, me }: Application): ReactNode {
  const hasEntities = dev?.points.some((point) => point.number === 3 && point.specified);
  if (dev && (!hasEntities || (!me && dev.people.length === 0))) return <PointsPage dev={dev} />;
  return me ? <HomePage /> : <SignInScreen />;
}

const Onwards = () => <Redirect to={pathAfterSignIn()} replace />;

export function Routes() {
  const app = useApplication();
  // `/claims/new` must be tried before `/claims/:id`.
  const screens = app.screens.toSorted(
    (a, b) => Number(a.kind === 'record') - Number(b.kind === 'record'),
  );
  return (
    <Switch>
      {screens.map((screen) => (
        <Route<{ id?: string }> key={screen.route} path={screen.route}>
          {({ id }) => declaredScreen(app, screen, id)}
        </Route>
      ))}
      <Route path="/">{startPage(app)}</Route>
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
      {isAdministrator(app) && <Route path="/_/security" component={SecurityPage} />}
      {isAdministrator(app) && <Route path="/_/audit" component={AuditPage} />}
      {isAdministrator(app) && <Route path="/_/deliveries" component={DeliveriesPage} />}
      {isAdministrator(app) && <Route path="/_/timers" component={TimersPage} />}
      {app.dev && <Route path="/_/dev/calls" component={CallsPage} />}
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
