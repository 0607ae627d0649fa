import { useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { cache, refreshData } from '../api/cache.ts';
import { hasCode, recordUrl } from '../api/client.ts';
import { useRecord, useStanding } from '../api/queries.ts';
import { isReadable, updateRecord } from '../api/writes.ts';
import { useApplication } from '../app/application.ts';
import { Missing } from '../app/missing.tsx';
import { recordPath } from '../app/paths.ts';
import { t } from '../messages/catalogue.ts';
import { Page } from '../ui/page.tsx';
import { Notice, Pending } from '../ui/states.tsx';
import { toast } from '../ui/toasts.tsx';
import { isDerived } from './create-form.tsx';
import { RecordForm } from './record-form.tsx';

export function EditPage({ entity, id }: { entity: EntityView; id: string }) {
  const href = recordPath(useApplication(), entity.name, id);
  const record = useRecord(entity.name, id);
  const standing = useStanding(entity.name, id);
  if (!record.data && hasCode(record.error, 'NOT_FOUND')) return <Missing />;
  return (
    <Page
      title={t.common.edit}
      parent={{ label: record.data?._title ?? entity.label, href }}
      width="narrow"
    >
      {record.data && standing.data ? (
        <EditForm
          entity={entity}
          record={record.data}
          // People are deactivated on their own page, which warns of the work they hold.
          editable={standing.data.editable.filter(
            (name) => entity.name !== 'User' || name !== 'active',
          )}
          back={href}
        />
      ) : (
        <Pending query={record.data ? standing : record} />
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
  // A field that someone else locks meanwhile stays on the form, with whatever was typed in it.
  const [offered, setOffered] = useState(editable);
  const more = editable.filter((name) => !offered.includes(name));
  if (more.length > 0) setOffered([...offered, ...more]);
  if (offered.length === 0) return <Notice tone="info">{t.form.locked}</Notice>;

  return (
    <RecordForm
      name={`edit ${entity.name} ${record.id}`}
      entity={entity}
      record={record}
      fields={entity.fields.filter(
        (field) => offered.includes(field.name) || (isDerived(field) && field.name in record),
      )}
      submitLabel={t.common.save}
      save={(values, base) => updateRecord(entity.name, base ?? record, values)}
      onCancel={() => navigate(back)}
      onSaved={(written) => {
        if (isReadable(written)) {
          cache.setQueryData(['data', recordUrl(entity.name, record.id), {}], written);
        }
        refreshData();
        toast(t.form.saved);
        navigate(isReadable(written) ? back : '/', { replace: true });
      }}
    />
  );
}
