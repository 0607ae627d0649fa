import type { ComponentType, ReactNode } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordPage as Declared } from '../../core/model/screen.ts';
import { hasCode } from '../api/client.ts';
import { useRecord } from '../api/queries.ts';
import { FormLinks } from '../list/form-links.tsx';
import { t } from '../messages/catalogue.ts';
import { type RecordProps, useApplication } from '../model/application.ts';
import { lastList, wayBack } from '../navigation/last-list.ts';
import { StateBadge } from '../ui/badges.tsx';
import { Page } from '../ui/page.tsx';
import { Pending } from '../ui/states.tsx';
import { AvailableActionsPanel } from './available-actions-panel.tsx';
import { HeldUpNotice } from './held-up-notice.tsx';
import { RecordActions, RecordTools } from './record-actions.tsx';
import { FieldList, RecordFields } from './record-fields.tsx';

interface RecordPageProps {
  entity: EntityView;
  id: string;
  sections?: Declared['sections'];
  /** Without the state panel and the history. */
  plain?: boolean;
  /** Shown if this person may not read what the page is about. */
  missing: ReactNode;
  /** The parts of the page that other features contribute. */
  slots: Record<'StateDiagram' | 'Access' | 'Withheld', ComponentType<RecordProps>> & {
    Timeline: ComponentType<RecordProps & { plain?: boolean }>;
  };
}

export function RecordPage({ entity, id, sections, plain, missing, slots }: RecordPageProps) {
  const query = useRecord(entity.name, id);
  const record = query.data;
  const { me, link, hasOwnMenu } = useApplication();
  // Who takes which step is of use to staff and members, and not to visitors and customers.
  const isInsider = me && (!hasOwnMenu || Boolean(me.memberRoles?.length));
  const parent = link ? undefined : plain ? lastList(entity) : wayBack(entity);
  if (hasCode(query.error, 'NOT_FOUND')) return missing;
  if (!record) {
    return (
      <Page title={entity.label} parent={parent}>
        <Pending query={query} />
      </Page>
    );
  }
  const hasTools = !plain || record._can.includes('update') || record._can.includes('delete');
  const stamps = ['createdAt', 'createdBy', 'updatedAt'].filter((name) => record[name]);
  return (
    <Page
      title={record._title}
      parent={parent}
      width={plain ? 'narrow' : undefined}
      crumb={plain ? '' : typeof record.number === 'string' ? record.number : record._title}
      actions={hasTools && <RecordTools entity={entity} record={record} />}
    >
      <article className={plain ? 'record plain' : 'record'}>
        <header className="record-head">
          <div className="record-title">
            <h1>{record._title}</h1>
            <StateBadge entity={entity} state={record.state} />
          </div>
          <RecordActions entity={entity} record={record}>
            <FormLinks entity={entity} record={record} />
          </RecordActions>
        </header>
        <div className="record-fields">
          {!plain && <HeldUpNotice entity={entity} record={record} />}
          <RecordFields entity={entity} record={record} sections={sections} />
        </div>
        {!plain && (
          <div className="record-side">
            {isInsider &&
              entity.states &&
              entity.states.length + (entity.transitions?.length ?? 0) > 0 && (
                <AvailableActionsPanel entity={entity} record={record}>
                  {entity.states.length > 0 && (
                    <slots.StateDiagram entity={entity} record={record} />
                  )}
                </AvailableActionsPanel>
              )}
            <slots.Access entity={entity} record={record} />
            <section>
              <h2>{t.record.about}</h2>
              <FieldList entity={entity} record={record} names={stamps} />
            </section>
            <slots.Withheld entity={entity} record={record} />
          </div>
        )}
        <slots.Timeline entity={entity} record={record} plain={plain} />
      </article>
    </Page>
  );
}
