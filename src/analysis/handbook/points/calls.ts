import { rolesOf } from '../../../core/access/actor.ts';
import type { Block } from '../../../core/api/handbook.ts';
import { itemType } from '../../../core/expression/types.ts';
import { byKind } from '../../../core/kinds.ts';
import type { Call, HttpRequest, Payload, Recipient, Trigger } from '../../../core/model/call.ts';
import type { CallAction } from '../../../core/model/call-kinds.ts';
import { type Book, fill, lines, table } from '../book.ts';
import { conditionInWords, templateInWords, valueInWords } from '../clauses.ts';

/** `user` is not put as "you" here, since the reader is seldom the one who sets a call off. */
const SETTING = { addressed: false };

/** The host alone: the rest of an address, as of a webhook, may be its secret. */
function destination(book: Book, { url: [first] }: HttpRequest): string {
  if (typeof first === 'string') return /^\w+:\/\/(?:[^/?#]*@)?([^/?#]*)/.exec(first)?.[1] || '…';
  return first && 'env' in first ? fill(book.words.calls.variable, first.env) : '…';
}

/** Literal values are left out, since a key may be among them. */
function carried(book: Book, payload: Payload): string[] {
  if ('list' in payload) return payload.list.flatMap((item) => carried(book, item));
  if ('each' in payload)
    return [valueInWords(book, payload.each, SETTING), ...carried(book, payload.values)];
  if ('entries' in payload) return payload.entries.flatMap(({ value }) => carried(book, value));
  return payload.value.root.kind === 'literal' ? [] : [valueInWords(book, payload.value, SETTING)];
}

function mayReachReader(book: Book, recipient: Recipient): boolean {
  if ('role' in recipient)
    return book.reader !== undefined && rolesOf(book.reader.person).includes(recipient.role);
  const { root } = recipient.value;
  return itemType(root.type).kind === 'record' && book.canDescribe(root);
}

/** A reader learns only of the notifications that they may get. */
const actionInWords = byKind<CallAction, string[], [Book]>({
  notify: ({ to, subject, attach = [], invite }, book) => {
    const words = book.words.calls;
    const people = to
      .filter((recipient) => !book.reader || mayReachReader(book, recipient))
      .map((recipient) =>
        'role' in recipient
          ? fill(words.role, book.quoted(book.roleLabels([recipient.role])))
          : valueInWords(book, recipient.value, SETTING),
      );
    if (people.length === 0) return [];
    const attached = attach.map((it) =>
      'document' in it ? book.quoted([it.document.label]) : valueInWords(book, it.files, SETTING),
    );
    return lines(
      fill(words.notify, book.list(people)),
      !book.reader && fill(words.subject, templateInWords(book, subject, SETTING)),
      !book.reader && attached.length > 0 && fill(words.attach, book.list(attached)),
      !book.reader && invite && fill(words.invite, book.quoted(book.roleLabels([invite]))),
    );
  },
  http: (request, book) => {
    if (book.reader) return [];
    const words = book.words.calls;
    const body = request.body ? carried(book, request.body) : [];
    return lines(
      fill(words.http, request.method, destination(book, request)),
      body.length > 0 && fill(words.body, body.join('; ')),
      request.sign && words.signed,
    );
  },
  code: (code, book) =>
    book.reader ? [] : [fill(book.words.calls.code, code.export, code.module)],
});

function outcome(book: Book, { entity, action, success, failure }: Trigger): string[] {
  const words = book.words.calls;
  const what = actionInWords(action, book);
  if (what.length === 0) return [];
  const step = (name: string) => book.quoted([book.actionLabel(book.entity(entity), name)]);
  return lines(
    what,
    success && fill(words.success, step(success.transition)),
    failure && fill(words.failure, step(failure.transition)),
  );
}

function scheduledRows(book: Book, { label, help, schedule }: Call): string[][][] {
  const what = schedule ? actionInWords(schedule.action, book) : [];
  if (!schedule || what.length === 0) return [];
  const when = lines(
    fill(book.words.calls.schedule, schedule.cron, book.model.purpose.timezone),
    !book.reader &&
      schedule.when &&
      fill(book.words.onlyIf, conditionInWords(book, schedule.when, SETTING)),
  );
  return [[book.reader ? [] : lines(label, help), when, what]];
}

export function callBlocks(book: Book, title: string): Block[] {
  const words = book.words.calls;
  const rows = book.model.calls.flatMap(({ label, help, triggers }) =>
    book.entities.flatMap((entity) => {
      const own = triggers.filter((trigger) => trigger.entity === entity.name);
      const [first] = own;
      const what = first && book.may(entity.name, 'read') ? outcome(book, first) : [];
      if (!first || what.length === 0) return [];
      const events = own.map(({ event }) => book.actionLabel(entity, event));
      const when = lines(
        fill(words.event, entity.label, book.quoted(events, 'disjunction')),
        first.when && fill(book.words.onlyIf, conditionInWords(book, first.when, SETTING)),
      );
      return [[book.reader ? [] : lines(label, help), when, what]];
    }),
  );
  return table(title, words.head, [
    ...rows,
    ...book.model.calls.flatMap((call) => scheduledRows(book, call)),
  ]);
}
