import { expect, test } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { openApp } from '../../src/engine/open.ts';
import { openDatabase } from '../../src/store/open.ts';
import { faultsOf, modelOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
purpose: { locale: en-IE }
entities:
  Room:
    fields:
      name: text
      budget: { type: money, currency: EUR, default: 100 }
      bookings: { type: related, from: Booking.room }
      spent: { type: money, currency: EUR, compute: "record.bookings.map(b, b.cost).sum()" }
  Booking:
    number: B-{000}
    fields:
      room: { type: ref, to: Room }
      start: date
      end: date
      cost: { type: money, currency: EUR }
      note: text
rules:
  Room:
    withinBudget: { check: record.spent <= record.budget, error: OVER_BUDGET, field: budget }
    keepOne: { on: [delete], check: Room.size() > 0 }
  Booking:
    inOrder: { when: record.end != null, check: record.end >= record.start, error: BACKWARDS, field: end }
    free:
      check: "!Booking.exists(b, b != record && b.room == record.room && b.start <= record.end && b.end >= record.start)"
      error: TAKEN
    affordable: { check: "coalesce(record.cost, 0) <= CAP", error: TOO_DEAR }
    onlyCheaper: { on: [update], when: before.cost != null, check: record.cost <= before.cost }
errors:
  OVER_BUDGET: { message: "{{ record.name }} has only {{ record.budget }}." }
  BACKWARDS: { message: It ends before it starts., status: 400 }
  TAKEN: { message: The room is taken., status: 409 }
  TOO_DEAR: { message: "At most {{ CAP }}." }
  NOT_FOUND: { message: Nothing here. }
constants: { CAP: 80 }
roles:
  guest:
    grants:
      - { entity: Room, can: [read, update, delete] }
      - { entity: Booking, can: [read, create, update, delete] }
`;

const codesOf = (results) => results.map((result) => result.reason?.code ?? 'ok').sort();

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(SPECIFICATION, database);
    return {
      site,
      guest: await site.person('Gus', ['guest']),
      room: await site.system.create('Room', { name: 'Attic' }),
    };
  }

  test('all broken rules are reported, and the first gives the code and status', async () => {
    const { site, guest, room } = await start();
    const refusal = await site.refuses('BACKWARDS', () =>
      guest.create('Booking', { room, start: '2026-02-02', end: '2026-02-01', cost: 101 }),
    );
    expect(refusal.status).toBe(400);
    expect(faultsOf(refusal)).toEqual(['end BACKWARDS', 'null TOO_DEAR', 'null OVER_BUDGET']);
    expect(refusal.errors[2].message).toBe('Attic has only €100.00.');
    expect((await site.refuses('NOT_FOUND', () => guest.get('Room', 'none'))).message).toBe(
      'Nothing here.',
    );
  });

  test('a partial update cannot slip past a rule over two fields', async () => {
    const { site, guest } = await start();
    const { id } = await guest.create('Booking', {
      start: '2026-02-02',
      end: '2026-02-03',
      cost: 5,
    });
    await site.refuses('BACKWARDS', () => guest.update('Booking', id, { end: '2026-02-01' }));
    await site.refuses('BACKWARDS', () =>
      site.system.update('Booking', id, { start: '2026-02-04' }),
    );
    await site.refuses('INVALID', () => guest.update('Booking', id, { cost: 6 }));
  });

  test('a rule holds when its related records change, or move in', async () => {
    const { site, guest, room } = await start();
    await guest.create('Booking', { room, cost: 60 });
    const loose = await guest.create('Booking', { cost: 41 });
    await site.refuses('OVER_BUDGET', () => guest.update('Booking', loose.id, { room }));
    await site.refuses('OVER_BUDGET', () => guest.update('Room', room.id, { budget: 59 }));
    const refund = await guest.create('Booking', { room, cost: -1 });
    await guest.update('Booking', loose.id, { room });
    await site.refuses('OVER_BUDGET', () => guest.delete('Booking', refund.id));
    await site.refuses('OVER_BUDGET', () => guest.update('Booking', refund.id, { room: null }));
  });

  test('a rule on delete sees the record gone', async () => {
    const { site, guest, room } = await start();
    await guest.delete('Room', (await site.system.create('Room', {})).id);
    await site.refuses('INVALID', () => guest.delete('Room', room.id));
  });

  test('a tighter constant strands no record, and an older process stands down', async () => {
    const { site, guest } = await start();
    const { id } = await guest.create('Booking', { cost: 70 });
    const tighter = await openApp(
      modelOf(SPECIFICATION.replace('CAP: 80', 'CAP: 50')),
      site.app.database,
    );
    const system = clientFor(tighter, () => 'system');
    expect((await system.update('Booking', id, { note: 'still fine' })).version).toBe(2);
    await site.refuses('TOO_DEAR', () => system.update('Booking', id, { cost: 69 }));
    await site.refuses('UNAVAILABLE', () => guest.create('Booking', { cost: 70 }));
    await site.refuses('UNAVAILABLE', () => guest.list('Booking'));
  });

  test('concurrent writes from two connections break no rule, number or version', async () => {
    const { site, guest, room } = await start();
    const other = await openDatabase(site.location);
    const clients = [guest, clientFor({ ...site.app, database: other }, () => guest.actor)];
    const race = (count, attempt) =>
      Promise.allSettled(
        Array.from({ length: count }, (_, index) => attempt(clients[index % 2], index)),
      );

    const booked = await race(24, (client) =>
      client.create('Booking', { room, start: '2026-05-01', end: '2026-05-02' }),
    );
    expect(codesOf(booked)).toEqual([...Array(23).fill('TAKEN'), 'ok']);
    const spent = await race(24, (client) => client.create('Booking', { room, cost: 30 }));
    expect(codesOf(spent)).toEqual([...Array(21).fill('OVER_BUDGET'), 'ok', 'ok', 'ok']);
    const saved = await race(12, (client, index) =>
      client.update('Room', room.id, { name: `Room ${index}` }, { version: 1 }),
    );
    expect(codesOf(saved)).toEqual([...Array(11).fill('STALE'), 'ok']);
    await race(26, (client) => client.create('Booking', {}));
    const { items } = await guest.list('Booking', { sort: 'number' });
    expect(items.map(({ number }) => Number(number.slice(2)))).toEqual(
      Array.from({ length: 30 }, (_, index) => index + 1),
    );
    await other.close();
  });

  test('reads go on while many writes wait for a long transaction', async () => {
    const site = await startApp(SPECIFICATION, database);
    const release = await new Promise((begun) => {
      site.app.database.transaction(() => new Promise(begun), { exclusive: true });
    });
    const waiting = Array.from({ length: 30 }, () => site.system.create('Room', {}));
    for (let count = 0; count < 5; count++)
      expect((await site.system.list('Room')).items).toEqual([]);
    release();
    expect(await Promise.all(waiting)).toHaveLength(30);
  });
});
