import { expect, test } from 'vitest';
import { runSchedules } from '../../src/engine/calls/schedules.ts';
import { openApp } from '../../src/engine/open.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { launch } from '../support/process.js';
import { eventually, httpReceiver } from '../support/receivers.js';
import { folderWith } from './support.js';

const nightly = (cron) => `
purpose: { timezone: Europe/Berlin }
entities: { Thing: { fields: { name: text } } }
calls:
  sync:
    schedule: "${cron}"
    http: { url: "{{ env.SYNC_URL }}", body: { things: =Thing.size() } }
`;
const MINUTE = 60_000;

onEachDatabase((kind) => {
  /** The times of the runs, when two servers look every ten minutes for two days. */
  async function runsFrom(now, cron) {
    const site = await startApp(nightly(cron), kind, { now });
    const { model, database, clock } = site.app;
    const second = await openApp(model, database, { clock });
    for (let step = 0; step <= 2 * 24 * 6; step++) {
      await Promise.all([site.app, second].map(runSchedules));
      await site.wait(10 * MINUTE);
    }
    const times = await database.cells('SELECT created_at FROM nf_outbox ORDER BY 1');
    return times.map(([time]) => time.slice(5, 16));
  }

  test('a time that the spring change skips runs once', async () => {
    expect(await runsFrom('2026-03-28T12:00:00Z', '30 2 * * *')).toEqual([
      '03-29T01:30',
      '03-30T00:30',
    ]);
  });

  test('a time that the autumn change repeats runs once', async () => {
    expect(await runsFrom('2026-10-24T12:00:00Z', '30 2 * * *')).toEqual([
      '10-25T01:30',
      '10-26T01:30',
    ]);
  });

  test('after a week of downtime, three processes that start together make one run', async () => {
    const receiver = await httpReceiver();
    const folder = folderWith({
      'app.yaml': nightly(`0 ${(new Date().getUTCHours() + 12) % 24} * * *`),
    });
    const site = await startApp(folder, kind, {
      now: new Date(Date.now() - 7 * 24 * 60 * MINUTE).toISOString(),
    });
    await runSchedules(site.app);
    await site.system.create('Thing', {});
    const servers = [1, 2, 3].map(() =>
      launch(['serve', folder, '--database', site.location, '--port', '0'], {
        env: { SYNC_URL: receiver.url },
      }),
    );
    await Promise.all(servers.map((server) => server.address()));
    const statuses = async () =>
      (await site.app.database.cells('SELECT status FROM nf_outbox')).flat();
    await eventually(async () => expect(await statuses()).toContain('delivered'));
    await Promise.all(servers.map((server) => server.stop()));
    expect(await statuses()).toEqual(['delivered']);
    expect(receiver.requests.map(({ body }) => JSON.parse(body))).toEqual([{ things: 1 }]);
  });
});
