import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { onEachDatabase } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { audit, finalAudit, readBooks } from './support/audit.js';
import { errorsOf, prepareBookings } from './support/bookings.js';
import { Load } from './support/load.js';
import { PATIENCE, report, sized } from './support/run.js';

const KILLS = sized(4, 200);
/** After the other kills it is the next server that finds the database as it was left. */
const AUDIT_EVERY = sized(2, 10);

const marked = ({ history }, { mark }) => history.find(({ changes }) => changes.mark?.to === mark);

/** An audit that finds nothing means something only if it can find these. */
const DAMAGE = {
  'acknowledged but lost': (books, write) => delete marked(books, write).changes.mark,
  'was doubled': (books, write) => books.history.push(marked(books, write)),
  'not what its history says': ({ bookings }) => bookings[0].charged++,
  'has a history but no record': ({ bookings }) => bookings.pop(),
  'queued 0 calls': ({ outbox }) => outbox.pop(),
  'queued 2 calls': ({ outbox }) => outbox.push(outbox[0]),
  'booked twice': ({ bookings }) => bookings.push(bookings[0]),
  'series repeats': ({ bookings }) => Object.assign(bookings[1], { number: bookings[0].number }),
  'fired twice': ({ bookings }) => bookings[0].reminders++,
  'not the sum': ({ rooms }) => rooms[0].takings++,
};

function expectDamageToBeNoticed(books, writes) {
  const acknowledged = writes.find(({ outcome }) => outcome === 'acknowledged');
  for (const [complaint, damage] of Object.entries(DAMAGE)) {
    const copy = structuredClone(books);
    damage(copy, acknowledged);
    expect(audit(copy, writes).join('\n')).toContain(complaint);
  }
}

onEachDatabase((kind) => {
  test(`${KILLS} kills under load lose nothing and double nothing`, PATIENCE, async () => {
    const [site, random] = [await prepareBookings(kind), randomness(1)];
    const load = new Load(site, 100);
    for (let kill = 1; kill <= KILLS; kill++) {
      const server = await site.serve();
      load.aimAt([server]);
      await load.answers(1 + random.below(40));
      await setTimeout(random.below(25));
      const dying = server.stop('SIGKILL');
      load.aimAt([]);
      await dying;
      expect([...errorsOf(server), ...load.surprises]).toEqual([]);
      if (kill % AUDIT_EVERY > 0) continue;
      expect(audit(await site.inspect(readBooks), load.writes), `kill ${kill}`).toEqual([]);
      report(`Kills, ${kind.name}`, { 'kills so far': kill, writes: load.writes.length });
    }
    const survivor = await site.serve();
    load.aimAt([survivor]);
    await load.stop();
    const { books, figures } = await finalAudit(site, load.writes);
    expectDamageToBeNoticed(books, load.writes);
    expect([...errorsOf(survivor), ...load.surprises]).toEqual([]);
    expect(load.cutOff).toBeGreaterThan(0);
    if (kind.name === 'SQLite')
      expect(
        await site.inspect(({ database }) => database.cells('PRAGMA integrity_check')),
      ).toEqual([['ok']]);
    report(`Kills, ${kind.name}`, { kills: KILLS, 'requests cut off': load.cutOff, ...figures });
  });
});
