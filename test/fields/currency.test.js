import { readSheet } from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { entityNamed } from '../../src/engine/context.ts';
import { previewForm } from '../../src/engine/guidance/preview.ts';
import { readTotals } from '../../src/engine/read/totals.ts';
import { Live } from '../migration/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { all, exported, faultsIn, imports, tryImport } from '../transfer/support.js';

const BOOKS = `
entities:
  Client:
    fields:
      name: text
      currency: { type: currency, required: true }
  Project:
    fields:
      client: { type: ref, to: Client, required: true }
  Cost:
    fields:
      project: { type: ref, to: Project, required: true }
      items: { type: lines, fields: { price: { type: money, currency: =record.project.client.currency } } }
  Invoice:
    title: "{{ record.name }}: {{ record.total }}"
    fields:
      name: { type: text, unique: true }
      currency: { type: currency, required: true, options: [EUR, USD, JPY] }
      feeCurrency: { type: currency, required: true, default: CHF }
      region: { type: choice, options: [north, south] }
      total: { type: money, currency: =record.currency, max: 5000 }
      fee: { type: money, currency: =record.feeCurrency }
      payments: { type: related, from: Payment.invoice }
      open: { type: money, currency: =record.currency, compute: "record.total - record.payments.map(p, p.amount).sum()" }
  Payment:
    fields:
      invoice: { type: ref, to: Invoice, required: true }
      amount: { type: money, currency: =record.invoice.currency }
lifecycles:
  Invoice:
    initial: open
    states: { open: {} }
    transitions:
      pay:
        from: open
        input: { amount: { type: money, currency: =record.currency, max: =record.open } }
        effects: [{ create: Payment, values: { invoice: =record, amount: =input.amount } }]
rules:
  Invoice:
    notOverpaid: { check: record.open >= 0, when: record.total != null, error: OVERPAID }
errors:
  OVERPAID: { message: "That is {{ -record.open }} too much." }
calls:
  tell:
    on: Invoice.pay
    notify: { to: { role: reader }, subject: "{{ input.amount }} of {{ record.total }}" }
roles:
  clerk:
    grants:
      - { entity: Invoice, can: [read, create, update, pay, import, export] }
      - { entity: Payment, can: [read, create, update, delete, import, export] }
  reader:
    grants: [{ entity: Invoice, can: read }]
  blinkered:
    grants:
      - { entity: Invoice, can: [read, export], except: [currency] }
      - { entity: Payment, can: read }
`;

const totals = async (person, entity, request) => {
  const context = person.context();
  return (await readTotals(context, entityNamed(context.app, entity), request)).groups;
};

