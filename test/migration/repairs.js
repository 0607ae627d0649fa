import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clientFor } from '../../src/engine/client.ts';
import { addComment } from '../../src/engine/comments.ts';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { storeUpload } from '../../src/engine/files/storage.ts';
import { personById } from '../../src/engine/people.ts';
import { saveView } from '../../src/engine/saved-views.ts';
import { write } from '../../src/engine/write/write.ts';
import { ROOT } from '../support/available.js';

export const FORMAT_1 = join(ROOT, 'test/fixtures/format-1');
export const REPAIRS = readFileSync(join(FORMAT_1, 'app.yaml'), 'utf8');

/** Gives every field type and the product's own tables something to hold. Gives the fitter. */
export async function fillRepairs(app, photoBytes) {
  const system = clientFor(app, () => 'system');
  const ann = await system.create('User', {
    name: 'Ann Example',
    email: 'ann@example.com',
    roles: ['admin', 'fitter'],
  });
  const bo = await system.create('User', {
    name: 'Bo Example',
    email: 'bo@example.com',
    roles: ['fitter'],
  });
  await system.update('User', ann.id, { manager: bo.id });
  const actor = await personById(contextOf(app, 'system'), ann.id);
  const [client, entity] = [clientFor(app, () => actor), entityNamed(app, 'Job')];
  const upload = async (field, name, bytes) =>
    (await storeUpload(contextOf(app, actor), { entity, field, name, content: [bytes] })).id;
  const customer = await client.create('Customer', {
    name: 'Café Zürich',
    email: 'cafe@example.com',
    website: 'https://example.com/a?b=1',
  });
  const job = await client.create('Job', {
    summary: '00123',
    notes: 'One\r\n"two" \\ $1 \u2028 🪑',
    customer: customer.id,
    crew: [bo.id, ann.id],
    visits: -Number.MAX_SAFE_INTEGER,
    weight: '-0.0001',
    insured: '9007199254740993.01',
    urgent: true,
    dueOn: '0001-01-01',
    calledAt: '2026-03-29T01:30:00.123Z',
    effort: '1d2h3ms',
    size: 'large',
    trades: ['metal', 'wood'],
    photo: await upload('photo', 'chair.bin', photoBytes),
    papers: [await upload('papers', 'quote.txt', Buffer.from('A quote'))],
    parts: [
      { name: 'Leg', price: '12.50', fitters: [bo.id] },
      {
        name: 'Glue',
        price: '0.10',
        invoice: await upload('parts.invoice', 'glue.txt', Buffer.from('Paid')),
      },
    ],
  });
  await client.update('Job', job.id, { size: 'small', parts: job.parts.toReversed() });
  await addComment(app, actor, entity, job.id, 'The legs are oak.');
  await client.do('Job', job.id, 'finish');
  const idempotency = { caller: ann.id, key: 'first' };
  await write(app, actor, { action: 'create', entity, values: {} }, { idempotency });
  await client.delete('Job', (await client.create('Job', { summary: 'A mistake' })).id);
  await saveView(app, actor, { name: 'By size', url: '/_/records/Job?sort=size' });
  return actor;
}
