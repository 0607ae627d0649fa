import { text as readText } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { readSheet } from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { entityNamed } from '../../src/engine/context.ts';
import { exportRecords } from '../../src/transfer/export/export.ts';
import { startApp } from '../support/app.js';
import { DATABASES } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { all, exported, faultsIn, imports, items, ORDERS, tryImport } from './support.js';

const TEXTS = [
  '=1+1',
  '+49 30',
  '-5',
  '@a',
  "'=b",
  "''-c",
  "'d",
  'NULL',
  "'NULL",
  '00123',
  '1e5',
  'a,"b"',
  '"q"',
  'x;y',
  'two\r\nlines',
  '<&>_x0041_\u0007',
  'Серу 👩‍🎨',
  'TRUE',
  '2024-01-15',
  '="x"',
];

/** Without what differs between two databases. */
const comparable = (records) =>
  JSON.parse(
    JSON.stringify(records, (key, value) =>
      ['id', 'version', 'updatedAt', 'updatedBy'].includes(key) ? undefined : value,
    ),
  );

describe.for(DATABASES.filter(({ skip }) => !skip))('$name', (database) => {
  test.for([
    ['csv', 'en-US'],
    ['csv', 'de'],
    ['xlsx', 'de'],
  ])('any values come back from %s in %s', async ([format, locale]) => {
    const { orNull, pick, some, times } = randomness(5);
    const sites = [
      await startApp(items(locale), database),
      await startApp(items(locale), database),
    ];
    const [from, to] = await Promise.all(sites.map((site) => site.person('Cleo', ['clerk'])));
    const records = times(40, (index) => ({
      name: TEXTS[index] ?? null,
      note: orNull(TEXTS),
      unitPrice: orNull(['-5.00', '9007199254740993.01', '0.07', '1000']),
      weight: orNull(['1.234', '-7.500']),
      count: orNull([0, -1200, 9007199254740991]),
      due: orNull(['0001-01-01', '1900-02-28', '2024-02-29']),
      seen: orNull([
        '2024-10-27T00:30:00Z',
        '2024-10-27T01:30:00Z',
        '2024-07-01T22:00:00.001Z',
        '2024-06-30T22:00:00Z',
      ]),
      lead: orNull(['-1h30m', '3d', '250ms']),
      active: pick([true, false]),
      grade: orNull(['inStock', 'A+', 'A-']),
      tags: some(['red', 'darkBlue']),
    }));
    await Promise.all(records.map((values) => from.create('Item', values)));
    const { files } = await imports(to, 'Item', await exported(from, 'Item', format), {
      adopt: true,
    });
    expect(
      files[0].columns.filter(({ use }) => use !== 'imported').map(({ name }) => name),
    ).toEqual(['id', 'version', 'updatedAt', 'updatedBy']);
    expect(comparable(await all(to, 'Item'))).toEqual(comparable(await all(from, 'Item')));
  });

  test('a record without a key is named by its composed title, as the reader sees it', async () => {
    const spec = `
entities:
  Budget:
    title: "{{ record.team }}, {{ string(record.year) }}"
    fields: { team: text, year: integer, follows: { type: ref, to: Budget } }
  Cost: { fields: { budget: { type: ref, to: Budget } } }
roles:
  chief:
    grants:
      - { entity: Budget, can: [read, export, adopt] }
      - { entity: Cost, can: [read, export, adopt] }
  clerk:
    grants:
      - { entity: Budget, can: [read], except: [team] }
      - { entity: Cost, can: [read, create, import, export] }`;
    const [from, to] = [await startApp(spec, database), await startApp(spec, database)];
    const [sender, receiver] = [
      await from.person('Chi', ['chief']),
      await to.person('Chi', ['chief']),
    ];
    const first = await from.system.create('Budget', { team: 'MARKER', year: 2025 });
    const second = await from.system.create('Budget', {
      team: 'MARKER',
      year: 2026,
      follows: first.id,
    });
    await from.system.create('Cost', { budget: second.id });
    for (const entity of ['Budget', 'Cost'])
      await imports(receiver, entity, await exported(sender, entity), { adopt: true });
    expect(await all(receiver, 'Cost')).toMatchObject([{ budget: { title: 'MARKER, 2026' } }]);
    expect((await all(receiver, 'Budget'))[1].follows.title).toBe('MARKER, 2025');
    const clerk = await from.person('Cleo', ['clerk']);
    expect(await exported(clerk, 'Cost')).not.toContain('MARKER');
    const { refused } = await tryImport(clerk, 'Cost', 'budget,other\n"MARKER, 2026",\n');
    expect(refused[0].errors[0].message).toContain('is not the title or id of any budget');
  });

  test('people come back through an ordinary import', async () => {
    const spec = `${ORDERS}  mover:\n    grants: [{ entity: User, can: [read, export] }]\n`;
    const [from, to] = [await startApp(spec, database), await startApp(spec, database)];
    const mover = await from.person('Mo', ['mover']);
    await from.system.create('User', {
      name: 'Eve',
      email: 'eve@example.com',
      manager: mover.id,
      active: false,
    });
    const [admin, content] = [await to.person('Ada', ['admin']), await exported(mover, 'User')];
    const { message } = await to.refuses('FORBIDDEN', () =>
      tryImport(admin, 'User', content, { adopt: true }),
    );
    expect(message).toContain('without adopting');
    await imports(admin, 'User', content);
    expect(await all(admin, 'User', { sort: 'name' })).toMatchObject([
      { name: 'Ada' },
      { name: 'Eve', active: false, manager: { title: 'Mo' } },
      { name: 'Mo', roles: ['mover'] },
    ]);
  });

  async function orders() {
    const site = await startApp(ORDERS, database);
    const [chief, clerk] = [
      await site.person('Chi', ['chief']),
      await site.person('Cleo', ['clerk']),
    ];
    return { site, chief, clerk };
  }
  async function filled() {
    const { site, chief, clerk } = await orders();
    const acme = await chief.create('Customer', { name: 'Acme', code: 'AC' });
    const hush = await chief.create('Customer', { name: 'MARKER', code: 'MARKER-1', secret: true });
    await chief.update('Customer', acme.id, { parent: hush.id, credit: 500 });
    const lines = [
      { product: 'Pen', quantity: 2 },
      { product: 'Ink', quantity: null },
    ];
    const mine = await chief.create('Order', {
      reference: 'mine',
      owner: clerk.id,
      customer: hush.id,
      copies: [acme.id, hush.id],
      margin: 'MARKER',
      lines,
    });
    await chief.create('Order', {
      reference: 'urgent',
      urgent: true,
      reason: 'MARKER',
      follows: mine.id,
      lines: [{ product: 'MARKER' }],
    });
    await chief.create('Order', { reference: 'MARKER', owner: null });
    await chief.do('Order', mine.id, 'approve');
    return { site, chief, clerk };
  }

  test.for(['csv', 'xlsx'])(
    'references, lines, states and numbers come back from %s',
    async (format) => {
      const [{ chief: from }, { chief: to }] = [await filled(), await orders()];
      for (const entity of ['Customer', 'Order'])
        await imports(to, entity, await exported(from, entity, format), { adopt: true });
      const request = { sort: 'createdAt' };
      for (const entity of ['Customer', 'Order'])
        expect(comparable(await all(to, entity, request))).toEqual(
          comparable(await all(from, entity, request)),
        );
    },
  );

  test('a value kept from when its field applied is adopted, but not imported', async () => {
    const [{ chief: from }, { chief: to }] = [await orders(), await orders()];
    const { id } = await from.create('Order', { urgent: true, reason: 'why' });
    await from.update('Order', id, { urgent: false });
    await imports(to, 'Order', await exported(from, 'Order'), { adopt: true });
    expect(await all(to, 'Order')).toMatchObject([{ urgent: false, reason: 'why' }]);
    expect(faultsIn(await tryImport(to, 'Order', 'urgent,reason\nno,why\n'))).toEqual([
      '2 reason READ_ONLY',
    ]);
  });

  test('an export holds only the records and fields that its grants cover', async () => {
    const { site, clerk } = await filled();
    const [csv, json] = [await exported(clerk, 'Order'), await exported(clerk, 'Order', 'json')];
    const sheet = JSON.stringify(await readSheet(await exported(clerk, 'Order', 'xlsx')));
    for (const text of [csv, json, sheet]) {
      expect(text).toContain('urgent');
      expect(text).not.toMatch(/MARKER|margin|ORD-0002/);
    }
    const [mine, urgent, ...others] = JSON.parse(json);
    expect([mine, others]).toEqual([(await all(clerk, 'Order'))[0], []]);
    expect(Object.keys(urgent)).toEqual(['id', 'version', 'state', 'reference', '_title', '_can']);
    expect(
      parse(csv, { columns: true }).map(
        (row) => `${row.reference} ${row.copies} ${row['lines.product']}`,
      ),
    ).toEqual(['mine AC Pen', 'mine AC Ink', 'urgent  ']);
    expect(await exported(clerk, 'Order', 'json', { where: "record.margin == 'MARKER'" })).toBe(
      '[\n]\n',
    );
    await site.refuses('FORBIDDEN', () => exported(clerk, 'Customer'));
    await site.refuses('FORBIDDEN', () => exported(clerk, 'Order', 'csv', { fields: ['margin'] }));
    await site.refuses('BAD_REQUEST', () =>
      exported(clerk, 'Order', 'csv', { where: 'record.nothing' }),
    );
  });

  test('an export follows the view, and guards text but not numbers', async () => {
    const site = await startApp(items(), database);
    const clerk = await site.person('Cleo', ['clerk']);
    await imports(
      clerk,
      'Item',
      'name,unitPrice,count,due,active\n=cmd() pen,-5,-1,2024-01-15,yes\n-3 pen,7,2,,\nink,9,3,,\npen,,4,,\n',
    );
    const view = {
      q: 'pen',
      where: 'record.count < 4',
      sort: '-count',
      fields: ['name', 'unitPrice', 'due', 'active'],
    };
    expect(await exported(clerk, 'Item', 'csv', view)).toBe(
      "name,unitPrice,due,active\r\n'-3 pen,7.00,,false\r\n'=cmd() pen,-5.00,2024-01-15,true\r\n",
    );
    expect(await readSheet(await exported(clerk, 'Item', 'xlsx', view))).toEqual([
      view.fields,
      ['-3 pen', 7, null, false],
      ['=cmd() pen', -5, new Date('2024-01-15'), true],
    ]);
  });
});

