import type { RecordView } from '../../core/api/records.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { WaitingNotice } from '../list/waiting-notice.tsx';
import { t } from '../messages/catalogue.ts';

const namesIn = (roles: unknown): string[] => (Array.isArray(roles) ? roles : []);

/** Warns an administrator who is taking roles from a person of what waits for them in those roles. */
export function LostRolesNotice({ person, roles }: { person: RecordView; roles: unknown }) {
  const lost = namesIn(person.roles).filter((role) => !namesIn(roles).includes(role));
  const query = { keeping: namesIn(roles).join(',') || 'public' };
  const enabled = lost.length > 0;
  const work = useRead(request('GET /api/people/:id/work', { id: person.id, query }), { enabled });
  return enabled && <WaitingNotice text={t.home.waitsInRoles} waiting={work.data?.waiting ?? []} />;
}
