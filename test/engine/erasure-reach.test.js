import { expect, test } from 'vitest';
import { erasePerson } from '../../src/engine/erasure/person.ts';
import { inWrite } from '../../src/engine/write/write.ts';
import { Live } from '../migration/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const OFFICE = `
entities:
  User: { fields: { department: text, isHeld: boolean } }
  Task: { fields: { title: text, owner: { type: ref, to: User }, due: datetime, pings: integer } }
lifecycles:
  Task:
    transitions:
      ping: { at: record.due, once: true, set: { pings: 1 } }
      forget: { effects: [{ erase: =record, fields: [title, due] }] }
roles:
  staff: { grants: [{ entity: Task, can: [read, create] }] }
  admin: { denies: [{ entity: User, can: [update], where: record.isHeld }] }
calls:
  told: { on: Task.create, notify: { to: =record.owner, subject: "New: {{ record.title }}" } }
  hook:
    on: Task.create
    http:
      url: http://127.0.0.1:1/
      body: { title: =record.title, by: =user.name, alike: "=Task.filter(t, t.title == record.title).size()" }
`;

const stored = async ({ app }, sql) => (await app.database.cells(sql)).flat();
const erase = (site, admin, { id }) =>
  inWrite(site.app, admin.actor, (writing) => erasePerson(writing, id));

onEachDatabase((database) => {
  test('texts that only share a word with what is erased stay', async () => {
    const site = await startApp(OFFICE, database, { sendsMail: true });
    const [ada, bob] = [await site.person('Ada', ['admin']), await site.person('Bob', ['staff'])];
    const eve = await site.person('Eve', ['staff'], { department: 'Sales' });
    const first = await bob.create('Task', { title: 'Sales', owner: bob.id });
    await bob.create('Task', { title: 'Sales', owner: bob.id });
    await eve.create('Task', {});
    const statuses = () =>
      stored(site, "SELECT status FROM nf_outbox WHERE call = 'hook' ORDER BY id");
    await ada.update('User', eve.id, { active: false });
    await erase(site, ada, eve);
    expect(await statuses()).toEqual(['pending', 'pending', 'cancelled']);
    await site.system.do('Task', first.id, 'forget');
    expect(await statuses()).toEqual(['cancelled', 'pending', 'cancelled']);
    expect(await stored(site, 'SELECT subject FROM nf_notifications')).toEqual(['New: Sales']);
  });

  test('a timer forgets the erased time that it fired for', async () => {
    const site = await startApp(OFFICE, database, { now: '2026-03-02T09:00:00Z' });
    const { id } = await site.system.create('Task', { due: '2026-03-02T10:13:00Z' });
    await site.wait(7_200_000);
    expect(String(await stored(site, 'SELECT fired FROM nf_timers'))).toContain('10:13');
    await site.system.do('Task', id, 'forget');
    expect(await stored(site, 'SELECT fired FROM nf_timers')).toEqual(['[]']);
  });

  test('a denial binds the administrator who would erase a person', async () => {
    const site = await startApp(OFFICE, database);
    const ada = await site.person('Ada', ['admin']);
    const eve = await site.person('Eve', [], { isHeld: true, active: false });
    await site.refuses('FORBIDDEN', () => erase(site, ada, eve));
  });

  test('what an earlier specification worked out from a field goes with it', async () => {
    const talks = (subject, shown) => `
entities:
  Guest: { fields: { name: text, other: text, shown: { type: text, compute: upper(record.${shown}) } } }
  Talk: { fields: { guest: { type: ref, to: Guest }, host: { type: ref, to: User } } }
lifecycles:
  Guest: { transitions: { forget: { effects: [{ erase: =record, fields: [name] }] } } }
roles: { staff: { grants: [{ entity: Guest, can: read }, { entity: Talk, can: read }] } }
calls: { told: { on: Talk.create, notify: { to: =record.host, subject: "${subject}" } } }
`;
    const live = await Live.start(database, talks('With {{ record.guest.name }}', 'name'));
    const host = await live.system.create('User', {
      name: 'B',
      email: 'b@example.com',
      roles: ['staff'],
    });
    const guest = await live.system.create('Guest', { name: 'Marker' });
    await live.system.create('Talk', { guest, host });
    await live.change(talks('A new talk', 'other'));
    const texts = async () => [
      ...(await stored(live, 'SELECT subject FROM nf_notifications')),
      ...(await stored(live, 'SELECT changes FROM nf_history')),
    ];
    expect(String(await texts())).toMatch(/With Marker.*MARKER/);
    await live.system.do('Guest', guest.id, 'forget');
    expect(String(await texts())).not.toMatch(/marker/i);
  });
});
