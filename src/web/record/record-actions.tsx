import { Ellipsis, Pencil, Printer, Trash2, Unlink } from 'lucide-react';
import { type PropsWithChildren, useState } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView, TransitionView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { isReadable, useChangeRecord } from '../api/writes.ts';
import { DeleteDialog } from '../form/delete-dialog.tsx';
import { transitionsOpenTo, useTransitions } from '../form/use-transitions.tsx';
import { DocumentButtons } from '../list/document-buttons.tsx';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { wayBack } from '../navigation/last-list.ts';
import { editPath } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { Menu, type MenuAction } from '../ui/popover.tsx';
import { EndLinksDialog } from './end-links-dialog.tsx';

/** A step back, or one that needs a warning, is not put forward as the obvious thing to do. */
function leadsOn({ states = [] }: EntityView, record: RecordView, { to, confirm }: TransitionView) {
  const place = (state: unknown) => states.findIndex(({ name }) => name === state);
  return !confirm && to.every((state) => place(state) > place(record.state));
}

export function RecordActions({ entity, record, children }: PropsWithChildren<RecordProps>) {
  const { start, busy, dialog } = useTransitions(entity, (written) => {
    if (!isReadable(written)) navigate('/', { replace: true });
  });
  return (
    <div className="record-buttons no-print">
      <div className="record-actions">
        {transitionsOpenTo(entity, record).map((transition, index) => (
          <Button
            key={transition.name}
            look={index === 0 && leadsOn(entity, record, transition) ? 'primary' : undefined}
            title={transition.help}
            busy={busy}
            onClick={() => start(record, transition)}
          >
            {transition.label}
          </Button>
        ))}
        {children}
      </div>
      <DocumentButtons entity={entity} records={[record]} />
      {dialog}
    </div>
  );
}

export function RecordTools({ entity, record }: RecordProps) {
  const [deleting, setDeleting] = useState(false);
  const [endingLinks, setEndingLinks] = useState(false);
  const changeRecord = useChangeRecord(entity.name);
  const actions: MenuAction[] = [{ label: t.record.print, icon: Printer, run: () => print() }];
  if (entity.managesLinks)
    actions.push({ label: t.links.end, icon: Unlink, run: () => setEndingLinks(true) });
  if (record._can.includes('delete')) {
    actions.push({
      label: t.common.delete,
      icon: Trash2,
      danger: true,
      run: () => setDeleting(true),
    });
  }

  return (
    <>
      {record._can.includes('update') && (
        <Link className="button" href={editPath(entity.name, record.id)}>
          <Pencil aria-hidden />
          {t.common.edit}
        </Link>
      )}
      <Menu button={{ look: 'quiet', icon: Ellipsis, label: t.record.more }} actions={actions} />
      {endingLinks && (
        <EndLinksDialog entity={entity} record={record} onClose={() => setEndingLinks(false)} />
      )}
      {deleting && (
        <DeleteDialog
          record={record}
          changeRecord={changeRecord}
          onDeleted={() => navigate(wayBack(entity)?.href ?? '/', { replace: true })}
          onClose={() => setDeleting(false)}
        />
      )}
    </>
  );
}
