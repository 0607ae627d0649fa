import { expect, test } from 'vitest';
import { openApp } from '../../src/engine/open.ts';
import { fireDueTimers } from '../../src/engine/timers/fire.ts';
import { modelOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];

const specification = (transitions, rules = '{}') => `
purpose: { timezone: Europe/Dublin, holidays: [2026-02-02] }
entities:
  Project:
    fields: { deadline: datetime }
  Step:
    fields: { task: { type: ref, to: Task }, due: date }
  Task:
    fields:
      due: datetime
      ready: boolean
      project: { type: ref, to: Project }
      steps: { type: related, from: Step.task }
lifecycles:
  Task:
    initial: open
    states: { open: {}, paused: {} }
    transitions:
      pause: { from: open, to: paused }
      resume: { from: paused, to: open }
      ${transitions}
rules: { Task: ${rules} }
`;

onEachDatabase((database) => {
  async function start(transitions, rules) {
    const site = await startApp(specification(transitions, rules), database, {
      now: '2026-01-30T16:00:00Z',
    });
    const { id } = await site.system.create('Task', {});
    const rings = async () =>
      (await site.system.history('Task', id)).items.filter(({ action }) =>
        action.startsWith('ring'),
      );
    return {
      site,
      system: site.system,
      id,
      rings,
      times: async () => (await rings()).map(({ at }) => at.slice(0, 16)),
    };
  }

  test('`after` fires once in each stay', async () => {
    const { site, system, id, times } = await start('ring: { from: open, after: 2d }');
    await site.wait(DAY);
    await system.do('Task', id, 'pause');
    await site.wait(5 * DAY);
    await system.do('Task', id, 'resume');
    await site.wait(3 * DAY);
    await system.update('Task', id, { ready: true });
    await site.wait(30 * DAY);
    expect(await times()).toEqual(['2026-02-07T16:00']);
  });

  test('`at` fires once for each value, at once if it is past', async () => {
    const { site, system, id, times } = await start('ring: { from: open, at: record.due }');
    for (const due of [
      '2026-02-09T00:00:00Z',
      '2026-01-31T00:00:00Z',
      '2020-01-01T00:00:00Z',
      '2026-01-31T00:00:00Z',
      null,
    ]) {
      await system.update('Task', id, { due });
      await site.wait(DAY / 4);
      if (due?.startsWith('2026-01')) await site.wait(DAY / 4);
    }
    await site.wait(30 * DAY);
    expect(await times()).toEqual(['2026-01-31T00:00', '2026-01-31T10:00']);
  });

  test('`at` follows its inputs in other records', async () => {
    const { site, system, id, rings } =
      await start(`ringA: { from: open, at: record.project.deadline }
      ringB: { from: open, at: "record.steps.map(s, s.due).min()" }`);
    const project = await system.create('Project', { deadline: '2026-02-01T00:00:00Z' });
    await system.update('Task', id, { project });
    await system.update('Project', project.id, { deadline: '2026-07-02T00:00:00Z' });
    const early = await system.create('Step', { task: id, due: '2026-06-01' });
    await system.create('Step', { task: id, due: '2026-07-01' });
    await system.delete('Step', early.id);
    await site.wait(200 * DAY);
    expect((await rings()).map(({ action, at }) => [action, at])).toEqual([
      ['ringB', '2026-06-30T23:00:00.000Z'],
      ['ringA', '2026-07-02T00:00:00.000Z'],
    ]);
  });

  test('a deadline in business time spans a weekend and a holiday', async () => {
    const { site, times } = await start(
      `ring: { from: open, at: "addBusinessTime(record.stateSince, duration('4h'))" }`,
    );
    await site.wait(9 * DAY);
    expect(await times()).toEqual(['2026-02-03T12:00']);
  });

  test('`every` month does not drift past a short month or a clock change', async () => {
    const { site, times } = await start('ring: { from: open, every: 1mo }');
    await site.wait(95 * DAY);
    expect(await times()).toEqual(['2026-02-28T16:00', '2026-03-30T15:00', '2026-04-30T15:00']);
  });

  test('after downtime and reloads, overdue timers fire once, in due order, and `every` keeps its beat', async () => {
    const transitions =
      'ringLate: { from: open, after: 3d }\n      ringOften: { from: open, every: 1d, after: 1h }';
    const { site, rings } = await start(transitions);
    let app;
    const later = () => site.app.clock() + 10 * DAY;
    for (const edit of ['# one', '# two', '# three', '']) {
      app = await openApp(modelOf(specification(transitions) + edit), site.app.database, {
        clock: later,
      });
      await Promise.all([fireDueTimers(app), fireDueTimers(app)]);
    }
    await site.wait(10 * DAY, { asleep: true });
    await site.wait(2 * HOUR);
    expect((await rings()).map(({ action, at }) => `${action} ${at.slice(5, 16)}`)).toEqual([
      'ringOften 02-09T16:00',
      'ringLate 02-09T16:00',
      'ringOften 02-09T17:00',
    ]);
  });

  test('a timer added to the specification reaches the records that are waiting', async () => {
    const { site, times } = await start('');
    const app = await openApp(
      modelOf(specification('ring: { from: open, after: 1h }')),
      site.app.database,
      { clock: () => site.app.clock() + DAY },
    );
    await fireDueTimers(app);
    await openApp(site.app.model, site.app.database);
    expect(await times()).toEqual(['2026-01-31T16:00']);
  });

  test.for([
    ['its `when`', 'ring: { from: open, after: 1h, when: record.ready }', undefined, 'WRONG_STATE'],
    [
      'a rule',
      'ring: { from: open, after: 1h }',
      '{ isReady: { on: [ring], check: record.ready } }',
      'INVALID',
    ],
  ])(
    'a timer held up by %s stays due, and administrators see why',
    async ([, transition, rules, code]) => {
      const { site, system, id, times } = await start(transition, rules);
      await site.wait(2 * HOUR);
      const admin = await site.http(await site.person('Ada', ['admin']));
      const { items } = (await admin.get('/api/timers', { status: 'refused' })).body;
      expect(items).toMatchObject([
        { record: id, transition: 'ring', reason: expect.stringContaining(code) },
      ]);
      const retry = () =>
        admin.post(`/api/timers/${items[0].id}/retry`, {}, { 'idempotency-key': 'k' });
      expect((await retry()).status).toBe(204);
      await system.update('Task', id, { ready: true });
      await site.wait(0);
      expect(await times()).toEqual(['2026-01-30T18:00']);
      expect((await retry()).status).toBe(204);
      expect((await admin.get('/api/timers', { status: 'refused' })).body.items).toEqual([]);
    },
  );

  test('timers that keep making themselves due stop as a loop', async () => {
    const { site, times } = await start('ring: { from: open, to: open, at: record.createdAt }');
    await site.wait(HOUR);
    expect(await times()).toHaveLength(32);
  });
});
