import { expect, test } from 'vitest';
import { Live } from '../migration/support.js';
import { testFaults } from '../spec/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { all, exported, imports } from '../transfer/support.js';

const DAY = 86_400_000;
const ON_ISSUE = 'number: { pattern: "INV-{year}-{000}", on: [issue, rush] }';

const invoices = (series = ON_ISSUE, more = '') => `
entities:
  Invoice:
    ${series}
    fields:
      subject: text
      amount: { type: integer, default: 1 }
      reference: { type: text, readonly: true }
      lines: { type: lines, fields: { item: text } }
lifecycles:
  Invoice:
    initial: draft
    states: { draft: {}, sent: {} }
    transitions:
      issue: { from: draft, to: sent ${more} }
      rush: { from: draft, to: sent }
      reopen: { from: sent, to: draft }
rules:
  Invoice:
    positive: { on: issue, check: record.amount > 0 }
roles:
  clerk:
    grants: [{ entity: Invoice, can: [read, create, delete, issue, rush, reopen, import, export, adopt] }]
`;

testFaults(
  (series) => invoices(series),
  [
    ['unknown-transition', 'number: { pattern: "A-{0}", on: «isue» }'],
    ['unknown-transition', 'number: { pattern: "A-{0}", on: [issue, «create»] }'],
    ['invalid-value', 'number: { pattern: «A», on: issue }'],
  ],
);

onEachDatabase((kind) => {
  async function start(source = invoices()) {
    const site = await startApp(source, kind, { now: '2026-12-31T12:00:00Z' });
    const clerk = await site.person('Clerk', ['clerk']);
    const draft = async (values = {}) => (await clerk.create('Invoice', values)).id;
    return { site, clerk, draft };
  }

  test('the first named transition gives the number, in the year of that moment', async () => {
    const { site, clerk, draft } = await start(
      invoices(ON_ISSUE, ', set: { reference: "=\'Pay \' + record.number" }'),
    );
    const [early, late] = [await draft({ subject: 'Early' }), await draft()];
    expect(await all(clerk, 'Invoice', { sort: 'subject' })).toMatchObject([
      { number: null, _title: 'Early' },
      { number: null, _title: 'Invoice' },
    ]);
    expect(await clerk.do('Invoice', late, 'issue')).toMatchObject({
      number: 'INV-2026-001',
      reference: 'Pay INV-2026-001',
      _title: 'INV-2026-001',
    });
    await site.wait(DAY);
    expect((await clerk.do('Invoice', early, 'rush')).number).toBe('INV-2027-001');
    await clerk.do('Invoice', late, 'reopen');
    expect((await clerk.do('Invoice', late, 'issue')).number).toBe('INV-2026-001');
    const { items } = await clerk.history('Invoice', early);
    expect(items.map(({ changes }) => changes.number?.to)).toEqual([undefined, 'INV-2027-001']);
    expect(await all(clerk, 'Invoice', { q: 'INV-2027-001' })).toMatchObject([{ id: early }]);
  });

  test('a refusal, a dry run and a deleted draft leave no gap', async () => {
    const { site, clerk, draft } = await start();
    const [refused, deleted, issued] = [await draft({ amount: 0 }), await draft(), await draft()];
    await site.refuses('INVALID', () => clerk.do('Invoice', refused, 'issue'));
    await clerk.do('Invoice', deleted, 'issue', {}, { dryRun: true });
    await clerk.delete('Invoice', deleted);
    expect((await clerk.do('Invoice', issued, 'issue')).number).toBe('INV-2026-001');
  });

  test.for(['number', '-number'])('pages sorted by %s hold the drafts too, last', async (sort) => {
    const { clerk, draft } = await start();
    for (const isIssued of [false, true, false, true, false]) {
      const id = await draft();
      if (isIssued) await clerk.do('Invoice', id, 'issue');
    }
    const numbers = [];
    for (let after; after !== null; ) {
      const page = await clerk.list('Invoice', { sort, limit: 1, after });
      numbers.push(...page.items.map(({ number }) => number?.at(-1) ?? null));
      after = page.next;
    }
    expect(numbers).toEqual([...(sort === 'number' ? '12' : '21'), null, null, null]);
  });

  test('adoption keeps numbers, invents none, and the series goes on', async () => {
    const [old, next] = [await start(), await start()];
    await old.draft({ subject: 'A', lines: [{ item: 'x' }, { item: 'y' }] });
    await old.draft({ subject: 'B', lines: [{ item: 'z' }] });
    await old.clerk.do('Invoice', await old.draft({ subject: 'C' }), 'issue');
    await imports(next.clerk, 'Invoice', await exported(old.clerk, 'Invoice'), { adopt: true });
    const adopted = await all(next.clerk, 'Invoice', { sort: 'subject' });
    expect(adopted.map(({ number, lines }) => [number, lines.length])).toEqual([
      [null, 2],
      [null, 1],
      ['INV-2026-001', 0],
    ]);
    const issued = await next.clerk.do('Invoice', adopted[0].id, 'issue');
    expect(issued.number).toBe('INV-2026-002');
  });

  test('a migration numbers the records that were issued, in that order', async () => {
    const live = await Live.start(kind, invoices(''));
    const ids = {};
    for (const subject of 'abcde')
      ids[subject] = (await live.system.create('Invoice', { subject })).id;
    for (const [subject, transition, days] of [
      ['e', 'issue', 1],
      ['c', 'rush', 1],
      ['a', 'issue', 1],
      ['c', 'reopen', 1],
      ['e', 'reopen', 1],
      ['b', 'issue', 365],
    ]) {
      live.time += days * DAY;
      await live.system.do('Invoice', ids[subject], transition);
    }
    await live.system.delete('Invoice', ids.e);
    const numbers = () => live.column('Invoice', 'number', { sort: 'subject' });
    expect(await live.change(invoices())).toContain(
      'safe Invoice.number: 3 invoices get a number.',
    );
    expect(await numbers()).toEqual(['INV-2026-002', 'INV-2027-001', 'INV-2026-001', null]);
    expect(await live.change(invoices('number: INV-{year}-{000}'))).toContain(
      'notice Invoice.number: 1 invoice gets a number.',
    );
    expect((await numbers()).at(-1)).toBe('INV-2026-003');
  });
});
