import { findNamed } from '../../core/model/model.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Pending } from '../ui/states.tsx';
import { DiagramView } from './diagram-view.tsx';

/** The dialog may be smaller than the diagram. */
function revealCurrent(holder: HTMLElement | null): void {
  holder?.querySelector('.current')?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

export default function StateDialog(props: RecordProps & { onClose: () => void }) {
  const { entity, record, onClose } = props;
  const query = useRead(request('GET /api/handbook/states/:entity', { entity: entity.name }));
  const state = findNamed(entity.states ?? [], String(record.state));
  const subtitle = t.handbook.place(record._title, state?.label ?? '');
  return (
    <Dialog title={t.availableActions.title} subtitle={subtitle} kind="wide" onClose={onClose}>
      {query.data ? (
        <div ref={revealCurrent}>
          <DiagramView diagram={query.data} current={state?.name} />
        </div>
      ) : (
        <Pending query={query} />
      )}
    </Dialog>
  );
}
