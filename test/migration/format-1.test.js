import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readInbox } from '../../src/engine/calls/inbox.ts';
import { claim, report } from '../../src/engine/calls/outbox.ts';
import { readComments } from '../../src/engine/comments.ts';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { personByEmail } from '../../src/engine/people.ts';
import { savedViews } from '../../src/engine/saved-views.ts';
import { fireDueTimers } from '../../src/engine/timers/fire.ts';
import { write } from '../../src/engine/write/write.ts';
import { matchesPassword, storedPassword } from '../../src/server/identity/passwords.ts';
import { DATABASES } from '../support/databases.js';
import { FORMAT_1, REPAIRS } from './repairs.js';
import { emptyLocation, everything, expectFreshSchema, Live, ninefold } from './support.js';

const EXPECTED = JSON.parse(readFileSync(join(FORMAT_1, 'expected.json'), 'utf8'));

async function expectWhole(kind, location) {
  const live = await Live.start(kind, REPAIRS, location);
  const { app, system } = live;
  // A later version may tell more about a record, but nothing else.
  expect(await everything(app)).toMatchObject(EXPECTED);
  await expectFreshSchema(app, kind);

  const [context, entity] = [contextOf(app, 'system'), entityNamed(app, 'Job')];
  const [billing, open] = EXPECTED.Job;
  const [ann, bo] = await Promise.all(
    ['ann', 'bo'].map((name) => personByEmail(context, `${name}@example.com`)),
  );
  expect(await live.column('Job', 'id', { q: 'zurich glue' })).toEqual([billing.id]);
  expect((await readComments(context, entity, billing.id, {})).items).toMatchObject([
    { text: 'The legs are oak.' },
  ]);
  expect((await readInbox(context, bo, {})).items).toMatchObject([{ subject: 'New: 00123' }]);
  expect(await savedViews(app, ann)).toMatchObject([{ name: 'By size' }]);
  expect(
    await matchesPassword(await storedPassword(app.database, ann.id), 'an example password'),
  ).toBe(true);
  const idempotency = { caller: ann.id, key: 'first' };
  expect(
    await write(app, ann, { action: 'create', entity, values: {} }, { idempotency }),
  ).toMatchObject({ id: open.id });

  const [delivery] = await claim(app, 'bill', 10);
  expect(JSON.parse(JSON.parse(delivery.payload).body)).toEqual({
    job: 'J-2026-001',
    total: '12.60',
  });
  await report(app, delivery.id, delivery.lease, { result: 'success', status: 200 });
  expect(await system.create('Job', {})).toMatchObject({ number: 'J-2026-004' });
  live.time += 36_500 * 86_400_000;
  await fireDueTimers(app);
  expect(await live.column('Job', 'state')).toEqual(['billed', 'lapsed', 'lapsed']);

  await live.change(REPAIRS.replace('visits: integer', 'trips: { type: text, was: visits }'));
  expect(await live.column('Job', 'trips')).toEqual(['-9007199254740991', null, null]);
}

test('a SQLite database of format 1 opens whole', async () => {
  const location = await emptyLocation(DATABASES[0]);
  copyFileSync(join(FORMAT_1, 'data.db'), location);
  await expectWhole(DATABASES[0], location);
});

describe.each(DATABASES)('on $name', (kind) => {
  test.skipIf(kind.skip)('a backup of format 1 restores whole', async () => {
    const [location, file] = [await emptyLocation(kind), join(FORMAT_1, 'data.backup')];
    expect(await ninefold('restore', FORMAT_1, file, '--database', location)).toMatchObject({
      status: 0,
    });
    await expectWhole(kind, location);
  });
});
