import { describe, expect, test } from 'vitest';
import { addComment, readComments } from '../../src/engine/comments.ts';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { openFile, storeUpload } from '../../src/engine/files/storage.ts';
import { savedViews, saveView } from '../../src/engine/saved-views.ts';
import { listTimers } from '../../src/engine/timers/administration.ts';
import { fireDueTimers } from '../../src/engine/timers/fire.ts';
import { write } from '../../src/engine/write/write.ts';
import { loadSources } from '../../src/spec/load.ts';
import { DATABASES } from '../support/databases.js';
import { dump, Live } from './support.js';

const DAY = 86_400_000;

const NAMES = {
  Claim: 'Expense',
  purpose: 'reason',
  lines: 'rows',
  amount: 'sum',
  receipt: 'proof',
  watchers: 'readers',
  review: 'checking',
  clerk: 'officer',
};

/** With `isRenamed`, every name that can be changed is. */
function claims(isRenamed) {
  const now = (name) => (isRenamed ? NAMES[name] : name);
  const was = (name, written = name) => (isRenamed ? `was: ${written}, ` : '');
  const Claim = now('Claim');
  return `
entities:
  ${Claim}: { ${was('Claim')}number: "C-{000}", fields: {
    ${now('purpose')}: { ${was('purpose')}type: text, unique: true },
    ${now('watchers')}: { ${was('watchers')}type: refs, to: User },
    ${now('lines')}: { ${was('lines')}type: lines, fields: {
      ${now('amount')}: { ${was('amount')}type: decimal },
      ${now('receipt')}: { ${was('receipt')}type: file } } } } }
  Payment: { fields: { claim: { type: ref, to: ${Claim} } } }
lifecycles:
  ${Claim}:
    initial: ${now('review')}
    states: { ${now('review')}: { ${was('review', '[review]')}color: red }, done: {} }
    transitions: { expire: { from: ${now('review')}, to: done, after: 3d } }
roles:
  ${now('clerk')}: { ${was('clerk', '[clerk]')}grants: [{ entity: ${Claim}, can: [read, create, comment] }] }
calls:
  tell: { on: [${Claim}.create], notify: { to: { role: ${now('clerk')} }, subject: New, text: Look } }
  book: { on: [${Claim}.create], code: { module: book.js, export: book } }
`;
}

async function withClaim(kind) {
  const live = await Live.start(kind, claims(false));
  const { app, system } = live;
  const person = await system.create('User', {
    name: 'Ann',
    email: 'ann@example.com',
    roles: ['clerk'],
  });
  const entity = entityNamed(app, 'Claim');
  const upload = { entity, field: 'lines.receipt', name: 'taxi.txt', content: [Buffer.from('12')] };
  const file = await storeUpload(contextOf(app, 'system'), upload);
  const values = {
    purpose: 'Zurich trip',
    watchers: [person.id],
    lines: [{ amount: 12, receipt: file.id }],
  };
  const idempotency = { caller: 'tests', key: 'first' };
  const claim = await write(app, 'system', { action: 'create', entity, values }, { idempotency });
  await system.create('Payment', { claim: claim.id });
  await addComment(app, 'system', entity, claim.id, 'Noted');
  return { live, person, claim, file };
}

const tickets = (lifecycle, more = '') =>
  `entities:\n  Ticket: { ${more}fields: { n: integer } }\n${lifecycle && `lifecycles:\n  Ticket: { ${lifecycle} }`}`;