onEachDatabase((kind) => {
  async function start() {
    const site = await startApp(BOOKS, kind);
    const clerk = await site.person('Clerk', ['clerk']);
    const ids = {};
    for (const [name, currency, total, region] of [
      ['a', 'EUR', 100, 'north'],
      ['b', 'USD', 100, 'north'],
      ['c', 'EUR', 3, 'south'],
      ['d', 'JPY', 4000, 'south'],
    ])
      ids[name] = (await clerk.create('Invoice', { name, currency, total, region })).id;
    return { site, clerk, ids };
  }

  test('an amount is shown in its currency: in records, forms, errors and notices', async () => {
    const { site, clerk, ids } = await start();
    const reader = await site.person('Reader', ['reader']);
    const titles = (await all(clerk, 'Invoice', { sort: 'name' })).map(({ _title }) => _title);
    expect(titles).toEqual(['a: €100.00', 'b: $100.00', 'c: €3.00', 'd: ¥4,000']);
    await clerk.do('Invoice', ids.b, 'pay', { amount: 40 });
    expect(await all(clerk, 'Payment')).toMatchObject([{ _currencies: { amount: 'USD' } }]);
    const inbox = await (await site.http(reader)).get('/api/inbox');
    expect(JSON.stringify(inbox.body)).toContain('$40.00 of $100.00');

    const message = async (code, attempt) => (await site.refuses(code, attempt)).errors[0].message;
    expect(
      await message('INVALID', () => clerk.do('Invoice', ids.b, 'pay', { amount: 61 })),
    ).toContain('$60.00');
    expect(
      await message('INVALID', () => clerk.update('Invoice', ids.d, { total: 5001 })),
    ).toContain('¥5,000');
    expect(await message('OVERPAID', () => clerk.update('Invoice', ids.b, { total: 1 }))).toBe(
      'That is $39.00 too much.',
    );

    const preview = async (entity, form) =>
      (await previewForm(clerk.context(), entityNamed(site.app, entity), form)).currencies;
    expect(await preview('Payment', { values: {} })).toEqual({});
    expect(await preview('Payment', { values: { invoice: ids.d } })).toEqual({ amount: 'JPY' });
    expect(await preview('Invoice', { id: ids.a, transition: 'pay' })).toEqual({ amount: 'EUR' });
    expect(await preview('Invoice', { id: ids.a, values: { currency: 'USD' } })).toMatchObject({
      total: 'USD',
    });
  });

  test('history has the currency of its time, on every page', async () => {
    const { clerk, ids } = await start();
    await clerk.update('Invoice', ids.a, { total: 90 });
    await clerk.update('Invoice', ids.a, { total: 95, currency: 'USD' });
    await clerk.update('Invoice', ids.a, { currency: 'JPY' });
    const seen = [];
    for (let after; after !== null; ) {
      const { items, next } = await clerk.history('Invoice', ids.a, { limit: 2, after });
      seen.push(...items.map(({ currencies }) => [currencies?.from.total, currencies?.to.total]));
      after = next;
    }
    expect(seen).toEqual([
      [undefined, 'EUR'],
      ['EUR', 'EUR'],
      ['EUR', 'USD'],
      [undefined, undefined],
    ]);
    const { id } = await clerk.create('Payment', { invoice: ids.b, amount: 1 });
    await clerk.update('Payment', id, { invoice: ids.c, amount: 2 });
    expect((await clerk.history('Payment', id)).items[1].currencies).toEqual({
      from: { amount: 'USD' },
      to: { amount: 'EUR' },
    });
  });

  test('totals have a group for each currency, whose condition selects it', async () => {
    const { clerk, ids } = await start();
    const brief = async (entity, request) => {
      const groups = await totals(clerk, entity, {
        ...request,
        measure: `count,${request.measure}`,
      });
      for (const { where, values } of groups)
        expect(await all(clerk, entity, { where })).toHaveLength(values[0]);
      return groups.map(({ key, currency, values }) =>
        [key, currency, ...values.slice(1)].join(' ').trim(),
      );
    };
    expect(await brief('Invoice', { measure: 'sum(total),avg(open),max(total)' })).toEqual([
      'EUR 103.00 51.50 100.00',
      'JPY 4000.00 4000.00 4000.00',
      'USD 100.00 100.00 100.00',
    ]);
    expect(await brief('Invoice', { measure: 'sum(total)', by: 'region' })).toEqual([
      'north EUR 100.00',
      'north USD 100.00',
      'south EUR 3.00',
      'south JPY 4000.00',
    ]);
    expect(
      await brief('Invoice', { measure: 'sum(total)', by: 'createdAt', per: 'month' }),
    ).toHaveLength(3);
    expect(await brief('Invoice', { measure: 'count', by: 'total' })).toContain('100.00 USD 1');
    expect(await brief('Payment', { measure: 'sum(amount)' })).toEqual([]);
    for (const invoice of [ids.a, ids.b, ids.c])
      await clerk.create('Payment', { invoice, amount: 2 });
    expect(await brief('Payment', { measure: 'sum(amount)' })).toEqual(['EUR 4.00', 'USD 2.00']);
    expect(await totals(clerk, 'Invoice', {})).toEqual([{ key: null, values: [4], where: 'true' }]);
    await expect(
      totals(clerk, 'Invoice', { measure: 'sum(total),sum(fee)' }),
    ).rejects.toMatchObject({ code: 'BAD_REQUEST' });
  });

  test('a hidden currency stays hidden, and its amounts are not added up', async () => {
    const { site, clerk, ids } = await start();
    const person = await site.person('Blinkered', ['blinkered']);
    await clerk.create('Payment', { invoice: ids.b, amount: 2 });
    expect(await totals(person, 'Invoice', { measure: 'count,sum(total)' })).toMatchObject([
      { currency: null, values: [4, null] },
    ]);
    const seen = [
      await all(person, 'Invoice'),
      await all(person, 'Payment'),
      await person.history('Invoice', ids.b),
      await totals(person, 'Payment', { measure: 'sum(amount)' }),
      await exported(person, 'Invoice'),
      await exported(person, 'Invoice', 'json'),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/USD|EUR|[$€]/);
  });

  test('the currency of another record’s stored amount cannot change', async () => {
    const { site, clerk, ids } = await start();
    const { system } = site;
    const payment = await clerk.create('Payment', { invoice: ids.a, amount: 0 });
    await site.refuses('IN_USE', () => clerk.update('Invoice', ids.a, { currency: 'USD' }));
    await clerk.update('Payment', payment.id, { amount: null });
    await clerk.update('Invoice', ids.a, { currency: 'USD' });

    const client = async (currency) => (await system.create('Client', { currency })).id;
    const [first, alike, unlike] = [await client('EUR'), await client('EUR'), await client('USD')];
    const project = (await system.create('Project', { client: first })).id;
    const cost = await system.create('Cost', { project, items: [{ price: 5 }] });
    expect(cost._currencies).toEqual({ 'items.price': 'EUR' });
    await site.refuses('IN_USE', () => system.update('Client', first, { currency: 'USD' }));
    await site.refuses('IN_USE', () => system.update('Project', project, { client: unlike }));
    await system.update('Project', project, { client: alike });
    await system.update('Client', first, { currency: 'USD' });
  });

  test('an export names the currency of each amount, and an import checks its sign', async () => {
    const { clerk, ids } = await start();
    await clerk.create('Payment', { invoice: ids.b, amount: 2 });
    const view = { fields: ['name', 'total'], sort: 'name' };
    expect(await exported(clerk, 'Invoice', 'csv', view)).toBe(
      'name,total,currency\r\na,100.00,EUR\r\nb,100.00,USD\r\nc,3.00,EUR\r\nd,4000.00,JPY\r\n',
    );
    const fields = ['invoice', 'amount'];
    expect(await readSheet(await exported(clerk, 'Payment', 'xlsx', { fields }))).toEqual([
      ['invoice', 'amount', 'invoice.currency'],
      ['b', 2, 'USD'],
    ]);
    const [json] = JSON.parse(await exported(clerk, 'Invoice', 'json', view));
    expect(json._currencies).toEqual({ total: 'EUR' });
    await imports(clerk, 'Payment', await exported(clerk, 'Payment', 'csv', { fields }));
    await imports(clerk, 'Payment', 'invoice,amount\na,€1\nb,$1\n');
    expect(faultsIn(await tryImport(clerk, 'Payment', 'invoice,amount\na,$1\n'))).toEqual([
      '2 amount WRONG_TYPE',
    ]);
    expect(
      faultsIn(await tryImport(clerk, 'Invoice', 'currency,total,fee\nUSD,€1,\nUSD,1,€1\n')),
    ).toEqual(['2 total WRONG_TYPE', '3 fee WRONG_TYPE']);
  });

  test('a migration that would read amounts in another currency is a loss', async () => {
    const bills = (currency, more = '') => `
entities:
  Bill:
    fields:
      total: { type: money, currency: ${currency} }
      lines: { type: lines, fields: { price: { type: money, currency: ${currency} } } }
      ${more}
`;
    const code = (value, name = 'code', more = '') =>
      `${name}: { type: currency, required: true, default: ${value} ${more} }`;
    const live = await Live.start(kind, bills('EUR'));
    await live.system.create('Bill', { total: 5, lines: [{ price: 5 }] });
    expect(await live.refused(bills('=record.code', code('USD')))).toEqual([
      expect.stringMatching(/^loss Bill.total: .* are in EUR, and would be read in record.code/),
      expect.stringMatching(/^loss Bill.lines.price/),
    ]);
    await live.change(bills('=record.code', code('EUR')));
    const renamed = code('EUR', 'unit', ', was: code');
    await live.change(bills('=record.unit', renamed));
    expect(await live.refused(bills('USD', renamed))).toHaveLength(2);
    await live.change(bills('EUR', renamed));
  });
});
