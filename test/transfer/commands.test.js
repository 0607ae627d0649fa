import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { startDev } from '../../src/server/dev.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { startApp } from '../support/app.js';
import { ROOT } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { fileWith, items, ORDERS, workbook } from './support.js';

const node = (...args) =>
  spawn(process.execPath, ['--import', 'tsx', ...args], {
    cwd: ROOT,
    env: { ...process.env, DATABASE_URL: '' },
  });

async function ninefold(...args) {
  const child = node('src/cli/main.ts', ...args);
  const [out, err, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, out, err };
}

test('import and export', async () => {
  const { path: spec } = fileWith(items(), 'app.yaml');
  const site = await startApp(spec);
  await site.person('Cleo', ['clerk']);
  const common = ['--as', 'cleo@example.com', '--database', site.location];
  const { path } = fileWith('What,count,Colour\nPen,1,red\nInk,two,blue\n');
  const refused = await ninefold('import', spec, 'Item', path, ...common);
  expect(refused).toEqual({
    status: 1,
    out: `${path}: Columns that match no field: What, Colour.\n`,
    err: `${path}, line 3: WRONG_TYPE: Count must be a whole number, not "two".\n1 row was refused. Nothing was stored.\n`,
  });
  const mapped = ['import', spec, 'Item', path, '--map', 'What=name', '--skip', 'count', ...common];
  const checked = await ninefold(...mapped, '--dry-run', '--json');
  expect([checked.status, JSON.parse(checked.out).outcome]).toEqual([0, 'checked']);
  expect((await ninefold(...mapped)).out).toContain('Imported 2 records.');
  const exported = await ninefold(
    'export',
    spec,
    'Item',
    '--fields',
    'name',
    '--sort',
    'name',
    ...common,
  );
  expect(exported).toEqual({ status: 0, out: 'name\r\nInk\r\nPen\r\n', err: '' });
  expect((await ninefold('export', spec, 'Item')).status).toBe(2);
});

/** Imports in a process that kills itself at its nth statement, or just before or after the commit. */
const KILLED = `
import { contextOf } from './src/engine/context.ts';
import { personByEmail } from './src/engine/people.ts';
import { openStored } from './src/server/application.ts';
import { loadSpecification } from './src/spec/load.ts';
import { importFile } from './src/transfer/import/import.ts';
const [spec, location, path, moment] = process.argv.slice(1);
const app = await openStored(loadSpecification(spec).model, location, {});
const { transaction } = app.database;
let statements = 0;
const dieAt = (now) => String(now) === moment && process.kill(process.pid, 'SIGKILL');
app.database.transaction = (work, options) =>
  transaction((connection) => {
    const run = connection.run.bind(connection);
    connection.run = async (sql, parameters) => {
      dieAt(sql === 'COMMIT' ? 'before' : ++statements);
      const changed = await run(sql, parameters);
      if (sql === 'COMMIT') dieAt('after');
      return changed;
    };
    return work(connection);
  }, options);
const person = await personByEmail(contextOf(app, 'system'), 'chi@example.com');
await importFile(contextOf(app, person), { into: 'Order', file: { path, name: path } });
await app.database.close();`;

describe.for(DATABASES.filter(({ skip }) => !skip))('$name', (database) => {
  test('killing an import leaves the state before it or after it', async () => {
    const { path: spec } = fileWith(ORDERS, 'app.yaml');
    const site = await startApp(spec, database);
    await site.person('Chi', ['chief']);
    // More than one batch.
    const rows = Array.from({ length: 1100 }, (_, index) => `R${index % 110},Pen`);
    const { path } = fileWith(`reference,product\n${rows.join('\n')}`);
    const before = await site.dump();
    for (const moment of ['40', '1600', 'before', 'after']) {
      expect(await site.dump(), `on the way to ${moment}`).toBe(before);
      const child = node(
        '--input-type=module',
        '--eval',
        KILLED,
        spec,
        site.location,
        path,
        moment,
      );
      const [err, [, signal]] = await Promise.all([text(child.stderr), once(child, 'close')]);
      expect([signal, err]).toEqual(['SIGKILL', '']);
    }
    const tables = JSON.parse(await site.dump());
    const lines = Object.entries(tables).find(([name]) => /^Order.+lines$/.test(name))[1];
    expect([
      tables.Order.length,
      lines.length,
      tables.nf_timers.length,
      tables.nf_history.length,
    ]).toEqual([110, 1100, 110, 111]);
  });
});

