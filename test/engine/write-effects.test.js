import { expect, test } from 'vitest';
import { entityNamed } from '../../src/engine/context.ts';
import { previewForm } from '../../src/engine/guidance/preview.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { imports } from '../transfer/support.js';

const LEDGER = `
entities:
  Account:
    fields:
      balance: { type: integer, default: 0, readonly: true }
      reserve: { type: integer, default: 0 }
      payments: { type: related, from: Payment.account }
  Payment:
    fields:
      code: { type: text, unique: true }
      account: { type: ref, to: Account, onDelete: cascade }
      corrects: { type: ref, to: Payment }
      amount: { type: integer, required: true }
      edits: { type: integer, default: 0, readonly: true }
      checked: { type: boolean, readonly: true }
  Log:
    fields:
      what: text
      by: { type: ref, to: User }
      account: { type: ref, to: Account, onDelete: clear }
  Ping: { fields: { n: integer, pong: { type: ref, to: Pong } } }
  Pong: { fields: { n: integer, pings: { type: related, from: Ping.pong } } }
lifecycles:
  Payment:
    on:
      create:
        - { update: =record.account, values: { balance: =record.account.balance + record.amount } }
        - { create: Log, values: { what: created, by: =user } }
      update:
        - update: =record.account
          values: { balance: =record.account.balance + record.amount - before.amount }
        - { update: =record, values: { edits: =record.edits + 1 } }
      delete:
        - { update: =record.account, values: { balance: =record.account.balance - record.amount } }
        - { do: check, on: =record }
        - { create: Log, values: { what: "='deleted ' + record.code", account: =record.account } }
        - { update: =record.account, when: record.code == 'deposit', values: { reserve: 5 } }
    transitions:
      check: { set: { checked: true } }
  Ping:
    on: { update: [{ update: =record.pong, values: { n: =record.n + 1 } }] }
  Pong:
    on: { update: [{ update: =record.pings, values: { n: =record.n + 1 } }] }
rules:
  Account:
    capped: { check: record.balance <= 100, error: OVER }
    covered: { check: "record.payments.map(p, p.amount).sum() >= record.reserve" }
errors:
  OVER: { message: Over the cap. }
roles:
  clerk:
    grants:
      - { entity: Payment, can: [read, create, update, delete, import, adopt, check] }
      - { entity: Account, can: [read, delete] }
`;

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(LEDGER, database);
    const { system } = site;
    const [clerk, account] = [
      await site.person('Cy', ['clerk']),
      await system.create('Account', {}),
    ];
    return {
      site,
      clerk,
      account,
      pay: (amount, code = 'a') => clerk.create('Payment', { account, amount, code }),
      balance: async () => (await system.get('Account', account.id)).balance,
      logs: async () => (await system.list('Log', { sort: 'what' })).items,
    };
  }

  test('create, update and delete run their effects, and a transition runs none of them', async () => {
    const { clerk, pay, balance, logs } = await start();
    const { id } = await pay(30);
    expect([await balance(), (await logs())[0].by.id]).toEqual([30, clerk.id]);
    expect(await clerk.update('Payment', id, { amount: 50 })).toMatchObject({ edits: 1 });
    expect(await clerk.update('Payment', id, { amount: 50 })).toMatchObject({ edits: 1 });
    expect(await clerk.do('Payment', id, 'check')).toMatchObject({ edits: 1 });
    expect(await balance()).toBe(50);
    await clerk.delete('Payment', id);
    expect(await balance()).toBe(0);
    expect((await logs()).map(({ what }) => what)).toEqual(['created', 'deleted a']);
  });

  test('a refusal undoes the write, and a preview foretells it', async () => {
    const { site, clerk, account, pay } = await start();
    await site.refuses('OVER', () => pay(500));
    const { id } = await pay(5);
    await site.refuses('OVER', () => clerk.update('Payment', id, { amount: 500 }));
    const before = await site.dump();
    const preview = (amount) =>
      previewForm(clerk.context(), entityNamed(site.app, 'Payment'), {
        values: { account, amount },
      });
    expect((await preview(500)).errors).toMatchObject([{ code: 'OVER', field: null }]);
    expect((await preview(1)).errors).toEqual([]);
    expect(await site.dump()).toBe(before);
  });

  test('what `delete` writes must keep the rules once the record is gone', async () => {
    const { site, clerk, pay } = await start();
    const { id } = await pay(30, 'deposit');
    await site.refuses('INVALID', () => clerk.delete('Payment', id));
  });

  test('a cascade runs `delete` on each child, whose effects may refer to the dying parent', async () => {
    const { clerk, account, pay, logs } = await start();
    await pay(30, 'a');
    await pay(40, 'b');
    await clerk.delete('Account', account.id);
    expect((await logs()).slice(2)).toMatchObject([
      { what: 'deleted a', account: null },
      { what: 'deleted b', account: null },
    ]);
  });

  test('an import runs them, and adopting runs none', async () => {
    const { site, clerk, account, balance, logs } = await start();
    await imports(clerk, 'Payment', `code,account,amount\na,${account.id},7\nb,${account.id},8\n`);
    expect(await balance()).toBe(15);
    const circle = `code,account,amount,corrects\nc,${account.id},1,d\nd,${account.id},2,c\n`;
    await imports(clerk, 'Payment', circle, { adopt: true });
    expect([await balance(), (await logs()).length]).toEqual([15, 2]);
    const { items } = await site.system.list('Payment');
    expect(items.map(({ edits }) => edits)).toEqual([0, 0, 0, 0]);
  });

  test('two records that update each other without end are a LOOP', async () => {
    const { site } = await start();
    const pong = await site.system.create('Pong', {});
    const ping = await site.system.create('Ping', { pong });
    await site.refuses('LOOP', () => site.system.update('Ping', ping.id, { n: 1 }));
  });
});
