import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Decimal } from '../../src/core/values/decimal.ts';
import { startApp } from '../support/app.js';
import { SHARED } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { NORTHWIND } from '../support/northwind.js';
import { all, faultsIn, imports, isRefused, items, ORDERS, tryImport } from './support.js';

const numbered = (count, row) => Array.from({ length: count }, (_, index) => row(index)).join('\n');

describe.for(DATABASES.filter(({ skip }) => !skip))('$name', (database) => {
  async function start() {
    const site = await startApp(ORDERS, database, { now: '2026-06-01T00:00:00Z' });
    const [chief, clerk] = [
      await site.person('Chi', ['chief']),
      await site.person('Cleo', ['clerk']),
    ];
    await imports(
      chief,
      'Customer',
      'name,code,account,secret\nAcme,AC,7,\nBolt,7,8,\nbolt,B2,9,\nHush,HU,10,yes\n',
    );
    return { site, chief, clerk };
  }

  test('a row is created as by the API, with defaults, a number, history and calls', async () => {
    const { chief, clerk, site } = await start();
    await imports(clerk, 'Order', 'reference,customer,owner\nA,AC,\n');
    const [order] = await all(chief, 'Order');
    expect(order).toMatchObject({
      number: 'ORD-0001',
      state: 'draft',
      customer: { title: 'Acme' },
      owner: { id: clerk.id },
    });
    expect((await chief.history('Order', order.id)).items).toMatchObject([
      { action: 'create', by: { id: clerk.id } },
    ]);
    expect(JSON.parse(await site.dump()).nf_notifications).toHaveLength(1);
  });

  test('one refused row stores nothing, and all are reported with the errors of the API', async () => {
    const { site, chief } = await start();
    const report = await isRefused(
      site,
      chief,
      'Order',
      'reference,urgent,product,quantity\nA,,Pen,1\nB,yes,Pen,1\nC,,Pen,101\nD,,Pen,1\nD,,Ink,0\n',
    );
    expect(faultsIn(report)).toEqual([
      '3 reason REQUIRED',
      '4 null TOO_MANY',
      '6 lines.quantity OUT_OF_RANGE',
    ]);
    const { errors } = await site.refuses('INVALID', () => chief.create('Order', { urgent: true }));
    expect(report.refused[0]).toEqual({
      file: 0,
      line: 3,
      cells: ['B', 'yes', 'Pen', '1'],
      errors,
    });
  });

  test('rules and uniqueness see the earlier rows, but not the refused ones', async () => {
    const { site, chief } = await start();
    const rows = numbered(12, (n) => `AC,R${n},Pen,${n === 11 ? 10 : 99}`);
    const report = await isRefused(
      site,
      chief,
      'Order',
      `customer,reference,product,quantity\n${rows}\n`,
    );
    expect(faultsIn(report)).toEqual(['12 null OVER_CREDIT']);
    expect(faultsIn(await isRefused(site, chief, 'Customer', 'code\nX\nY\nX'))).toEqual([
      '4 code DUPLICATE',
    ]);
  });

  test('a dry run stores nothing', async () => {
    const { site, chief } = await start();
    const before = await site.dump();
    expect(await tryImport(chief, 'Order', 'reference\nA\nB\n', { dryRun: true })).toMatchObject({
      outcome: 'checked',
      records: 2,
    });
    expect(await site.dump()).toBe(before);
  });

  test('the workflow cannot be skipped, nor a locked record changed', async () => {
    const { site, chief } = await start();
    const content = 'reference,state,approvedOn,total\nA,approved,2026-01-01,5\n';
    expect(faultsIn(await isRefused(site, chief, 'Order', content))).toEqual([
      'state READ_ONLY',
      'approvedOn READ_ONLY',
      'total READ_ONLY',
    ]);
    await imports(chief, 'Order', content, {
      choices: { columns: { state: null, approvedOn: null, total: null } },
    });
    const [{ id, state }] = await all(chief, 'Order');
    expect(state).toBe('draft');
    await chief.do('Order', id, 'approve');
    for (const adopt of [false, true]) {
      const lines = await isRefused(site, chief, 'Order.lines', 'reference,product\nA,Pen\n', {
        adopt,
      });
      expect(faultsIn(lines)).toEqual(['2 lines WRONG_STATE']);
      const again = await isRefused(site, chief, 'Order', 'reference,margin\nA,changed\n', {
        adopt,
      });
      expect(faultsIn(again)).toEqual(['2 reference DUPLICATE']);
    }
  });

  test('grants hold by entity, by record and by field', async () => {
    const { site, clerk } = await start();
    const typist = await site.person('Tim', ['typist']);
    await site.refuses('FORBIDDEN', () => tryImport(typist, 'Order', 'reference\nA\n'));
    await site.refuses('FORBIDDEN', () =>
      tryImport(clerk, 'Order', 'reference\nA\n', { adopt: true }),
    );
    await site.refuses('FORBIDDEN', () =>
      tryImport(clerk, 'User', 'name,email\nA,a@example.com\n'),
    );
    const content = 'reference,urgent,reason,follows,margin\nA,,,,\nB,yes,Late,,\nC,,,A,\nD,,,,5\n';
    expect(faultsIn(await isRefused(site, clerk, 'Order', content))).toEqual([
      '3 null FORBIDDEN',
      '4 follows FORBIDDEN',
      '5 margin FORBIDDEN',
    ]);
  });

  test('references match by a unique field, an email, a number or a title', async () => {
    const { site, chief, clerk } = await start();
    await imports(
      chief,
      'Order',
      'reference,customer,copies,owner,follows\nA,8,AC; B2,CLEO@example.com,\nB,acme,,Chi,ORD-0001\n',
    );
    expect(await all(chief, 'Order')).toMatchObject([
      {
        customer: { title: 'Bolt' },
        copies: [{ title: 'Acme' }, { title: 'bolt' }],
        owner: { id: clerk.id },
      },
      { customer: { title: 'Acme' }, owner: { id: chief.id }, follows: { title: 'ORD-0001' } },
    ]);
    const { refused } = await isRefused(site, chief, 'Order', 'customer\n7\nBOLT\n');
    expect(refused.map(({ errors }) => errors[0].message)).toEqual([
      'Customer "7" could be more than one customer.',
      'Customer "BOLT" could be more than one customer.',
    ]);
    await imports(chief, 'Order', 'Customer account\n7\n');
    expect((await all(chief, 'Order'))[2].customer.title).toBe('Acme');
  });

  test('a hidden record or key is refused as one that does not exist', async () => {
    const { site, clerk } = await start();
    const content =
      'customer,owner\nHU,\nHush,\nZZ,\n,chi@example.com\n,no@example.com\n,cleo@example.com\n';
    const { refused } = await isRefused(site, clerk, 'Order', content);
    expect(refused.map(({ errors }) => errors[0].message.replace(/".*"/, 'X'))).toEqual([
      ...Array(3).fill(
        'Customer X is not the code, account, name or id of any customer that you can see.',
      ),
      ...Array(2).fill('Owner X is not the name or id of any user that you can see.'),
    ]);
  });

  test('an administrator imports people, who may refer to later rows and in circles', async () => {
    const { site } = await start();
    const admin = await site.person('Ada', ['admin']);
    const content =
      'Name,Email,Roles,Manager\nEve,eve@example.com,clerk,mia@example.com\nMia,mia@example.com,"Chief, Clerk",Sam\nSam,sam@example.com,,MIA@example.com\nTop,top@example.com,,top@example.com\n';
    await imports(admin, 'User', content);
    const people = await all(admin, 'User', { where: 'record.manager != null', sort: 'name' });
    expect(
      people.map(
        ({ name, manager, roles, active }) => `${name} ${manager.title} ${roles} ${active}`,
      ),
    ).toEqual(['Eve Mia clerk true', 'Mia Sam chief,clerk true', 'Sam Mia  true', 'Top Top  true']);
  });

  test("a row may be named by the file's own id, unless that is another's key", async () => {
    const { site, chief } = await start();
    const header = 'Customer ID,name,account,parent';
    const clash = `${header}\n1,Top,2,\n2,Mid,1,\n3,Low,3,1\n`;
    expect(faultsIn(await isRefused(site, chief, 'Customer', clash))).toEqual([
      '4 parent UNKNOWN_REFERENCE',
    ]);
    await imports(chief, 'Customer', `${header}\n3,Low,,2\n2,Mid,,1\n1,Top,1,\n`);
    const below = await all(chief, 'Customer', { where: 'record.parent != null', sort: 'name' });
    expect(below.map(({ name, parent }) => `${name} ${parent.title}`)).toEqual([
      'Low Mid',
      'Mid Top',
    ]);
  });

  test("a row that refers by title is not blamed for another's refusal", async () => {
    const { site, chief } = await start();
    const content = 'name,parent,account\nTop,,\nLow,Top,\nTwin,,7\n';
    expect(faultsIn(await isRefused(site, chief, 'Customer', content))).toEqual([
      '4 account DUPLICATE',
    ]);
  });

  test('a row that refers to a refused row is not blamed for it', async () => {
    const { site, chief } = await start();
    const report = await isRefused(
      site,
      chief,
      'Customer',
      'code,parent,account\nX,Y,\nY,,7\nZ,nobody,\n',
    );
    expect(faultsIn(report)).toEqual(['3 account DUPLICATE', '4 parent UNKNOWN_REFERENCE']);
  });

  test.for([
    ['repeated rows', 'reference,margin,product,quantity\nA,x,Pen,2\nB,y,Ink,\nA,x,Pad,3\nC,z,,\n'],
    ['rows that carry on', 'margin,Lines: Product,lines.quantity\nx,Pen,2\n,Pad,3\ny,Ink,\nz,,\n'],
    [
      'rows whose unique field is empty, by their id',
      'Order ID,reference,margin,product,quantity\n1,A,x,Pen,2\n2,,y,Ink,\n3,,z,,\n1,,x,Pad,3\n',
    ],
    [
      'a second file',
      'reference,margin\nA,x\nB,y\nC,z\n',
      'Reference;Product;Quantity\nB;Ink;\nA;Pen;2\nA;Pad;3\n',
    ],
    [
      'a second file by a key that is no field',
      'key,margin\n1,x\n2,y\n3,z\n',
      'key,product,quantity\n1,Pen,2\n2,Ink,\n1,Pad,3\n',
    ],
  ])('lines come as %s', async ([, content, lines]) => {
    const { chief } = await start();
    await imports(chief, 'Order', content, { lines });
    const orders = await all(chief, 'Order');
    expect(
      orders.map(
        ({ margin, total, lines }) => `${margin} ${total} ${lines.map((it) => it.product)}`,
      ),
    ).toEqual(['x 5 Pen,Pad', 'y 1 Ink', 'z 0 ']);
  });

  test.for(['Order no.', 'Order #', 'order_id'])('%s keeps like records apart', async (header) => {
    const { chief } = await start();
    await imports(chief, 'Order', `${header},customer,product\n1,AC,Pen\n2,AC,Ink\n1,AC,Pad\n`);
    const orders = await all(chief, 'Order');
    expect(orders.map(({ lines }) => `${lines.map((it) => it.product)}`)).toEqual([
      'Pen,Pad',
      'Ink',
    ]);
  });

  test('lines that contradict their record, have none, or would double are refused', async () => {
    const { site, chief } = await start();
    const differing = 'reference,margin,product\nA,x,Pen\nA,y,Ink\n';
    expect(faultsIn(await isRefused(site, chief, 'Order', differing))).toEqual([
      '3 margin INVALID',
    ]);
    const lines = 'reference,product,quantity\nA,Pen,0\nQ,Ink,1\n';
    expect(
      faultsIn(await isRefused(site, chief, 'Order', 'reference\nA\nB\nB\n', { lines })),
    ).toEqual([
      '4 null DUPLICATE',
      'lines 2 lines.quantity OUT_OF_RANGE',
      'lines 3 null UNKNOWN_REFERENCE',
    ]);
    await imports(chief, 'Order', 'reference\nA\n');
    await imports(chief, 'Order.lines', 'Order,product\nORD-0001,Pen\n');
    const again = await isRefused(site, chief, 'Order.lines', 'reference,product\nA,Pen\nQ,Pen\n');
    expect(faultsIn(again)).toEqual(['2 lines INVALID', '3 reference UNKNOWN_REFERENCE']);
    expect(faultsIn(await isRefused(site, chief, 'Order.lines', 'product\nPen\n'))).toEqual([
      'null BAD_REQUEST',
    ]);
  });

  test('adopting keeps states and numbers, reports broken rules and sets nothing off', async () => {
    const { site, chief, clerk } = await start();
    const content = `number,state,stateSince,createdAt,createdBy,approvedOn,owner,product,quantity,total
ORD-0040,Approved,2020-02-01,2020-01-01,Cleo,2020-02-01,,Pen,500,1
ORD-0007,draft,2020-03-01,2020-03-01,,,Chi,,,
`;
    const report = await imports(chief, 'Order', content, { adopt: true });
    expect(report.broken).toMatchObject([{ line: 2, errors: [{ code: 'TOO_MANY' }] }]);
    expect(report.files[0].columns.at(-1)).toMatchObject({ name: 'total', use: 'notSettable' });
    await site.wait(1000);
    expect(await all(chief, 'Order')).toMatchObject([
      {
        number: 'ORD-0040',
        state: 'approved',
        approvedOn: '2020-02-01',
        createdAt: '2020-01-01T00:00:00.000Z',
        createdBy: { id: clerk.id },
        owner: null,
        total: 500,
      },
      { number: 'ORD-0007', state: 'draft', createdBy: null },
    ]);
    expect(JSON.parse(await site.dump())).toMatchObject({ nf_notifications: [], nf_outbox: [] });
    expect((await chief.create('Order', {})).number).toBe('ORD-0041');
    const faulty = await isRefused(
      site,
      chief,
      'Order',
      'number,state\nORD-0007,\nORD-0100,lost\n',
      { adopt: true },
    );
    expect(faultsIn(faulty)).toEqual(['2 number DUPLICATE', '3 state NOT_AN_OPTION']);
  });

  test('reads go on during an import and see none of it, and it can be cancelled', async () => {
    const site = await startApp(items(), database);
    const clerk = await site.person('Cleo', ['clerk']);
    const cancel = new AbortController();
    let seen;
    // The read waits its turn in the event loop, as a request would. Were it late, all would be stored.
    const onProgress = () =>
      setImmediate(async () => {
        seen ??= await all(clerk, 'Item');
        cancel.abort();
      });
    const request = { onProgress, signal: cancel.signal };
    await expect(
      tryImport(clerk, 'Item', `count\n${numbered(20_000, String)}`, request),
    ).rejects.toThrow(/abort/);
    expect([seen, await all(clerk, 'Item')]).toEqual([[], []]);
  });

  test.skipIf(!NORTHWIND).for(['together', 'afterwards'])(
    'Northwind imports as it is, with its lines %s',
    async (when) => {
      const data = (name) => readFileSync(join(SHARED, `data/northwind/${name}.csv`));
      const site = await startApp(NORTHWIND, database);
      const sales = await site.person('Sam', ['sales']);
      expect((await imports(sales, 'Customer', data('customers'))).records).toBe(91);
      expect((await imports(sales, 'Product', data('products'))).records).toBe(77);
      await imports(sales, 'Order', data('orders'), {
        adopt: true,
        lines: when === 'together' ? data('order_details') : undefined,
      });
      if (when === 'afterwards') await imports(sales, 'Order.lines', data('order_details'));
      const orders = await all(sales, 'Order');
      expect(orders).toHaveLength(830);
      expect(orders.flatMap(({ lines }) => lines)).toHaveLength(2155);
      expect(
        String(orders.reduce((sum, { total }) => sum.plus(Decimal.from(total)), Decimal.ZERO)),
      ).toBe('1265793.0395');
      expect(
        (await sales.list('Order', { where: 'record.shippedDate == null', count: true })).count,
      ).toBe(21);
      expect((await sales.list('Customer', { q: 'trujillo' })).items).toMatchObject([
        { postalCode: '05021', city: 'México D.F.' },
      ]);
    },
  );
});

test('a refusal in a later batch takes back the earlier ones', async () => {
  const site = await startApp(items());
  const clerk = await site.person('Cleo', ['clerk']);
  const report = await isRefused(
    site,
    clerk,
    'Item',
    `code\n${numbered(1200, (n) => `C${n % 1199}`)}`,
  );
  expect(faultsIn(report)).toEqual(['1201 code DUPLICATE']);
  const hopeless = await tryImport(clerk, 'Item', `count\n${'x\n'.repeat(12_000)}`);
  expect([hopeless.refused.length, hopeless.stopped]).toEqual([10_000, true]);
});
