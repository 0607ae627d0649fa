import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { openApp } from '../../src/engine/open.ts';
import { openDatabase } from '../../src/store/open.ts';
import { writeBackup } from '../../src/transfer/backup/backup.ts';
import { restoreBackup } from '../../src/transfer/backup/restore.ts';
import { emptyLocation, everything, folder, Live } from '../migration/support.js';
import { onEachDatabase } from '../support/databases.js';

const ORG = 'org: { type: ref, to: Org, required: true }';

const spec = ({ job = '', offer = '', org = ORG, name = 'Offer' } = {}) => `
entities:
  Org: { fields: { name: text } }
  Job: { ${job} fields: { name: text, ${org} } }
  ${name}:
    { ${offer} number: "O-{0}", fields: {
      job: { type: ref, to: Job, required: true },
      code: { type: text, unique: true },
      others: { type: lines, fields: { jobs: { type: refs, to: Job } } } } }
`;
const WITHIN = { job: 'within: org,', offer: 'within: job.org,' };

onEachDatabase((database) => {
  test('within can be added, renamed, backed up and removed', async () => {
    const live = await Live.start(database, spec());
    const make = async (entity, values) => (await live.system.create(entity, values)).id;
    const [acme, bolt] = [await make('Org', {}), await make('Org', {})];
    const [cook, pilot] = [await make('Job', { org: acme }), await make('Job', { org: bolt })];
    const crossing = await make('Offer', { job: cook, code: 'x', others: [{ jobs: [pilot] }] });
    await make('Offer', { job: pilot });
    expect(await live.refused(spec(WITHIN))).toEqual([
      expect.stringContaining('1 offer refers to a record within another organisation'),
    ]);
    await live.system.update('Offer', crossing, { others: [] });
    expect((await live.change(spec(WITHIN))).join()).toContain('Now within `job.org`');
    const twin = await make('Offer', { job: pilot, code: 'x' });
    const numbers = async (id, entity = 'Offer') =>
      (await live.system.within(id).list(entity)).items.map(({ number }) => number);
    expect([await numbers(acme), await numbers(bolt)]).toEqual([['O-1'], ['O-2', 'O-3']]);

    await live.change(
      spec({
        job: 'within: firm,',
        offer: 'within: job.firm, was: Offer,',
        org: 'firm: { type: ref, to: Org, required: true, was: org }',
        name: 'Bid',
      }),
    );
    const third = await make('Bid', { job: cook });
    expect(await numbers(acme, 'Bid')).toEqual(['O-1', 'O-3']);

    const [file, location] = [join(folder(), 'backup'), await emptyLocation(database)];
    await writeBackup(live.app.database, file);
    await restoreBackup(live.app.model, file, location);
    const copy = await openApp(live.app.model, await openDatabase(location));
    onTestFinished(() => copy.database.close());
    expect(await everything(copy)).toEqual(await everything(live.app));
    expect(
      (
        await clientFor(copy, () => 'system')
          .within(acme)
          .list('Bid')
      ).items,
    ).toHaveLength(2);

    const without = spec({ name: 'Bid', org: 'firm: { type: ref, to: Org, required: true }' });
    expect(await live.refused(without)).toEqual([
      expect.stringContaining('share their `number`'),
      expect.stringContaining('share their `code`'),
    ]);
    await live.system.delete('Bid', twin);
    await live.system.delete('Bid', third);
    await live.change(without);
    expect((await live.system.create('Bid', { job: cook })).number).toBe('O-4');
  });

  test.each([
    ['within: job.org, number: "B-{0}",', 'when its path changes'],
    ['', 'when it is added'],
  ])('a series with %s goes on without a gap %s', async (former) => {
    const bills = (keys) => `
entities:
  Org: { fields: { name: text } }
  Job: { within: org, fields: { org: { type: ref, to: Org, required: true } } }
  Bill:
    { ${keys} fields: {
      job: { type: ref, to: Job, required: true },
      org: { type: ref, to: Org, required: true, default: =record.job.org } } }
`;
    const live = await Live.start(database, bills(former));
    const newJob = async () =>
      live.system.create('Job', { org: await live.system.create('Org', {}) });
    const [busy, quiet] = [await newJob(), await newJob()];
    for (const job of [busy, busy, busy, quiet]) await live.system.create('Bill', { job });
    await live.change(bills('within: org, number: "B-{0}",'));
    expect((await live.system.create('Bill', { job: quiet })).number).toBe('B-2');
    expect((await live.system.create('Bill', { job: busy })).number).toBe('B-4');
  });

  test('records that were there before need an organisation, which a default may give', async () => {
    const live = await Live.start(database, spec({ org: 'note: text' }));
    const { id: acme } = await live.system.create('Org', {});
    const { id: job } = await live.system.create('Job', {});
    await live.system.create('Offer', { job });
    expect(await live.refused(spec(WITHIN))).toEqual([
      expect.stringContaining('1 job has no `org`'),
      expect.stringContaining('1 offer has no `job.org`'),
    ]);
    const org = 'org: { type: ref, to: Org, required: true, default: =Org.first() }';
    await live.change(spec({ ...WITHIN, org }));
    expect((await live.system.within(acme).list('Offer')).items).toHaveLength(1);
    expect((await live.system.create('Offer', { job })).number).toBe('O-2');
  });
});
