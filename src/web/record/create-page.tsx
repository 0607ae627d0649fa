import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { Application, EntityView } from '../../core/api/application.ts';
import type { Screen } from '../../core/model/screen.ts';
import { cache, refreshApplication } from '../api/cache.ts';
import { isReadable, type WriteResult } from '../api/writes.ts';
import { CreateForm } from '../form/create-form.tsx';
import { toastWritten } from '../form/written.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { wayBack } from '../navigation/last-list.ts';
import { recordPath } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { LinkedText } from '../ui/linked-text.tsx';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';

interface CreatePageProps {
  entity: EntityView;
  screen?: Screen & { kind: 'form' };
}

export function CreatePage({ entity, screen }: CreatePageProps) {
  const app = useApplication();
  const [sent, setSent] = useState<WriteResult | null>(null);
  const parent = screen ? undefined : wayBack(entity);

  function open(written: WriteResult, title: string) {
    toastWritten(written, t.form.created(title));
    navigate(recordPath(app, entity.name, written.id), { replace: true });
  }

  async function onCreated(written: WriteResult) {
    if (!written._done && isReadable(written)) return open(written, written._title);
    setSent(written);
    if (!app.organisations || app.organisations.current) return;
    // A founder reads their first organisation only from the next request on.
    await refreshApplication();
    const current = cache.getQueryData<Application>(['app'])?.organisations?.current;
    if (current?.id === written.id) open(written, current.title);
  }

  return (
    <Page title={screen?.title ?? t.form.newRecord(entity.label)} parent={parent} width="narrow">
      {sent ? (
        <div role="status" tabIndex={-1} className="sent" ref={focus}>
          <Empty
            icon={CircleCheck}
            title={<LinkedText text={sent._done || t.form.sent} />}
            text={sent._heldUp?.[0]?.message}
          >
            {isReadable(sent) && (
              <Link className="button primary" href={recordPath(app, entity.name, sent.id)}>
                {t.form.openSent}
              </Link>
            )}
            <Button onClick={() => setSent(null)}>{t.form.sendAnother}</Button>
          </Empty>
        </div>
      ) : (
        <div className="stack">
          {entity.help && <p className="muted">{entity.help}</p>}
          <CreateForm
            entity={entity}
            screen={screen}
            onCreated={onCreated}
            onCancel={parent && (() => navigate(parent.href))}
          />
        </div>
      )}
    </Page>
  );
}

function focus(element: HTMLElement | null): void {
  element?.focus();
}