describe('init --from', () => {
  async function init(content, name, ...options) {
    const { path } = fileWith(content, name);
    const folder = join(dirname(path), 'app');
    return { folder, ...(await ninefold('init', folder, '--from', path, ...options)) };
  }

  /** What the one demo person sees under `dev`. */
  async function recordsIn(folder) {
    expect(loadSpecification(folder).diagnostics).toEqual([]);
    const server = await startDev(folder, 0, () => undefined);
    onTestFinished(() => server.close());
    const http = httpClient(server.url);
    const [{ id }] = (await http.get('/api/app')).body.dev.people;
    const cookie = (await http.post('/api/dev/session', { id })).headers
      .get('set-cookie')
      .split(';')[0];
    return async (entity) =>
      (await http.get(`/api/records/${entity}`, undefined, { cookie })).body.items;
  }

  test('infers types and choices, and loads the rows', async () => {
    const content = `Our stock

ID;Name;State;Price;Größe (m);Postcode;Since;Last seen;In use;E-mail;2024;Имя;Notes;Name
007;Pen;Open;1.234,50 €;0,125;10115;15.01.2024;2024-01-15 09:30;yes;a@example.com;1;а;"a
b";x
008;Ink;closed;2 €;2;20095;01.02.2024;;no;;2;б;;y
009;Pad;open;;;80331;;;;;3;в;;z
010;Nib;closed;;;50667;;;;;4;г;;w
`;
    const { status, out, err, folder } = await init(content, 'stock_items.csv');
    expect([status, err]).toEqual([0, '']);
    expect(out).toContain('StockItem: 14 fields, 4 records.');
    expect(readFileSync(join(folder, 'app.yaml'), 'utf8')).toContain(`
  StockItem:
    plural: Stock items
    title: "{{ record.name }}"
    fields:
      stockItemId: { type: text, required: true, unique: true, label: ID }
      name: text
      stockItemState: { type: choice, options: [Open, closed], label: State }
      price: { type: money, currency: EUR }
      grosseM: { type: decimal, scale: 3, label: Größe (m) }
      postcode: text
      since: date
      lastSeen: datetime
      inUse: boolean
      eMail: { type: email, label: E-mail }
      field2024: { type: integer, label: "2024" }
      field: { type: text, label: Имя }
      notes: longtext
      nameN: { type: text, label: Name (N) }
`);
    expect((await (await recordsIn(folder))('StockItem')).slice(0, 3)).toMatchObject([
      {
        stockItemId: '007',
        price: '1234.50',
        grosseM: '0.125',
        since: '2024-01-15',
        inUse: true,
        notes: 'a\nb',
        nameN: 'x',
      },
      { since: '2024-02-01', stockItemState: 'closed' },
      { stockItemState: 'Open' },
    ]);
  });

  test('makes an entity of each sheet, and references between them', async () => {
    const sheets = [
      {
        sheet: 'Orders',
        data: [
          ['No', 'Company', 'Share'],
          [1, 'B', { value: 0.125, format: '0.0%' }],
          [2, 'B'],
        ],
      },
      {
        sheet: 'Companies',
        data: [
          ['Code', 'Name'],
          ['A', 'Acme'],
          ['B', 'Bolt'],
        ],
      },
    ];
    const { status, folder } = await init(await writeExcelFile(sheets).toBuffer(), 'sales.xlsx');
    expect(status).toBe(0);
    expect(await (await recordsIn(folder))('Order')).toMatchObject([
      { no: 1, company: { title: 'Bolt' }, share: '0.125' },
      { no: 2 },
    ]);
  });

  test("gives a formula's column the places that the workbook shows", async () => {
    const rows =
      '<row><c t="str"><v>Gross</v></c></row><row><c s="0"><f>10/3</f><v>3.3333333333333335</v></c></row>';
    const styles = '<cellXfs><xf numFmtId="4"/></cellXfs>';
    const { folder } = await init(await workbook(rows, { styles }), 'prices.xlsx');
    expect(await (await recordsIn(folder))('Data')).toMatchObject([{ gross: '3.33' }]);
  });

  test.for([
    ['an empty row', 'Report,Q1\n\n'],
    ['its date', 'Exported,2024-03-01,\n'],
  ])('tells a title from the header of a narrow table by %s', async ([, title]) => {
    const { folder } = await init(
      `${title}Name,Count,Price\nPen,1,2.50\nInk,2,3.00\n`,
      'items.csv',
    );
    expect(await (await recordsIn(folder))('Item')).toMatchObject([
      { name: 'Pen', count: 1, price: '2.50' },
      { name: 'Ink', count: 2, price: '3.00' },
    ]);
  });

  test('does not take a table for one column when it cannot tell the title', async () => {
    const { status, err } = await init(
      'Report,Q1\nName,Count,Price\nPen,1,2\nInk,2,3\n',
      'items.csv',
    );
    expect(status).toBe(1);
    expect(err).toContain('This row has 3 cells, but the header has 2.');
  });

  test('chooses no type that would lose or refuse a cell', async () => {
    const content = 'No,Axis,Lot,Tone\n1,x,1e5,é\n2,y,2,e\n3,x,3,É\n-,y,4,e\n';
    const { status, folder } = await init(content, 'items.csv');
    expect(status).toBe(0);
    expect(await (await recordsIn(folder))('Item')).toMatchObject([
      { no: 1, axis: 'x', lot: '1e5', tone: 'é' },
      { axis: 'y', tone: 'e' },
      { tone: 'é' },
      { no: null },
    ]);
  });

  test('asks rather than guesses, and writes nothing until it knows', async () => {
    const content = 'Name,Born\nA,01/02/1990\n';
    const doubted = await init(content, 'people.csv');
    expect([doubted.status, existsSync(doubted.folder)]).toEqual([1, false]);
    expect(doubted.err).toContain('The column "Born" has "01/02/1990" (line 2)');
    const { folder } = await init(content, 'users.csv', '--dates', 'mdy');
    expect(await (await recordsIn(folder))('Person')).toMatchObject([{ born: '1990-01-02' }]);
  });
});

test('an export or a dry run never changes the specification of a database', async () => {
  const site = await startApp(fileWith(items(), 'app.yaml').path);
  await site.person('Cleo', ['clerk']);
  const { path: newer } = fileWith(
    items().replace('note: longtext', 'note: longtext\n      added: text'),
    'app.yaml',
  );
  const common = ['--as', 'cleo@example.com', '--database', site.location];
  expect((await ninefold('export', newer, 'Item', ...common)).status).toBe(1);
  expect(
    (await ninefold('import', newer, 'Item', fileWith('name\na').path, '--dry-run', ...common))
      .status,
  ).toBe(1);
  // Had it changed, this process would be told that it is out of date.
  expect((await site.system.list('Item')).items).toEqual([]);
});
