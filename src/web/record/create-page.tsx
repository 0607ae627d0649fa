import { navigate, usePathname } from 'wouter/use-browser-location';
import type { Application, EntityView } from '../../core/api/application.ts';
import type { Screen } from '../../core/model/screen.ts';
import { cache, refreshApplication } from '../api/cache.ts';
import { isReadable, type WriteResult } from '../api/writes.ts';
import { fieldsToCreate } from '../form/create-form.tsx';
import { usePrefill } from '../form/use-prefill.ts';
import { toastWritten } from '../form/written.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { wayBack } from '../navigation/last-list.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Page } from '../ui/page.tsx';
import { Loading } from '../ui/states.tsx';
import { SendableForm } from './sendable-form.tsx';

interface CreatePageProps {
  entity: EntityView;
  screen?: Screen & { kind: 'form' };
}

export default function CreatePage({ entity, screen }: CreatePageProps) {
  const app = useApplication();
  const path = usePathname();
  const prefill = usePrefill(fieldsToCreate(entity, screen?.fields));
  const parent = screen ? undefined : wayBack(entity);

  function open(written: WriteResult, title: string) {
    toastWritten(written, t.form.created(title));
    navigate(recordPath(app, entity.name, isReadable(written) ? written : written.id), {
      replace: true,
    });
  }

  /** A founder reads their first organisation only from the next request on. */
  async function enterIfFounded(written: WriteResult) {
    await refreshApplication();
    const current = cache.getQueryData<Application>(['app'])?.organisations?.current;
    if (current?.id === written.id) open(written, current.title);
  }

  function onCreated(written: WriteResult): boolean {
    const isOpened = !written._done && isReadable(written);
    if (isOpened) open(written, written._title);
    else if (entity.isOrganisation && !app.organisations?.current) void enterIfFounded(written);
    return isOpened;
  }

  return (
    <Page title={screen?.title ?? t.form.newRecord(entity.label)} parent={parent} width="narrow">
      {prefill ? (
        <SendableForm
          entity={entity}
          screen={screen && { ...screen, path }}
          prefill={prefill}
          onCreated={onCreated}
          onCancel={parent && (() => navigate(parent.href))}
        >
          {entity.help && <p className="muted">{entity.help}</p>}
        </SendableForm>
      ) : (
        <Loading />
      )}
    </Page>
  );
}
