import { Zap } from 'lucide-react';
import { useState } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { Comment, HistoryItem } from '../../core/api/records.ts';
import { useAllPages } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { Change } from '../fields/change.tsx';
import { actionText, actorName } from '../format/history.ts';
import { formatValue } from '../format/values.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { fieldsNamed, pageSize, useApplication } from '../model/application.ts';
import { Avatar, Moment, StateBadge } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { Pending } from '../ui/states.tsx';
import { UnsavedText } from '../ui/unsaved-text.tsx';
import { CommentBox, commentDraft } from './comment-box.tsx';

const RECENT_ENTRIES = 30;

/** On a plain page it has the comments alone. */
export function Timeline({ entity, record, plain }: RecordProps & { plain?: boolean }) {
  const limit = pageSize(useApplication(), 200);
  const parts = { entity: entity.name, id: record.id, query: { limit } };
  const canComment = record._can.includes('comment');
  const history = useAllPages(
    request('GET /api/records/:entity/:id/history', parts),
    Infinity,
    !plain,
  );
  const comments = useAllPages(
    request('GET /api/records/:entity/:id/comments', parts),
    Infinity,
    canComment,
  );
  const [whole, setWhole] = useState(false);
  // The sort is stable, so history whose times are hidden keeps its order.
  const entries = [
    ...((!plain && history.data?.items) || []),
    ...((canComment && comments.data?.items) || []),
  ].toSorted((a, b) => (a.at ?? '').localeCompare(b.at ?? ''));
  const earlier = whole ? 0 : Math.max(entries.length - RECENT_ENTRIES, 0);
  const unsentComment = <UnsavedText draft={commentDraft(entity.name, record.id)} />;
  if ((plain || history.data) && entries.length === 0 && !canComment)
    return <div className="record-timeline">{unsentComment}</div>;

  return (
    <section className="record-timeline" aria-label={t.timeline.title}>
      <h2>{t.timeline.title}</h2>
      {!plain && !history.data && <Pending query={history} />}
      {earlier > 0 && <Button onClick={() => setWhole(true)}>{t.timeline.earlier(earlier)}</Button>}
      <ol className="timeline">
        {entries
          .slice(earlier)
          .map((entry) =>
            'text' in entry ? (
              <CommentEntry key={entry.id} comment={entry} />
            ) : (
              <HistoryEntry key={`${entry.version} ${entry.action}`} entity={entity} item={entry} />
            ),
          )}
      </ol>
      {canComment && comments.isError && !comments.data && <Pending query={comments} />}
      {canComment ? <CommentBox entity={entity.name} recordId={record.id} /> : unsentComment}
    </section>
  );
}

function Marker({ name }: { name: string | null }) {
  return name ? (
    <Avatar name={name} />
  ) : (
    <span className="avatar" data-color="gray" aria-hidden>
      <Zap />
    </span>
  );
}

function CommentEntry({ comment }: { comment: Comment }) {
  const name = actorName(comment.by) ?? t.common.someone;
  return (
    <li>
      <Marker name={name} />
      <div className="message">
        <p className="message-head">
          <strong>{name}</strong> <Moment time={comment.at} />
        </p>
        <Markdown text={comment.text} />
      </div>
    </li>
  );
}

function HistoryEntry({ entity, item }: { entity: EntityView; item: HistoryItem }) {
  const name = item.byLink ? t.links.holder : actorName(item.by);
  const changes = fieldsNamed(entity, item.action === 'create' ? [] : Object.keys(item.changes))
    .filter((field) => field.builtIn !== 'record' || field.name === 'number')
    .map((field) => ({
      field,
      from: item.changes[field.name]?.from,
      to: item.changes[field.name]?.to,
    }))
    .filter(({ field, from, to }) => formatValue(field, from) || formatValue(field, to));
  return (
    <li>
      <Marker name={name} />
      <div>
        <p className="message-head">
          {name && <strong>{name}</strong>} <span>{actionText(entity, item.action)}</span>{' '}
          {item.changes.state && <StateBadge entity={entity} state={item.changes.state.to} />}{' '}
          {item.at && <Moment time={item.at} />}
        </p>
        {changes.length > 0 && (
          <ul className="changes">
            {changes.map((change) => (
              <li key={change.field.name}>
                <Change {...change} currencies={item.currencies} />
              </li>
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}
