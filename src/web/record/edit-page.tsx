import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { cache, refreshData } from '../api/cache.ts';
import { hasCode } from '../api/client.ts';
import { keyOf, recordRequest, useAvailableActions, useRecord } from '../api/queries.ts';
import { isReadable } from '../api/writes.ts';
import { isDerived } from '../form/create-form.tsx';
import { RecordForm } from '../form/record-form.tsx';
import { toastWritten } from '../form/written.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Page } from '../ui/page.tsx';
import { Notice, Pending } from '../ui/states.tsx';
import { UnsavedText } from '../ui/unsaved-text.tsx';
import { LostRolesNotice } from './lost-roles-notice.tsx';

interface EditPageProps {
  entity: EntityView;
  id: string;
  /** Shown if this person may not read what the page is about. */
  missing: ReactNode;
}

export default function EditPage({ entity, id, missing }: EditPageProps) {
  const href = recordPath(useApplication(), entity.name, id);
  const record = useRecord(entity.name, id);
  const available = useAvailableActions(entity.name, id);
  if (!record.data && hasCode(record.error, 'NOT_FOUND')) return missing;
  return (
    <Page
      title={t.common.edit}
      parent={{ label: record.data?._title ?? entity.label, href }}
      width="narrow"
    >
      {record.data && available.data ? (
        <EditForm
          entity={entity}
          record={record.data}
          // People are deactivated on their own page, which warns of the work they hold.
          editable={available.data.editable.filter(
            (name) => entity.name !== 'User' || name !== 'active',
          )}
          back={href}
        />
      ) : (
        <Pending query={record.data ? available : record} />
      )}
    </Page>
  );
}

interface EditFormProps {
  entity: EntityView;
  record: RecordView;
  editable: string[];
  back: string;
}

function EditForm({ entity, record, editable, back }: EditFormProps) {
  const app = useApplication();
  // A field that someone else locks meanwhile stays on the form, with whatever was typed in it.
  const [offered, setOffered] = useState(editable);
  const more = editable.filter((name) => !offered.includes(name));
  if (more.length > 0) setOffered([...offered, ...more]);
  if (offered.length === 0) {
    return (
      <div className="stack">
        <Notice tone="info">{t.form.locked}</Notice>
        <UnsavedText />
      </div>
    );
  }

  return (
    <RecordForm
      name={`edit ${entity.name} ${record.id}`}
      entity={entity}
      record={record}
      fields={entity.fields.filter(
        (field) => offered.includes(field.name) || (isDerived(field) && field.name in record),
      )}
      submitLabel={t.common.save}
      warning={({ edits }) =>
        entity.name === 'User' &&
        'roles' in edits && <LostRolesNotice person={record} roles={edits.roles} />
      }
      onCancel={() => navigate(back)}
      onSaved={(written) => {
        if (isReadable(written)) {
          cache.setQueryData(keyOf(recordRequest(entity.name, record.id)), written);
        }
        refreshData();
        toastWritten(written, t.form.saved);
        navigate(isReadable(written) ? recordPath(app, entity.name, written) : '/', {
          replace: true,
        });
      }}
    />
  );
}
