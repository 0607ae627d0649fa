import type { DevCall } from '../../core/api/deliveries.ts';
import type { DEV_ROUTES } from '../../core/api/routes/dev.ts';
import { refusal } from '../../core/errors.ts';
import { writeJson } from '../../core/values/json.ts';
import type { Value } from '../../core/values/value.ts';
import { deliveryRows, describeDelivery } from '../../engine/calls/administration.ts';
import {
  attemptFor,
  type DeliveryRow,
  type HttpPayload,
  type Unsent,
} from '../../engine/calls/delivery.ts';
import { report } from '../../engine/calls/outbox.ts';
import type { Context } from '../../engine/context.ts';
import { personById } from '../../engine/people.ts';
import type { Handlers } from '../http/handlers.ts';
import { startSession } from '../identity/accounts.ts';
import { replaceCookie } from '../identity/entry.ts';
import type { DevSite } from '../site.ts';
import { composeMail } from '../workers/mail.ts';
import { previewDocument } from './documents.ts';

const shown = (text: Unsent) =>
  text.map((part) => (typeof part === 'string' ? part : `\${${part.env}}`)).join('');

function requestOf(row: DeliveryRow): DevCall['request'] {
  const { method, url, headers, body }: HttpPayload = JSON.parse(row.payload);
  return {
    method,
    url: shown(url),
    headers: Object.fromEntries(headers.map(({ name, value }) => [name, shown(value)])),
    body,
  };
}

/** What the author is shown of a delivery, in place of its being sent. */
const CONTENTS: Record<
  DeliveryRow['kind'],
  (context: Context, row: DeliveryRow) => Promise<Partial<DevCall>>
> = {
  http: async (_, row) => ({ request: requestOf(row) }),
  code: async () => ({}),
  email: async ({ app }, row) => ({ email: await composeMail(app, row) }),
  notify: async () => ({}),
};

async function describe(context: Context, row: DeliveryRow): Promise<DevCall> {
  return { ...(await describeDelivery(context, row)), ...(await CONTENTS[row.kind](context, row)) };
}

export const devHandlers = (dev: DevSite): Handlers<typeof DEV_ROUTES> => ({
  async 'POST /api/dev/session'(call, { body }) {
    const person = await personById(call.context, body.id);
    if (!person) throw refusal('BAD_REQUEST', (m) => m.requests.noSuchPerson, 'id');
    await replaceCookie(call, await startSession(call.app, person.id));
    return person;
  },
  async 'GET /api/dev/calls'({ context }) {
    const { items } = await deliveryRows(context, undefined, { limit: 200 });
    return { items: await Promise.all(items.map((row) => describe(context, row))) };
  },
  async 'POST /api/dev/calls/:id/reply'({ app }, input) {
    const { status = 200, body = null } = input.body;
    if (status < 100 || status > 599)
      throw refusal('BAD_REQUEST', (m) => m.requests.badStatus, 'status');
    const attempt = attemptFor(status, typeof body === 'string' ? body : writeJson(body as Value));
    if (!(await report(app, input.params.id, null, attempt)))
      throw refusal('WRONG_STATE', (m) => m.deliveries.notPending);
  },
  'GET /api/dev/documents/:entity/:id/:name': previewDocument,
  'POST /api/dev/migrate': (_, { body }) => dev.migrate(body.allowLossFor),
  'POST /api/dev/start-over': () => dev.startOver(),
  'GET /api/dev/backups': async () => ({ items: await dev.backups() }),
  'POST /api/dev/restore': (_, { body }) => dev.restore(body.name),
});
