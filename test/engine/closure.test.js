import { expect, test } from 'vitest';
import { nextTimerAt } from '../../src/engine/timers/fire.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually } from '../support/receivers.js';

const SPECIFICATION = `
entities:
  Folder:
    fields:
      name: text
      parent: { type: ref, to: Folder }
      children: { type: related, from: Folder.parent }
      owner: { type: ref, to: User }
      size: { type: integer, default: 0 }
      quota: integer
      expires: datetime
      mayCircle: boolean
      path: { type: text, compute: "record.closure(f, f.parent).map(f, f.name).join('<')" }
      firstPath: { type: text, default: "=record.closure(f, f.parent).map(f, f.name).join('<')" }
lifecycles:
  Folder:
    initial: kept
    states: { kept: {}, expired: {} }
    transitions:
      expire: { from: kept, to: expired, at: "record.closure(f, f.parent).map(f, f.expires).min()" }
rules:
  Folder:
    noCircle:
      when: "!record.mayCircle"
      check: "!(record in record.parent.closure(f, f.parent))"
      error: CIRCLE
    withinQuota:
      when: record.quota != null
      check: "record.closure(f, f.children).map(f, f.size).sum() <= record.quota"
      error: FULL
errors: { CIRCLE: { message: A circle. }, FULL: { message: Full. } }
roles:
  member:
    grants:
      - entity: Folder
        can: [read, create, update]
        where: record.closure(f, f.parent).exists(f, f.owner == user)
`;

const DAY = 86_400_000;

onEachDatabase((database) => {
  /** a holds b, which holds c, which holds d. Ann owns b. */
  async function start() {
    const site = await startApp(SPECIFICATION, database, { now: '2026-01-01T00:00:00Z' });
    const ann = await site.person('Ann', ['member']);
    const ids = {};
    let parent = null;
    for (const name of 'abcd') {
      const owner = name === 'b' ? ann.id : null;
      parent = (await site.system.create('Folder', { name, parent, owner })).id;
      ids[name] = parent;
    }
    const change = (name, values) => site.system.update('Folder', ids[name], values);
    const seen = async (where) =>
      (await ann.list('Folder', { where, sort: 'name' })).items.map(({ name }) => name).join('');
    return { site, ann, ids, change, seen };
  }

  test('a grant follows a closure, also in a circle and for a record that is not stored yet', async () => {
    const { site, ann, ids, change, seen } = await start();
    expect(await seen()).toBe('bcd');
    expect(await ann.create('Folder', { name: 'e', parent: ids.d })).toMatchObject({
      path: 'e<d<c<b<a',
      firstPath: 'e<d<c<b<a',
    });
    await ann.create('Folder', { name: 'f', owner: ann.id });
    await site.refuses('FORBIDDEN', () => ann.create('Folder', { name: 'g' }));
    await site.refuses('FORBIDDEN', () => ann.update('Folder', ids.c, { parent: null }));
    // A filter does not see past what its asker reads.
    expect(await seen("record.closure(f, f.parent).exists(f, f.name == 'a')")).toBe('');
    expect(await seen("record.closure(f, f.parent).exists(f, f.name == 'd')")).toBe('de');

    await change('a', { parent: ids.c, mayCircle: true });
    expect(await seen()).toBe('abcdef');
    expect((await ann.get('Folder', ids.d)).path).toBe('d<c<b<a');
    await change('b', { owner: null });
    expect(await seen()).toBe('f');
  });

  test('a rule is checked again when anything below its record changes', async () => {
    const { site, ids, change } = await start();
    await site.refuses('CIRCLE', () => change('a', { parent: ids.d }));
    await site.refuses('CIRCLE', () => change('a', { parent: ids.a }));
    await change('a', { quota: 10 });
    await change('d', { size: 10 });
    await site.refuses('FULL', () => change('a', { size: 1 }));
    await site.refuses('FULL', () => change('d', { size: 11 }));
    await site.refuses('FULL', () => site.system.create('Folder', { parent: ids.d, size: 1 }));
    const outside = await site.system.create('Folder', { size: 1 });
    await site.refuses('FULL', () => site.system.update('Folder', outside.id, { parent: ids.d }));
    await change('a', { parent: ids.d, mayCircle: true });
    await site.refuses('FULL', () => change('c', { size: 1 }));
  });

  test('a timer moves when anything along its closure changes', async () => {
    const { site, change, seen } = await start();
    await change('a', { expires: '2026-01-03T00:00:00Z' });
    expect(await nextTimerAt(site.app)).toBe(Date.parse('2026-01-03T00:00:00Z'));
    await change('c', { parent: null });
    await site.wait(3 * DAY);
    expect(await seen("record.state == 'expired'")).toBe('b');
    await change('c', { owner: (await site.system.list('User')).items[0].id });
    expect(await seen("record.state == 'kept'")).toBe('cd');
    await change('c', { expires: '2026-01-05T00:00:00Z' });
    await site.wait(2 * DAY);
    expect(await seen("record.state == 'expired'")).toBe('bcd');
  });

  test('someone who loses a record through a closure hears of the change', async () => {
    const { site, ann, ids, change } = await start();
    const { url, token } = await site.http(ann);
    const stream = await fetch(`${url}/api/events`, {
      headers: { authorization: `Bearer ${token}` },
    });
    let heard = '';
    const ended = (async () => {
      for await (const part of stream.body) heard += Buffer.from(part);
    })();
    let size = 0;
    await eventually(async () => {
      await change('d', { size: ++size });
      expect(heard).toContain(ids.d);
    });
    await change('a', { name: 'hidden' });
    await change('c', { parent: ids.a });
    await eventually(() => expect(heard).toContain(ids.c));
    expect(heard).not.toContain(ids.a);
    await site.system.update('User', ann.id, { active: false });
    await ended.catch(() => undefined);
  });
});
