import { CheckCheck, Inbox as InboxIcon } from 'lucide-react';
import { Link } from 'wouter';
import { refreshInbox } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { usePages } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Moment } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { moveFocusWithArrows } from '../ui/keyboard.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Pending, ShowMore } from '../ui/states.tsx';
import { toastFailure } from '../ui/toasts.tsx';

function markRead(which: { ids?: string[] }): void {
  send(request('POST /api/inbox/read', { body: which })).then(refreshInbox, toastFailure);
}

export default function InboxPage() {
  const app = useApplication();
  const { pages, items, first } = usePages(request('GET /api/inbox'));
  const markAll = Boolean(first?.unread) && (
    <Button icon={CheckCheck} onClick={() => markRead({})}>
      {t.inbox.markAll}
    </Button>
  );
  return (
    <Page title={t.inbox.title} width="narrow" actions={markAll}>
      {!first && <Pending query={pages} />}
      {first && items.length === 0 && (
        <Empty icon={InboxIcon} title={t.inbox.empty} text={t.inbox.emptyText} />
      )}
      {items.length > 0 && (
        <ul className="framed" onKeyDown={(event) => moveFocusWithArrows(event, 'a')}>
          {items.map((item) => (
            <li key={item.id}>
              <Link
                href={
                  item.entity && item.record
                    ? recordPath(app, item.entity, item.record)
                    : '/_/inbox'
                }
                className={`list-row notification ${item.read ? '' : 'unread'}`}
                onClick={() => item.read || markRead({ ids: [item.id] })}
              >
                <span className="grow">
                  <span className="list-title">{item.subject}</span>
                  {!item.read && <span className="visually-hidden"> ({t.inbox.unread})</span>}
                  <span className="muted pre-wrap">{item.text}</span>
                </span>
                <Moment time={item.at} />
              </Link>
            </li>
          ))}
        </ul>
      )}
      <ShowMore pages={pages} />
    </Page>
  );
}
