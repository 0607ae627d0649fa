import { useQuery } from '@tanstack/react-query';
import { Redirect } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import { contentOf, screensOf, showsOneRecord } from '../../core/model/screen-kinds.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import { useApplication } from '../model/application.ts';
import { useQueryString } from '../navigation/paths.ts';
import { Loading } from '../ui/states.tsx';
import { RecordScreen } from './declared-screen.tsx';

/** A record at the address that every record has. It moves on to a declared screen that needs its own. */
export function DerivedRecord({ entity, id }: { entity: EntityView; id: string }) {
  const { screens, link } = useApplication();
  const screen = screensOf(screens, entity.name).find(showsOneRecord);
  const { key, sections } = screen ? contentOf(screen) : { key: 'id', sections: undefined };
  const isHere =
    Boolean(link) ||
    (key === 'id' && !screen?.params && !screen?.plain && !screen?.logo && !screen?.color);
  const query = { from: useQueryString().get('from') };
  const asked = request('GET /api/records/:entity/:id/address', { entity: entity.name, id, query });
  // It is asked anew each time, since an edit may have changed a slug.
  const address = useQuery({
    queryKey: ['address', asked.path],
    queryFn: ({ signal }) => send(asked, { signal }),
    enabled: !isHere,
    gcTime: 0,
  });
  if (isHere)
    return <RecordScreen entity={entity} id={id} sections={sections} plain={screen?.plain} />;
  if (address.isPending) return <Loading />;
  return address.data?.path ? (
    <Redirect to={address.data.path} replace />
  ) : (
    <RecordScreen entity={entity} id={id} />
  );
}
