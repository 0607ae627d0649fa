import { expect, test } from 'vitest';
import { faultsOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
entities:
  Stock:
    fields: { name: text, level: { type: integer, min: 0 } }
  Job:
    fields:
      a: integer
      b: integer
      note: text
      closedBy: { type: ref, to: User, readonly: true }
      needs:
        type: lines
        fields: { stock: { type: ref, to: Stock }, units: integer }
      tasks: { type: related, from: Task.job }
  Task:
    fields: { job: { type: ref, to: Job }, name: text }
  Spinner:
    fields: { turns: { type: integer, default: 0 }, limit: integer }
lifecycles:
  Job:
    initial: [{ when: record.a > 100, state: held }, { state: new }]
    states:
      new: {}
      held: { editable: [note] }
      running: { editable: [note] }
      done: { final: true }
    transitions:
      swap:
        from: new
        set: { a: =record.b, b: =record.a }
      raise:
        from: new
        input: { by: { type: integer, required: true, default: 1, max: 500 } }
        set: { a: =record.a + input.by }
        to: [{ when: "Job.exists(j, j == record && j.a > 100)", state: held }, { state: new }]
      start:
        from: new
        to: running
        when: record.needs.size() > 0
        effects:
          - { each: record.needs, update: =item.stock, values: { level: =item.stock.level - item.units } }
          - { each: record.needs, create: Task, values: { job: =record, name: =item.stock.name } }
      finishAll:
        from: running
        effects: [{ do: tick, on: "=record.tasks.filter(t, t.state == 'open')" }]
      renameAll:
        from: running
        effects: [{ update: =record.tasks, values: { name: renamed } }]
      close:
        from: running
        to: done
        auto: true
        when: "record.tasks.all(t, t.state == 'ticked')"
        set: { closedBy: =user }
  Task:
    initial: open
    states: { open: {}, ticked: { final: true } }
    transitions: { tick: { from: open, to: ticked } }
  Spinner:
    initial: turning
    states: { turning: {} }
    transitions:
      turn: { from: turning, auto: true, when: record.turns < record.limit, set: { turns: =record.turns + 1 } }
rules:
  Job:
    noteSaysOk: { on: [close], check: record.note != 'stop', error: STOPPED }
errors: { STOPPED: { message: "The note says {{ record.note }}." } }
roles:
  worker:
    grants:
      - { entity: Job, can: [read, create, update, delete, swap, raise, start, finishAll, renameAll] }
      - { entity: Stock, can: [read] }
      - { entity: Task, can: [read, tick] }
      - { entity: Spinner, can: [read, create] }
`;

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(SPECIFICATION, database, { now: '2026-03-02T09:00:00Z' });
    const worker = await site.person('Wil', ['worker']);
    const stock = await site.system.create('Stock', { name: 'bolts', level: 5 });
    const jobFor = (...units) =>
      worker.create('Job', { needs: units.map((count) => ({ stock, units: count })) });
    return { site, worker, stock, jobFor };
  }

  test('`set` reads the old record, `to` the result, and only `to` starts a stay', async () => {
    const { site, worker } = await start();
    const { id, stateSince } = await worker.create('Job', { a: 1, b: 99 });
    await site.wait(1000);
    expect(await worker.do('Job', id, 'swap')).toMatchObject({
      a: 99,
      b: 1,
      stateSince,
      version: 2,
    });
    expect(await worker.do('Job', id, 'raise')).toMatchObject({
      a: 100,
      state: 'new',
      stateSince: '2026-03-02T09:00:01.000Z',
    });
    expect(
      faultsOf(
        await site.refuses('INVALID', () => worker.do('Job', id, 'raise', { by: 501, other: 1 })),
      ).sort(),
    ).toEqual(['by OUT_OF_RANGE', 'other UNKNOWN_FIELD']);
    expect(await worker.do('Job', id, 'raise', { by: 2 })).toMatchObject({
      a: 102,
      state: 'held',
      _can: ['update'],
    });
    const { items } = await worker.history('Job', id);
    expect(items.map(({ action }) => action)).toEqual(['create', 'swap', 'raise', 'raise']);
    expect(items[3]).toMatchObject({
      by: { title: 'Wil' },
      changes: { a: { from: 100, to: 102 }, state: { from: 'new', to: 'held' } },
    });
  });

  test('the workflow cannot be skipped, and a lock holds on every write', async () => {
    const { site, worker } = await start();
    const [fresh, held] = [await worker.create('Job', {}), await worker.create('Job', { a: 101 })];
    expect(
      faultsOf(await site.refuses('INVALID', () => worker.create('Job', { state: 'done' }))),
    ).toEqual(['state READ_ONLY']);
    await site.refuses('INVALID', () => worker.update('Job', fresh.id, { state: 'done' }));
    await site.refuses('INVALID', () => site.system.update('Job', fresh.id, { state: 'done' }));
    await site.refuses('WRONG_STATE', () => worker.do('Job', fresh.id, 'start'));
    await site.refuses('FORBIDDEN', () => worker.do('Job', fresh.id, 'close'));
    await site.refuses('WRONG_STATE', () => worker.do('Job', held.id, 'swap'));
    await site.refuses('WRONG_STATE', () => worker.update('Job', held.id, { a: 1, note: 'both' }));
    await site.refuses('WRONG_STATE', () => worker.update('Job', held.id, { needs: [] }));
    await site.refuses('WRONG_STATE', () => worker.delete('Job', held.id));
    await site.refuses('WRONG_STATE', () => site.system.delete('Job', held.id));
    await site.refuses('STALE', () => worker.update('Job', held.id, { a: 1 }, { version: 7 }));
    expect((await worker.update('Job', held.id, { note: 'fine' }, { version: 1 })).note).toBe(
      'fine',
    );
  });

  test('effects need no grant, see one another, and fail together', async () => {
    const { site, worker, stock, jobFor } = await start();
    const [greedy, modest] = [await jobFor(3, 3), await jobFor(1, 2)];
    expect(
      faultsOf(await site.refuses('INVALID', () => worker.do('Job', greedy.id, 'start'))),
    ).toEqual(['null OUT_OF_RANGE']);
    expect(await worker.do('Job', modest.id, 'start')).toMatchObject({
      state: 'running',
      tasks: [{ title: 'bolts' }, { title: 'bolts' }],
    });
    expect(await worker.get('Stock', stock.id)).toMatchObject({
      level: 2,
      updatedBy: { id: worker.id },
    });
  });

  test('an automatic transition follows a related record, as the system', async () => {
    const { site, worker, jobFor } = await start();
    const { id, tasks } = await worker.do('Job', (await jobFor(1, 1)).id, 'start');
    await worker.do('Task', tasks[0].id, 'tick');
    expect((await worker.get('Job', id)).state).toBe('running');
    await site.refuses('WRONG_STATE', () => worker.do('Job', id, 'renameAll'));
    expect(await worker.do('Job', id, 'finishAll')).toMatchObject({
      state: 'done',
      closedBy: null,
    });
    expect((await worker.history('Job', id)).items.at(-1)).toMatchObject({
      action: 'close',
      by: null,
    });
  });

  test('a refused automatic transition is undone alone, and shown without business data', async () => {
    const { site, worker, jobFor } = await start();
    const admin = await site.http(await site.person('Ada', ['admin']));
    const { id, tasks } = await worker.do('Job', (await jobFor(1)).id, 'start');
    await worker.update('Job', id, { note: 'stop' });
    expect((await worker.do('Task', tasks[0].id, 'tick')).state).toBe('ticked');
    const refused = async () => (await admin.get('/api/timers', { status: 'refused' })).body.items;
    expect(await refused()).toMatchObject([
      { kind: 'auto', record: id, transition: 'close', reason: 'STOPPED: The note says .' },
    ]);
    expect((await worker.update('Job', id, { note: 'go' })).state).toBe('done');
    expect(await refused()).toEqual([]);
  });

  test('depth beyond 32 is a loop', async () => {
    const { site, worker } = await start();
    expect((await worker.create('Spinner', { limit: 32 })).turns).toBe(32);
    await site.refuses('LOOP', () => worker.create('Spinner', { limit: 33 }));
  });
});
