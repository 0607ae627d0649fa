import { type Actor, isVisitor, personOf } from '../core/access/actor.ts';
import type { Comment, Options, Paged } from '../core/api/records.ts';
import { faultOfField, invalid, refusal } from '../core/errors.ts';
import { FieldFault } from '../core/fields/field-fault.ts';
import { readText } from '../core/fields/text.ts';
import type { Entity } from '../core/model/entity.ts';
import { codePointLength, trim } from '../core/values/text.ts';
import { type CommentRow, commentsTable } from '../store/tables/comments.ts';
import { notify } from './calls/notify.ts';
import { queueCalls } from './calls/queue.ts';
import { commentEvent } from './change-events.ts';
import { type App, type Context, entityNamed, messagesOf } from './context.ts';
import { quotedByTitle } from './erasure/shown.ts';
import { MENTION } from './mentions.ts';
import { personById } from './people.ts';
import { findRecord, getRecord } from './read/get.ts';
import { listRecords } from './read/list.ts';
import { type PageRequest, pageOf, pageSize } from './read/paging.ts';
import { Presenter } from './read/presenter.ts';
import { earlierResult, fingerprint, type Idempotency, keepResult } from './write/idempotency.ts';
import { requireGrant } from './write/permit.ts';
import { findAsActor, inWrite } from './write/write.ts';
import type { WriteContext } from './write/write-context.ts';

const LONGEST_COMMENT = 20_000;
const MOST_MENTIONS = 50;
const SUGGESTIONS = 8;

async function present(context: Context, rows: CommentRow[]): Promise<Comment[]> {
  const presenter = new Presenter(context);
  const comments = rows.map(({ id, at, person, text }) => ({
    id,
    at,
    by: person ? presenter.reference('User', person) : null,
    text,
  }));
  await presenter.finish();
  return comments;
}

async function requireCommenter(context: Context, entity: Entity, id: string): Promise<void> {
  if ((await getRecord(context, entity, id))._can.includes('comment')) return;
  throw refusal('FORBIDDEN', (m) => m.records.mayNotReadComments(entity.label));
}

export async function readComments(
  context: Context,
  entity: Entity,
  id: string,
  request: PageRequest,
): Promise<Paged<Comment>> {
  await requireCommenter(context, entity, id);
  const size = pageSize(context, request);
  const { rows, isCut } = await commentsTable.after(
    context.reader,
    id,
    request.after ?? '',
    size + 1,
  );
  return pageOf(await present(context, rows), size, (last) => last.id, isCut);
}

/** The record as a person sees it, if they are active and may read its comments. */
async function viewOfReader(context: Context, entity: Entity, id: string, personId: string) {
  const actor = await personById(context, personId);
  const view = actor && (await findRecord({ ...context, actor }, entity, id));
  return actor && view?._can.includes('comment') ? { actor, view } : undefined;
}

/** The people, among those whose names the actor reads, whom a mention would reach. */
export async function mentionable(
  context: Context,
  entity: Entity,
  id: string,
  q: string,
): Promise<Options> {
  await requireCommenter(context, entity, id);
  const items: Options['items'] = [];
  if (isVisitor(context.actor)) return { items };
  const people = await listRecords(context, entityNamed(context.app, 'User'), {
    q,
    sort: 'name',
    only: ['id'],
    limit: 200,
  });
  for (const person of people.items) {
    if (items.length < SUGGESTIONS && (await viewOfReader(context, entity, id, person.id))) {
      items.push({ id: person.id, title: person._title });
    }
  }
  return { items };
}

async function notifyMentioned(
  writing: WriteContext,
  entity: Entity,
  id: string,
  text: string,
): Promise<void> {
  const author = personOf(writing.actor);
  const words = messagesOf(writing.app).mail;
  const mentioned = [
    ...new Set([...text.matchAll(MENTION)].map(([, , personId = '']) => personId)),
  ];
  for (const personId of mentioned
    .filter((other) => other !== author?.id)
    .slice(0, MOST_MENTIONS)) {
    const reader = await viewOfReader(writing, entity, id, personId);
    if (!reader) continue;
    const known =
      author &&
      (await findRecord(
        { ...writing, actor: reader.actor },
        entityNamed(writing.app, 'User'),
        author.id,
      ));
    const subject = words.mentioned(known?._title ?? words.someone, reader.view._title);
    await notify(writing, reader.actor, {
      subject,
      text: text.replace(MENTION, '@$1'),
      entity: entity.name,
      record: id,
      quoted: [author?.id ?? '', ...mentioned, ...(await quotedByTitle(writing, entity, id))],
      sources: [{ entity: entity.name, id, fields: [], isComment: true }],
    });
  }
}

function readComment(given: unknown): string {
  const text = readText(given ?? '');
  const fail = (fault: FieldFault) =>
    invalid([faultOfField('text', (m) => m.complaints.aComment, fault)]);
  if (text instanceof FieldFault) throw fail(text);
  if (text === null || trim(text) === '')
    throw fail(new FieldFault('REQUIRED', (m) => m.complaints.needsText));
  if (codePointLength(text) > LONGEST_COMMENT)
    throw fail(new FieldFault('OUT_OF_RANGE', (m) => m.complaints.commentTooLong(LONGEST_COMMENT)));
  return text;
}

/** A comment leaves the record and its version as they are. */
export function addComment(
  app: App,
  actor: Actor,
  entity: Entity,
  id: string,
  given: unknown,
  idempotency?: Idempotency,
): Promise<Comment> {
  const request = idempotency
    ? fingerprint({ action: 'comment', entity: entity.name, id, given })
    : '';
  return inWrite(app, actor, async (writing) => {
    // First, so that a repeat is answered though the record has gone out of reach since.
    const earlier = idempotency && (await earlierResult<CommentRow>(writing, idempotency, request));
    if (earlier) return (await present(writing, [earlier]))[0] as Comment;
    const row = await findAsActor(writing, entity, id);
    await requireGrant(writing, entity, row, 'comment');
    const comment = {
      id: app.newId(),
      at: writing.now,
      person: personOf(actor)?.id ?? null,
      text: readComment(given),
    };
    await commentsTable.insert(writing.transaction, {
      ...comment,
      entity: entity.name,
      record: id,
    });
    await notifyMentioned(writing, entity, id, comment.text);
    await queueCalls(writing, { entity, action: 'comment', before: row, after: row, input: null });
    if (idempotency) await keepResult(writing, idempotency, request, comment);
    writing.changeEvents.add(commentEvent(entity.name, id));
    return (await present(writing, [comment]))[0] as Comment;
  });
}