describe.for(DATABASES.filter(({ skip }) => !skip))('$name', (database) => {
  test('an export of several pages has each record once, whatever is edited meanwhile', async () => {
    const site = await startApp(
      items('en-GB', '  editor: { grants: [{ entity: Item, can: [read, update] }] }'),
      database,
    );
    const clerk = await site.person('Cleo', ['clerk', 'editor']);
    const counts = Array.from({ length: 25_010 }, (_, index) => index % 7);
    await imports(clerk, 'Item', `count\n${counts.join('\n')}`);
    const rowsIn = (csv) => parse(csv, { from: 2 });
    const view = { sort: '-count', fields: ['id', 'count'] };
    const quiet = rowsIn(await exported(clerk, 'Item', 'csv', view));
    expect(quiet.map(([, count]) => count).join()).toBe(counts.sort().reverse().join());
    const ids = quiet.map(([id]) => id);
    expect(new Set(ids).size).toBe(counts.length);

    // The first page has been read by now. One record leaves it for the second, and one the reverse.
    const context = clerk.context();
    const download = await exportRecords(context, entityNamed(context.app, 'Item'), {
      ...view,
      format: 'csv',
    });
    await clerk.update('Item', ids[0], { count: -1 });
    await clerk.update('Item', ids.at(-1), { count: 7 });
    expect(rowsIn(await readText(download)).map(([id]) => id)).toEqual(ids);
  }, 120_000);
});
