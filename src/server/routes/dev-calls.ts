import type { DevCall } from '../../core/api/deliveries.ts';
import type { DEV_ROUTES } from '../../core/api/routes/dev.ts';
import { messageOf, Refusal, refusal } from '../../core/errors.ts';
import { BoundedCache } from '../../core/memo.ts';
import { effectsEndpointAt } from '../../core/model/endpoint.ts';
import { writeJson } from '../../core/values/json.ts';
import { timeText } from '../../core/values/time.ts';
import type { Value } from '../../core/values/value.ts';
import { deliveryRows, describeDelivery } from '../../engine/calls/administration.ts';
import {
  attemptFor,
  type DeliveryRow,
  type HttpPayload,
  type Unsent,
} from '../../engine/calls/delivery.ts';
import { report } from '../../engine/calls/outbox.ts';
import { messagesOf } from '../../engine/context.ts';
import { receive } from '../../engine/endpoints/receive.ts';
import { withLinks } from '../../engine/links/unsent.ts';
import { notificationsTable } from '../../store/tables/notifications.ts';
import { ACCOUNT_MAIL, outboxTable } from '../../store/tables/outbox.ts';
import type { ApiRequest } from '../http/api-request.ts';
import { startDownload } from '../http/download.ts';
import type { Handlers } from '../http/handlers.ts';
import { type Composed, composeMail } from '../mail/compose.ts';
import type { Site } from '../site.ts';
import { heldQuestions } from '../workers/ask.ts';
import { writtenBody } from '../workers/form-body.ts';

// What `dev` shows in place of sending, and how its author answers for other systems.

const shown = (text: Unsent) =>
  text.map((part) => (typeof part === 'string' ? part : `\${${part.env}}`)).join('');

async function requestOf({ app }: Site, row: DeliveryRow): Promise<DevCall['request']> {
  const { content: payload } = await withLinks<Partial<HttpPayload>>(
    app,
    row.id,
    JSON.parse(row.payload),
  );
  // An erasure has emptied it.
  if (!payload.url) return undefined;
  const { method, url, headers } = payload as HttpPayload;
  return {
    method,
    url: shown(url),
    headers: Object.fromEntries(headers.map(({ name, value }) => [name, shown(value)])),
    body: writtenBody(payload as HttpPayload)?.text ?? null,
  };
}

const composed = new BoundedCache<string, Promise<Composed>>(300);

/** The page asks again and again, and a link must stay the same, so each mail is made once. */
async function mailOf(site: Site, row: DeliveryRow): Promise<Composed> {
  const notes = await notificationsTable.inMail(site.app.database, row.id);
  if (notes.length === 0 && row.call !== ACCOUNT_MAIL) return {};
  return composed.get(`${site.dev?.generation} ${row.id} ${notes.length}`, () =>
    composeMail(site, row).catch((error) => {
      if (error instanceof Refusal) return { reason: messageOf(error) };
      throw error;
    }),
  );
}

const CONTENTS: Record<
  DeliveryRow['kind'],
  (site: Site, row: DeliveryRow) => Promise<Partial<DevCall>>
> = {
  http: async (site, row) => ({ request: await requestOf(site, row) }),
  code: async () => ({}),
  async email(site, row) {
    const { mail, reason } = await mailOf(site, row);
    const why = reason && { reason: reason(messagesOf(site.app)) };
    if (!mail) return { ...why };
    const { html: _, attached, ...email } = mail;
    return { ...why, email: { ...email, attachments: attached.map(({ name }) => name) } };
  },
  notify: async () => ({}),
};

async function describe({ site, context }: ApiRequest, row: DeliveryRow): Promise<DevCall> {
  return { ...(await describeDelivery(context, row)), ...(await CONTENTS[row.kind](site, row)) };
}

/** The calls that transitions have asked for, as if they were deliveries. */
const heldRows = () =>
  [...heldQuestions.values()].map(
    ({ question, at, answer }) =>
      ({
        ...question,
        ...{ status: answer ? 'delivered' : 'pending', attempts: 0, created_at: timeText(at) },
        ...{ stay: null, recipient: null, person: null, due_at: null, lease: null },
        ...{ reason: null, reply: null, answer: null, quoted: null },
      }) satisfies DeliveryRow,
  );

type Keys =
  | 'GET /api/dev/calls'
  | 'POST /api/dev/calls/:id/reply'
  | 'GET /api/dev/calls/:id/parts/:name'
  | 'POST /api/dev/receive';

export const DEV_CALL_HANDLERS: Handlers<Pick<typeof DEV_ROUTES, Keys>> = {
  async 'GET /api/dev/calls'(call) {
    const { items } = await deliveryRows(call.context, undefined, { limit: 200 });
    return {
      items: await Promise.all([...heldRows(), ...items].map((row) => describe(call, row))),
    };
  },
  async 'POST /api/dev/calls/:id/reply'({ app }, input) {
    const { status = 200, body = null } = input.body;
    if (status < 100 || status > 599)
      throw refusal('BAD_REQUEST', (m) => m.requests.badStatus, 'status');
    const attempt = attemptFor(status, typeof body === 'string' ? body : writeJson(body as Value));
    const held = [...heldQuestions.values()].find(
      ({ question }) => question.id === input.params.id,
    );
    if (held) held.answer = attempt;
    else if (!(await report(app, input.params.id, null, attempt)))
      throw refusal('WRONG_STATE', (m) => m.deliveries.notPending);
  },
  async 'GET /api/dev/calls/:id/parts/:name'(call, { params }) {
    const row = await outboxTable.byId(call.app.database, params.id);
    const { mail } = row?.kind === 'email' ? await mailOf(call.site, row) : {};
    if (mail && params.name === 'html') {
      const policy =
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; sandbox allow-popups allow-popups-to-escape-sandbox";
      call.reply.type('text/html; charset=utf-8').header('content-security-policy', policy);
      return Buffer.from(mail.html.replace('<head>', '<head><base target="_blank">'));
    }
    const file = mail?.attached[Number(params.name)];
    if (!file) throw refusal('NOT_FOUND', (m) => m.requests.nothingHere);
    startDownload(
      call,
      { ...file, size: file.bytes.length },
      { inline: true, held: file.bytes.length },
    );
    return file.bytes;
  },
  async 'POST /api/dev/receive'({ app }, { body }) {
    const endpoint = effectsEndpointAt(app.model, body.route);
    if (!endpoint) throw refusal('NOT_FOUND', (m) => m.requests.nothingHere);
    return { outcome: await receive(app, endpoint, body.body) };
  },
};
