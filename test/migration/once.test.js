import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fireDueTimers } from '../../src/engine/timers/fire.ts';
import { onEachDatabase } from '../support/databases.js';
import { ALLOW_LOSS, emptyLocation, folder, Live, ninefold } from './support.js';

const DAY = 86_400_000;

const bills = ({ once = true, from = '[sent, partial]', partial = 'partial: {}' } = {}) => `
entities:
  Bill: { fields: { dueOn: date } }
lifecycles:
  Bill:
    initial: sent
    states: { sent: {}, disputed: {}, ${partial} }
    transitions:
      remind: { from: ${from}, at: record.dueOn, once: ${once} }
      thank: { from: sent, after: 1d, once: ${once} }
      part: { to: ${partial.split(':')[0]} }
      dispute: { to: disputed }
      resend: { to: sent }
`;

onEachDatabase((kind) => {
  /** A bill on which both timers have fired, and that has then moved on. */
  async function start(source, move) {
    const live = await Live.start(kind, source);
    const { id } = await live.system.create('Bill', { dueOn: '2026-03-03' });
    const bill = {
      id,
      live,
      do: (transition) => bill.live.system.do('Bill', id, transition),
      async firedAfterTwoDays() {
        bill.live.time += 2 * DAY;
        while (await fireDueTimers(bill.live.app));
        const { items } = await bill.live.system.history('Bill', id);
        const count = (name) => items.filter(({ action }) => action === name).length;
        return { remind: count('remind'), thank: count('thank') };
      },
    };
    expect(await bill.firedAfterTwoDays()).toEqual({ remind: 1, thank: 1 });
    await bill.do(move);
    return bill;
  }

  test.each([
    [true, { remind: 1, thank: 1 }],
    [false, { remind: 3, thank: 2 }],
  ])('with once: %s, later stays give %j', async (once, expected) => {
    const bill = await start(bills({ once }), 'part');
    await bill.firedAfterTwoDays();
    await bill.do('dispute');
    await bill.do('resend');
    expect(await bill.firedAfterTwoDays()).toEqual(expected);
  });

  test('a new value of `at` fires once more, and a deleted record leaves nothing', async () => {
    const bill = await start(bills(), 'dispute');
    const { system, app } = bill.live;
    await system.update('Bill', bill.id, { dueOn: '2026-03-04' });
    expect((await bill.firedAfterTwoDays()).remind).toBe(1);
    await bill.do('resend');
    expect((await bill.firedAfterTwoDays()).remind).toBe(2);
    await system.update('Bill', bill.id, { dueOn: '2026-03-03' });
    await bill.do('part');
    expect((await bill.firedAfterTwoDays()).remind).toBe(2);
    await system.delete('Bill', bill.id);
    expect(await app.database.cells('SELECT * FROM nf_timers')).toEqual([]);
  });

  test('what has fired is remembered through migrations and a backup', async () => {
    const bill = await start(bills(), 'part');
    await bill.live.change(bills({ from: 'sent' }));
    const source = bills({ from: '[sent, started]', partial: 'started: { was: partial }' });
    await bill.live.change(source);
    const [spec, file] = ['app.yaml', 'all.backup'].map((name) => join(folder(), name));
    writeFileSync(spec, source);
    const location = await emptyLocation(kind);
    await ninefold('backup', spec, file, '--database', bill.live.location);
    expect((await ninefold('restore', spec, file, '--database', location)).status).toBe(0);
    bill.live = Object.assign(await Live.start(kind, source, location), { time: bill.live.time });
    await bill.do('resend');
    expect(await bill.firedAfterTwoDays()).toEqual({ remind: 1, thank: 1 });
  });

  test('a timer that becomes `once` knows from history that it has fired', async () => {
    const bill = await start(bills({ once: false }), 'dispute');
    await bill.live.change(bills());
    await bill.do('resend');
    expect(await bill.firedAfterTwoDays()).toEqual({ remind: 1, thank: 1 });
  });

  test('a lifecycle can gain and lose its states, and keep its timers', async () => {
    const notes = (states) => `
entities:
  Note: { fields: { seen: boolean } }
lifecycles:
  Note: { ${states} transitions: { see: { after: 1d, set: { seen: true } } } }
`;
    const live = await Live.start(kind, 'entities:\n  Note: { fields: { seen: boolean } }');
    await live.system.create('Note', {});
    await live.change(notes(''));
    await live.change(notes('initial: open, states: { open: {} },'));
    expect(await live.column('Note', 'state')).toEqual(['open']);
    await live.change(notes(''), ALLOW_LOSS);
    live.time += DAY;
    await fireDueTimers(live.app);
    expect(await live.column('Note', 'seen')).toEqual([true]);
  });
});
