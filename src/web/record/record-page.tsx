import { lazy } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordPage as Declared } from '../../core/model/screen.ts';
import { hasCode } from '../api/client.ts';
import { useRecord } from '../api/queries.ts';
import { isAdministrator, useApplication } from '../app/application.ts';
import { wayBack } from '../app/last-list.ts';
import { Missing } from '../app/missing.tsx';
import { t } from '../messages/catalogue.ts';
import { Timeline } from '../timeline/timeline.tsx';
import { StateBadge } from '../ui/badges.tsx';
import { Page } from '../ui/page.tsx';
import { Pending } from '../ui/states.tsx';
import { RecordActions, RecordTools } from './record-actions.tsx';
import { FieldList, RecordFields } from './record-fields.tsx';
import { StandingPanel } from './standing-panel.tsx';

const WithheldPanel = lazy(() => import('../explain/withheld-panel.tsx'));
const AccessPanel = lazy(() => import('../admin/access-panel.tsx'));

interface RecordPageProps {
  entity: EntityView;
  id: string;
  sections?: Declared['sections'];
}

export function RecordPage({ entity, id, sections }: RecordPageProps) {
  const app = useApplication();
  const query = useRecord(entity.name, id);
  const record = query.data;
  const parent = wayBack(entity);
  if (hasCode(query.error, 'NOT_FOUND')) return <Missing />;
  if (!record) {
    return (
      <Page title={entity.label} parent={parent}>
        <Pending query={query} />
      </Page>
    );
  }
  const stamps = ['createdAt', 'createdBy', 'updatedAt'].filter((name) => record[name]);
  return (
    <Page
      title={record._title}
      parent={parent}
      crumb={typeof record.number === 'string' ? record.number : record._title}
      actions={<RecordTools entity={entity} record={record} />}
    >
      <article className="record">
        <header className="record-head">
          <div className="record-title">
            <h1>{record._title}</h1>
            <StateBadge entity={entity} state={record.state} />
          </div>
          <RecordActions entity={entity} record={record} />
        </header>
        <div className="record-fields">
          <RecordFields entity={entity} record={record} sections={sections} />
        </div>
        <div className="record-side">
          {entity.states && <StandingPanel entity={entity} record={record} />}
          {entity.name === 'User' && isAdministrator(app) && <AccessPanel person={record} />}
          <section>
            <h2>{t.record.about}</h2>
            <FieldList entity={entity} record={record} names={stamps} />
          </section>
          {app.dev && <WithheldPanel entity={entity} record={record} />}
        </div>
        <Timeline entity={entity} record={record} />
      </article>
    </Page>
  );
}
