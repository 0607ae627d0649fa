import { useMutation } from '@tanstack/react-query';
import { CalendarPlus } from 'lucide-react';
import { useState } from 'react';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { documentWords } from '../messages/documents.ts';
import { errorText } from '../messages/faults.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Notice, Pending } from '../ui/states.tsx';
import { toast } from '../ui/toasts.tsx';

/** `screen` is the route of a calendar screen. */
export function SubscribeButton({ screen }: { screen: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        look="quiet"
        icon={CalendarPlus}
        label={documentWords().subscribe}
        onClick={() => setOpen(true)}
      />
      {isOpen && <SubscriptionDialog screen={screen} onClose={() => setOpen(false)} />}
    </>
  );
}

function SubscriptionDialog({ screen, onClose }: { screen: string; onClose: () => void }) {
  const words = documentWords();
  const mine = useRead(request('GET /api/calendars'));
  const exists = mine.data?.items.some((it) => it.screen === screen);
  const create = useMutation({
    mutationFn: () => send(request('POST /api/calendars', { body: { screen } })),
    onSettled: () => void refreshData(),
  });
  const revoke = useMutation({
    mutationFn: () => send(request('DELETE /api/calendars', { query: { screen } })),
    onSuccess() {
      onClose();
      toast(words.revoked);
      refreshData();
    },
  });
  if (create.data)
    return (
      <SecretDialog
        title={words.title}
        text={words.shownOnce}
        secret={create.data.url}
        onClose={onClose}
      />
    );
  const error = create.error ?? revoke.error;
  return (
    <Dialog title={words.title} onClose={onClose}>
      <div className="stack">
        <p>{words.intro}</p>
        {exists && <p>{words.exists}</p>}
        {error && <Notice tone="error">{errorText(error)}</Notice>}
        {mine.data ? (
          <div className="form-actions">
            {exists && (
              <Button busy={revoke.isPending} onClick={() => revoke.mutate()}>
                {words.revoke}
              </Button>
            )}
            <Button look="primary" busy={create.isPending} onClick={() => create.mutate()}>
              {exists ? words.replace : words.create}
            </Button>
          </div>
        ) : (
          <Pending query={mine} />
        )}
      </div>
    </Dialog>
  );
}
