import { useMutation } from '@tanstack/react-query';
import { type KeyboardEvent, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Reference } from '../../core/api/records.ts';
import { refreshData } from '../api/cache.ts';
import { send } from '../api/client.ts';
import { sendOnce, type Unanswered } from '../api/idempotency.ts';
import { type RouteRequest, request } from '../api/request.ts';
import { useOptions } from '../fields/use-options.ts';
import { titleOf } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { errorText, faultsOf } from '../messages/faults.ts';
import { Avatar } from '../ui/badges.tsx';
import { Button } from '../ui/button.tsx';
import { useDraft } from '../ui/drafts.ts';
import { submitOnControlEnter } from '../ui/keyboard.ts';
import { Notice } from '../ui/states.tsx';
import { Why } from '../ui/why.tsx';
import { encodeMentions, mentionAt, peopleNamedIn } from './mentions.ts';

/** A request to comment, with its text as it stood in the box. */
type CommentRequest = RouteRequest & { typed: string };

interface Draft {
  text: string;
  /** Those who were picked for a mention. */
  people: Reference[];
  unanswered?: Unanswered<CommentRequest>;
}

export const commentDraft = (entity: string, id: string) => `comment /records/${entity}/${id}`;

export function CommentBox({ entity, recordId }: { entity: string; recordId: string }) {
  const record = { entity, id: recordId };
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const { draft, setDraft, discard } = useDraft<Draft>(
    commentDraft(entity, recordId),
    ({ text }) => text,
  );
  const { text, people } = draft ?? { text: '', people: [] };
  const [mention, setMention] = useState<ReturnType<typeof mentionAt>>(null);
  const [active, setActive] = useState(0);
  const search = async (q: string, signal?: AbortSignal) =>
    (
      await send(request('GET /api/records/:entity/:id/readers', { ...record, query: { q } }), {
        signal,
      })
    ).items;
  const readers = useOptions({ key: record, search }, mention?.search ?? '', mention !== null);
  const offered = mention && readers.current ? readers.items.slice(0, 6) : [];
  const posting = useMutation({
    async mutationFn() {
      // A repeat must be the same request, and the record may have gone out of reach since.
      const isRepeat = draft?.unanswered?.requests.some(({ typed }) => typed === text);
      const named = isRepeat ? people : [...(await peopleNamedIn(text, search)), ...people];
      const body = { text: encodeMentions(text, named) };
      const { earlier } = await sendOnce<unknown, CommentRequest>(
        { ...request('POST /api/records/:entity/:id/comments', { ...record, body }), typed: text },
        draft?.unanswered,
        (unanswered) => setDraft({ text, people: named, unanswered }),
      );
      refreshData();
      // A comment cannot be edited, so what was added to it since is left to be sent on its own.
      const posted = earlier?.typed ?? text;
      const rest = text.startsWith(posted) ? text.slice(posted.length).trim() : text;
      if (rest) setDraft({ text: rest, people });
      else discard();
      return { hasRest: rest !== '' };
    },
  });

  function pick(person: Reference) {
    if (!mention) return;
    const before = `${text.slice(0, mention.start)}@${titleOf(person)} `;
    const after = text.slice(mention.start + 1 + mention.search.length);
    flushSync(() => setDraft({ ...draft, text: before + after, people: [...people, person] }));
    box.current?.setSelectionRange(before.length, before.length);
    setMention(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    const person = offered[active];
    if (!person || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Enter' || event.key === 'Tab') pick(person);
    else if (event.key === 'ArrowDown') setActive((active + 1) % offered.length);
    else if (event.key === 'ArrowUp') setActive((active + offered.length - 1) % offered.length);
    else if (event.key === 'Escape') setMention(null);
    else return;
    event.preventDefault();
  }

  return (
    <form
      className="comment-box no-print"
      onKeyDown={submitOnControlEnter}
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim() && !posting.isPending) posting.mutate();
      }}
    >
      <textarea
        ref={box}
        className="input"
        dir="auto"
        aria-label={t.timeline.comment}
        aria-describedby={`${id}-help`}
        aria-autocomplete="list"
        aria-controls={offered.length > 0 ? id : undefined}
        aria-activedescendant={offered[active] && `${id}-${active}`}
        placeholder={t.timeline.placeholder}
        readOnly={posting.isPending}
        value={text}
        onKeyDown={onKeyDown}
        onBlur={() => setMention(null)}
        onChange={({ target }) => {
          setDraft(target.value ? { ...draft, text: target.value, people } : null);
          setMention(mentionAt(target.value, target.selectionStart));
          setActive(0);
        }}
      />
      {offered.length > 0 && (
        <div id={id} role="listbox" className="popover mentions" aria-label={t.form.suggestions}>
          {offered.map((person, index) => (
            <div
              key={person.id}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              className="menu-item"
              aria-selected={index === active}
              data-active={index === active}
              onMouseDown={(event) => {
                event.preventDefault();
                pick(person);
              }}
            >
              <Avatar name={titleOf(person)} />
              {titleOf(person)}
            </div>
          ))}
        </div>
      )}
      {posting.data?.hasRest && text && <Notice tone="warning">{t.timeline.postedEarlier}</Notice>}
      {posting.error && (
        <Notice tone="error">
          {errorText(posting.error)} <Why faults={faultsOf(posting.error)} />
        </Notice>
      )}
      <div className="row spread">
        <p id={`${id}-help`} className="field-help">
          {t.timeline.help}
        </p>
        <Button type="submit" look={text.trim() ? 'primary' : undefined} busy={posting.isPending}>
          {t.timeline.send}
        </Button>
      </div>
    </form>
  );
}
