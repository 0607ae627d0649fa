import { Pencil, Trash2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { useChangeRecord } from '../api/writes.ts';
import { DocumentButtons } from '../list/document-buttons.tsx';
import { isEditableAlone } from '../list/layout.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { Menu } from '../ui/popover.tsx';
import type { BulkAction } from './bulk-dialog.tsx';

const BulkDialog = onDemand(() => import('./bulk-dialog.tsx'), null);

interface BulkBarProps {
  entity: EntityView;
  records: RecordView[];
  /** How many of them are not on the page that is shown. */
  elsewhere: number;
  /** Narrows the selection to these. */
  onKeep: (ids: string[]) => void;
  /** Stands after the count. */
  children?: ReactNode;
}

export function BulkBar({ entity, records, elsewhere, onKeep, children }: BulkBarProps) {
  // Here rather than in the dialog, so that starting the action anew is a safe repeat too.
  const changeRecord = useChangeRecord(entity.name);
  // The records are fixed when the action is chosen: live updates must not change what it acts on.
  const [job, setJob] = useState<{
    action: BulkAction;
    records: RecordView[];
    elsewhere: number;
  } | null>(null);
  const start = (action: BulkAction) => setJob({ action, records, elsewhere });
  const anyCan = (action: string) => records.some((record) => record._can.includes(action));
  const editable = entity.fields.filter(
    (field) => !field.unique && records.some((record) => isEditableAlone(entity, record, field)),
  );

  return (
    <>
      {records.length > 0 && (
        <section className="bulk-bar" aria-label={t.bulk.actions}>
          <strong role="status">
            {t.bulk.selected(records.length)}
            {t.bulk.elsewhere(elsewhere)}
          </strong>
          {children}
          {entity.transitions
            ?.filter(({ name }) => anyCan(name))
            .map((transition) => (
              <Button
                key={transition.name}
                onClick={() => start({ kind: 'transition', transition })}
              >
                {transition.label}
              </Button>
            ))}
          <DocumentButtons entity={entity} records={records} />
          {editable.length > 0 && (
            <Menu
              placement="top"
              button={{ icon: Pencil, children: t.common.edit }}
              actions={editable.map((field) => ({
                label: field.label,
                run: () => start({ kind: 'edit', field }),
              }))}
            />
          )}
          {anyCan('delete') && (
            <Button icon={Trash2} onClick={() => start({ kind: 'delete' })}>
              {t.common.delete}
            </Button>
          )}
          <Button look="quiet" icon={X} label={t.bulk.clear} onClick={() => onKeep([])} />
        </section>
      )}

      {job && (
        <BulkDialog
          entity={entity}
          {...job}
          changeRecord={changeRecord}
          onClose={() => setJob(null)}
          onFinished={onKeep}
        />
      )}
    </>
  );
}
