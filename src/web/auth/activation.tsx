import { UserCheck, UserX } from 'lucide-react';
import type { RecordView } from '../../core/api/records.ts';
import { hasCode } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { useChangeRecord } from '../api/writes.ts';
import { formatNumber } from '../format/numbers.ts';
import { WaitingNotice } from '../list/waiting-notice.tsx';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { identityWords } from '../messages/identity.ts';
import { Notice, Pending } from '../ui/states.tsx';
import { TaskButton } from '../ui/task-button.tsx';

function OpenAssignmentsNotice({ id }: { id: string }) {
  const words = identityWords().access;
  const query = useRead(request('GET /api/people/:id/work', { id }));
  if (!query.data) return <Pending query={query} />;
  const waiting = <WaitingNotice text={t.home.waitsForPerson} waiting={query.data.waiting} />;
  if (query.data.items.length === 0)
    return query.data.waiting.length > 0 ? waiting : <p className="muted">{words.holdsNothing}</p>;
  return (
    <>
      {waiting}
      <Notice tone="warning">
        <p>{words.holds}</p>
        <ul>
          {query.data.items.map(({ entity, field, entityLabel, fieldLabel, count }) => (
            <li key={`${entity}.${field}`}>
              {entityLabel} ({fieldLabel}): <strong>{formatNumber(count, { scale: 0 })}</strong>
            </li>
          ))}
        </ul>
      </Notice>
    </>
  );
}

export function Activation({ person }: { person: RecordView }) {
  const words = identityWords().access;
  const changeRecord = useChangeRecord('User');
  const { active } = person;
  return (
    <TaskButton
      title={active ? words.deactivate : words.reactivate}
      subtitle={person._title}
      button={{ icon: active ? UserX : UserCheck }}
      danger={Boolean(active)}
      describe={(error) => (hasCode(error, 'IN_USE') ? words.lastAdministrator : errorText(error))}
      run={() => changeRecord(person, { action: 'update', values: { active: !active } })}
    >
      <p>{active ? words.deactivateText : words.reactivateText}</p>
      {active === true && <OpenAssignmentsNotice id={person.id} />}
    </TaskButton>
  );
}