describe.each(DATABASES)('on $name', (kind) => {
  describe.skipIf(kind.skip)('renaming', () => {
    test('everything at once carries along all that names it', async () => {
      const { live, person, claim, file } = await withClaim(kind);
      const query = { columns: 'number,purpose', sort: '-purpose', filter: 'state:is:review|done' };
      for (const url of [
        `/_/records/Claim?${new URLSearchParams(query)}`,
        `/_/records/Payment?${new URLSearchParams({ where: "record.claim.state == 'review' || record.claim.purpose == 'review'" })}`,
      ])
        await saveView(live.app, person, { name: 'Mine', url });

      const plan = await live.change(claims(true));
      expect(plan).toContain('safe Expense: Renamed from `Claim`, with 1 expense.');
      expect(plan).toContain('safe User.roles: 1 user moves from `clerk` to the role `officer`.');
      const { app, system } = live;
      const context = contextOf(app, 'system');
      const rows = [{ id: claim.lines[0].id, sum: '12.00', proof: file }];
      const renamed = { reason: 'Zurich trip', readers: claim.watchers, rows, state: 'checking' };
      expect(await system.get('Expense', claim.id)).toMatchObject({ ...renamed, version: 1 });
      const [{ changes }] = (await system.history('Expense', claim.id)).items;
      for (const [name, to] of Object.entries(renamed)) expect(changes[name].to).toEqual(to);
      expect(await live.column('Payment', 'claim', { q: 'C-001' })).toMatchObject([
        { id: claim.id },
      ]);
      expect(await live.column('Expense', 'id', { q: 'zurich' })).toEqual([claim.id]);
      expect(await live.column('User', 'roles')).toEqual([['officer']]);
      expect((await openFile(context, file.id)).file.name).toBe('taxi.txt');
      const comments = await readComments(context, entityNamed(app, 'Expense'), claim.id, {});
      expect(comments.items).toMatchObject([{ text: 'Noted' }]);
      const views = (await savedViews(app, person)).map(({ url }) => new URL(url, 'http://x'));
      expect(views.map((url) => [url.pathname, ...url.searchParams.values()])).toEqual([
        ['/_/records/Expense', 'number,reason', '-reason', 'state:is:checking|done'],
        [
          '/_/records/Payment',
          `record.claim.state == "checking" || record.claim.reason == 'review'`,
        ],
      ]);
      const { nf_meta, nf_views, nf_audit, ...rest } = await dump(app.database);
      expect(JSON.stringify(rest)).not.toMatch(
        new RegExp(`\\b(${Object.keys(NAMES).join('|')})\\b`),
      );

      expect(await system.create('Expense', {})).toMatchObject({ number: 'C-002' });
      live.time += 3 * DAY;
      await fireDueTimers(app);
      expect(await live.column('Expense', 'state')).toEqual(['done', 'done']);
      expect(await live.change(`${claims(true)}constants: { APPLIED_ALREADY: true }\n`)).toEqual([
        'safe book: 2 pending deliveries for Expense.create will be sent as queued.',
      ]);
    });

    test('by case alone', async () => {
      const live = await Live.start(kind, 'entities:\n  Po: { fields: { refId: text } }');
      await live.system.create('Po', { refId: 'a' });
      await live.change(
        'entities:\n  PO: { was: Po, fields: { refID: { type: text, was: refId } } }',
      );
      expect(await live.column('PO', 'refID')).toEqual(['a']);
    });

    test('a swap takes three steps, and a skipped step or an occupied name loses nothing unasked', async () => {
      const pair = (fields) => `entities:\n  Item: { fields: { ${fields} } }`;
      const moved = (name, was) => `${name}: { type: text, was: ${was} }`;
      const text = pair(`${moved('a', 'b')}, ${moved('b', 'a')}`);
      expect(loadSources([{ path: 'app.yaml', text }]).model).toBeUndefined();
      const live = await Live.start(kind, pair('a: text, b: text'));
      await live.system.create('Item', { a: 'first', b: 'second' });
      expect(await live.refused(pair(`${moved('d', 'c')}, b: text`))).toEqual([
        'loss Item.a: The field is removed: 1 item loses its `a`.',
      ]);
      expect(await live.refused(pair(moved('b', 'a')))).toEqual([
        'loss Item.b: The field is removed: 1 item loses its `b`.',
      ]);
      await live.change(pair(`${moved('c', 'a')}, b: text`));
      await live.change(pair(`c: text, ${moved('a', 'b')}`));
      await live.change(pair(`${moved('b', 'c')}, a: text`));
      expect((await live.system.list('Item')).items).toMatchObject([{ a: 'second', b: 'first' }]);
    });
  });

  describe.skipIf(kind.skip)('removing', () => {
    test('changing a referenced entity leaves its children as they are', async () => {
      const { live } = await withClaim(kind);
      const children = async () => {
        const { Payment, Claim__lines, Claim__watchers } = await dump(live.app.database);
        return [Payment, Claim__lines, Claim__watchers];
      };
      const before = await children();
      expect(before.map((rows) => rows.length)).toEqual([1, 1, 1]);
      await live.lose(claims(false).replace('type: text, unique: true', 'type: integer'));
      await live.change(claims(false).replace(/purpose: .*/, 'owner: { type: ref, to: User },'));
      expect(await children()).toEqual(before);
    });

    test('an entity is refused with its count, and then takes all of its own along', async () => {
      const { live, file } = await withClaim(kind);
      const rest = 'entities:\n  Payment: { fields: { note: text } }';
      expect(await live.refused(rest)).toEqual([
        'loss Claim: The entity is removed: 1 claim is deleted.',
        'loss Payment.claim: The field is removed: 1 payment loses its `claim`.',
        'loss User.roles: 1 user has the removed role `clerk`, and would lose it.',
      ]);
      expect(await live.lose(rest)).toContain(
        'notice book: The call is no longer made, but 1 pending delivery for Claim.create will be sent as queued.',
      );
      const tables = await dump(live.app.database);
      expect([tables.nf_timers, tables.nf_file_uses, tables.nf_series]).toEqual([[], [], []]);
      await expect(openFile(contextOf(live.app, 'system'), file.id)).rejects.toThrow('not exist');
      await live.change(claims(false));
      expect(await live.column('User', 'roles')).toEqual([[]]);
    });

    test('entities that point at each other', async () => {
      const live = await Live.start(
        kind,
        'entities:\n  A: { fields: { b: { type: ref, to: B } } }\n  B: { fields: { a: { type: ref, to: A }, all: { type: refs, to: A } } }',
      );
      const { id } = await live.system.create('A', {});
      const b = await live.system.create('B', { a: id, all: [id] });
      await live.system.update('A', id, { b: b.id });
      expect(await live.lose('ninefold: 1\n')).toHaveLength(2);
    });

    test("a cell's files can no longer be downloaded", async () => {
      const { live, file } = await withClaim(kind);
      const without = claims(false).replace('receipt: { type: file }', '');
      expect(await live.refused(without)).toEqual([
        'loss Claim.lines.receipt: The field is removed: 1 row loses its `receipt`.',
      ]);
      await live.lose(without);
      await expect(openFile(contextOf(live.app, 'system'), file.id)).rejects.toThrow('not exist');
    });

    test('an occupied state is refused with its count, until it is mapped or the loss allowed', async () => {
      const full = tickets(
        'initial: open, states: { open: {}, review: {}, spare: {}, done: {} }, transitions: { ask: { from: open, to: review } }',
      );
      const live = await Live.start(kind, full);
      async function ask() {
        const { id } = await live.system.create('Ticket', {});
        return live.system.do('Ticket', id, 'ask');
      }
      await live.system.create('Ticket', {});
      await ask();
      await ask();
      const without = tickets('initial: open, states: { open: {}, done: {} }');
      expect(await live.refused(without)).toEqual([
        'loss Ticket.state: 2 tickets are in the removed state `review`, and would start again in the initial state.',
      ]);
      await live.change(without.replace('done: {}', 'done: { was: [review] }'));
      await live.change(full);
      const { id } = await ask();
      await live.lose(without);
      expect(await live.column('Ticket', 'state')).toEqual(['open', 'done', 'done', 'open']);
      expect((await live.system.history('Ticket', id)).items.at(-1)).toMatchObject({
        by: null,
        changes: { state: { from: 'review', to: 'open' } },
      });
    });
  });

  describe.skipIf(kind.skip)('on existing records', () => {
    test('a lifecycle starts now, and a series runs by year of creation', async () => {
      const live = await Live.start(kind, tickets(''));
      for (const [n, days] of [
        [1, 1],
        [9, 365],
        [2, 30],
      ]) {
        await live.system.create('Ticket', { n });
        live.time += days * DAY;
      }
      const lifecycle = `initial: [{ when: record.n > 5, state: big }, { state: open }], states: { open: {}, big: {} },
        transitions: { grow: { from: open, to: big, after: 1d } }`;
      expect(await live.change(tickets(lifecycle, 'number: "{year}{00}", '))).toEqual([
        'safe Ticket.number: The series is added.',
        'safe Ticket.state: The lifecycle is added.',
        'safe Ticket.number: 3 tickets get a number.',
        'safe Ticket.state: 3 tickets get the initial state.',
        'safe Ticket.grow: The timer is set for 2 tickets.',
      ]);
      expect(await live.column('Ticket', 'state')).toEqual(['open', 'big', 'open']);
      expect(await fireDueTimers(live.app)).toBe(false);
      expect(await live.change(tickets(lifecycle, 'number: "{000000}", '))).toEqual([
        'safe Ticket.number: New numbers follow {000000}; those given stay.',
      ]);
      await live.system.create('Ticket', {});
      expect(await live.column('Ticket', 'number')).toEqual([
        '202601',
        '202602',
        '202701',
        '202702',
      ]);
      expect(await live.refused(tickets(''))).toEqual([
        'loss Ticket.number: The series is removed: 4 tickets lose their `number`.',
        'loss Ticket.state: The lifecycle is removed: 4 tickets lose their `state`.',
      ]);
      expect(await live.lose(tickets(''))).toContain(
        'notice Ticket.grow: 3 pending timers are cancelled.',
      );
    });

    test('an automatic transition waits for a write, and its refusals stay in sight', async () => {
      const closing = (least, days) =>
        `${tickets(`initial: open, states: { open: {}, done: {} }, transitions: {
          close: { from: open, to: done, auto: true, when: record.n >= ${least} }, nag: { from: open, after: ${days}d } }`)}
rules: { Ticket: { notNine: { on: [close], check: record.n != 9 } } }`;
      const live = await Live.start(kind, closing(9, 1));
      for (const n of [1, 5, 9]) await live.system.create('Ticket', { n });
      expect(await live.change(closing(5, 2))).toContain(
        'notice Ticket.close: Its condition already holds for 2 tickets; it fires with the next write to each.',
      );
      expect(await live.column('Ticket', 'state')).toEqual(['open', 'open', 'open']);
      const { items } = await listTimers(contextOf(live.app, 'system'), 'refused', {});
      expect(items).toMatchObject([{ kind: 'auto', transition: 'close' }]);
    });

    test('a timer moves with its specification, and what has fired stays fired', async () => {
      const reminding = (timer) =>
        tickets(
          `initial: open, states: { open: {} }, transitions: { remind: { from: open${timer} } }`,
        );
      const live = await Live.start(kind, reminding(', after: 3d'));
      for (const days of [2, 2, 0]) {
        await live.system.create('Ticket', {});
        live.time += days * DAY;
      }
      await fireDueTimers(live.app);
      expect(await live.change(reminding(', after: 1d'))).toEqual([
        'safe Ticket.remind: The timer is set for 2 tickets.',
        'notice Ticket.remind: The timer is overdue for 1 ticket, and fires at once.',
      ]);
      await fireDueTimers(live.app);
      expect(await live.column('Ticket', 'version')).toEqual([2, 2, 1]);
      expect(await live.change(reminding(''))).toEqual([
        'notice Ticket.remind: 1 pending timer is cancelled.',
      ]);
    });

    test('a deadline that has fired does not fire again for another zone or formula', async () => {
      const reminding = (zone, at) => `purpose: { timezone: ${zone} }
entities: { Ticket: { fields: { due: date } } }
lifecycles:
  Ticket: { initial: open, states: { open: {} }, transitions: { remind: { from: open, at: "${at}" } } }`;
      const live = await Live.start(kind, reminding('UTC', 'record.due'));
      const { id } = await live.system.create('Ticket', { due: '2026-03-01' });
      await live.system.create('Ticket', { due: '2026-03-04' });
      await fireDueTimers(live.app);
      await live.change(reminding('Europe/Berlin', 'record.due'));
      await fireDueTimers(live.app);
      expect(await live.column('Ticket', 'version')).toEqual([2, 1]);
      await live.change(reminding('Europe/Berlin', 'addDays(record.due, -3)'));
      await fireDueTimers(live.app);
      expect(await live.column('Ticket', 'version')).toEqual([2, 2]);
      await live.system.update('Ticket', id, { due: '2026-02-01' });
      await fireDueTimers(live.app);
      expect(await live.column('Ticket', 'version')).toEqual([4, 2]);
    });
  });
});
