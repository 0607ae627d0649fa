import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView } from '../../core/api/application.ts';
import type { Screen } from '../../core/model/screen.ts';
import { isReadable, type WriteResult } from '../api/writes.ts';
import { CreateForm } from '../form/create-form.tsx';
import { toastWritten } from '../form/written.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { wayBack } from '../navigation/last-list.ts';
import { recordPath } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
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

  function onCreated(written: WriteResult) {
    if (written._done || !isReadable(written)) return setSent(written);
    toastWritten(written, t.form.created(written._title));
    navigate(recordPath(app, entity.name, written.id), { replace: true });
  }

  return (
    <Page title={screen?.title ?? t.form.newRecord(entity.label)} parent={parent} width="narrow">
      {sent ? (
        <div role="status" tabIndex={-1} className="sent" ref={focus}>
          <Empty
            icon={CircleCheck}
            title={sent._done || t.form.sent}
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
