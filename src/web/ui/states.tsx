import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { CircleAlert, CloudOff, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasCode } from '../api/client.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { Button } from './button.tsx';
import { Why } from './why.tsx';

interface EmptyProps {
  icon: LucideIcon;
  title: ReactNode;
  text?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon aria-hidden />
      </span>
      <p className="empty-title">{title}</p>
      {text && <p className="muted">{text}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-label={t.states.loading}>
      <span />
      <span />
      <span />
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry: () => unknown }) {
  const offline = hasCode(error, 'OFFLINE');
  return (
    <div role="alert">
      <Empty
        icon={offline ? CloudOff : TriangleAlert}
        title={offline ? t.states.offlineTitle : t.states.failed}
        text={errorText(error)}
      >
        <Button onClick={() => retry()}>{t.common.retry}</Button>
        <Why faults={faultsOf(error)} />
      </Empty>
    </div>
  );
}

/** What stands in for an answer that is not here. */
export function Pending({ query }: { query: { error: unknown; refetch: () => unknown } }) {
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}

export function ShowMore({ pages }: { pages: UseInfiniteQueryResult }) {
  if (!pages.hasNextPage) return null;
  return (
    <Button
      look="quiet"
      className="show-more"
      busy={pages.isFetchingNextPage}
      onClick={() => pages.fetchNextPage()}
    >
      {t.common.showMore}
    </Button>
  );
}

const NOTICE_ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function Notice(props: { tone: keyof typeof NOTICE_ICONS; children: ReactNode }) {
  const Icon = NOTICE_ICONS[props.tone];
  return (
    <div className={`notice ${props.tone}`} role={props.tone === 'info' ? 'status' : 'alert'}>
      <Icon aria-hidden />
      <div className="grow">{props.children}</div>
    </div>
  );
}
