import type { DevCall } from '../../core/api/deliveries.ts';
import { refusal } from '../../core/errors.ts';
import { writeJson } from '../../core/values/json.ts';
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
import type { Route } from '../http/call.ts';
import { startSession } from '../identity/accounts.ts';
import { composeMail } from '../workers/mail.ts';
import { enter } from './identity.ts';

const shown = (text: Unsent) =>
  text.map((part) => (typeof part === 'string' ? part : `\${${part.env}}`)).join('');

async function describe(context: Context, row: DeliveryRow): Promise<DevCall> {
  const delivery = await describeDelivery(context, row);
  if (row.kind === 'email') return { ...delivery, email: await composeMail(context.app, row) };
  if (row.kind !== 'http') return delivery;
  const { method, url, headers, body }: HttpPayload = JSON.parse(row.payload);
  return {
    ...delivery,
    request: {
      method,
      url: shown(url),
      headers: Object.fromEntries(headers.map(({ name, value }) => [name, shown(value)])),
      body,
    },
  };
}

/** These exist under `dev` alone. */
export const DEV_ROUTES: Route[] = [
  {
    method: 'POST',
    path: '/api/dev/session',
    async handle(call) {
      const person = await personById(call.context, call.text('id'));
      if (!person) throw refusal('BAD_REQUEST', 'There is no such person.', 'id');
      return enter(call, await startSession(call.app, person.id));
    },
  },
  {
    method: 'GET',
    path: '/api/dev/calls',
    async handle({ context }) {
      const { items } = await deliveryRows(context, undefined, { limit: 200 });
      return { items: await Promise.all(items.map((row) => describe(context, row))) };
    },
  },
  {
    method: 'POST',
    path: '/api/dev/calls/:id/reply',
    async handle(call) {
      const [status = 200, body = null] = [call.integer('status'), call.body.body];
      if (status < 100 || status > 599)
        throw refusal('BAD_REQUEST', '`status` is from 100 to 599.', 'status');
      const attempt = attemptFor(status, typeof body === 'string' ? body : writeJson(body));
      if (!(await report(call.app, call.id, null, attempt)))
        throw refusal('WRONG_STATE', 'This call is not pending.');
    },
  },
  {
    method: 'POST',
    path: '/api/dev/migrate',
    handle: (call) => call.site.dev?.migrate(call.optionalText('allowLossFor')),
  },
  { method: 'POST', path: '/api/dev/start-over', handle: ({ site }) => site.dev?.startOver() },
  {
    method: 'GET',
    path: '/api/dev/backups',
    handle: async ({ site }) => ({ items: await site.dev?.backups() }),
  },
  {
    method: 'POST',
    path: '/api/dev/restore',
    handle: (call) => call.site.dev?.restore(call.text('name')),
  },
];
