import { expect, test } from 'vitest';
import { DATABASES, onEachDatabase } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { DAY, start, statusWith } from './support.js';

onEachDatabase((database) => {
  test('tokens have names, expire, and are revoked one by one', async () => {
    const { site, url, ada, admin, browserOf, stored } = await start(database);
    const eve = await site.person('Eve', ['member']);
    const browser = await browserOf(eve);
    const make = async (body) => (await browser.post('/api/me/tokens', body)).body;
    const [day, own, other] = [
      await make({ name: 'Day', expiresInDays: 1 }),
      await make({ name: 'Own' }),
      await make(),
    ];
    expect(day).toMatchObject({ name: 'Day', expiresAt: '2026-03-03T09:00:00.000Z' });
    const statuses = () =>
      Promise.all([day, own, other].map(({ token }) => statusWith(url, token)));
    expect(await statuses()).toEqual([200, 200, 200]);
    const listed = await admin.get(`/api/people/${eve.id}/tokens`);
    expect(listed.body.items).toHaveLength(3);
    expect(listed.text + (await stored())).not.toContain(day.token);
    expect((await httpClient(url, day.token).post('/api/me/tokens')).status).toBe(403);
    for (const body of [{ expiresInDays: 0 }, { expiresInDays: 3651 }, { name: 'x'.repeat(101) }])
      expect((await make(body)).status).toBe(422);
    expect((await make({ expires: 1 })).status).toBe(400);

    const [adas] = (await admin.get('/api/me/tokens')).body.items;
    for (const id of [adas.id, '%25', ''])
      expect((await browser.send('DELETE', `/api/me/tokens/${id}`)).status).toBe(404);
    expect((await browser.send('DELETE', `/api/people/${ada.id}/tokens/${adas.id}`)).status).toBe(
      403,
    );
    await browser.send('DELETE', `/api/me/tokens/${own.id}`);
    await site.wait(DAY);
    expect(await statuses()).toEqual([401, 401, 200]);
    await admin.delete(`/api/people/${eve.id}/tokens/${other.id}`);
    expect(await statuses()).toEqual([401, 401, 401]);
  });

  test('the audit log has each change to a person, whoever made it, and none that was refused', async () => {
    const { site, ada, admin, events, stranger } = await start(database);
    const added = await admin.post('/api/records/User', { name: 'Eve', email: 'eve@example.com' });
    const eve = added.body;
    await admin.patch(`/api/records/User/${eve.id}`, { roles: ['member'] });
    await admin.patch(`/api/records/User/${eve.id}?dryRun=true`, { roles: ['admin'] });
    const max = await site.person('Max', ['member']);
    const task = await site.system.create('Task', { owner: eve.id });
    await (await site.http(max)).post(`/api/records/Task/${task.id}/actions/adoptOwner`);
    await admin.post(`/api/people/${eve.id}/tokens`, { name: 'Reports' });
    await stranger().signIn(eve.email);
    expect(await events(eve)).toMatchObject([
      {
        event: 'personAdded',
        by: { name: 'Ada' },
        changes: { email: { from: null, to: eve.email } },
      },
      {
        event: 'personChanged',
        by: { name: 'Ada' },
        changes: { roles: { from: [], to: ['member'] } },
      },
      { event: 'personChanged', by: { name: 'Max' }, fields: ['manager'] },
      { event: 'tokenIssued', by: { name: 'Ada' }, token: { name: 'Reports' } },
      { event: 'signInFailed', by: null, from: '127.0.0.1' },
    ]);
    const before = await events();
    for (const change of [{ active: false }, { roles: [] }])
      expect((await admin.patch(`/api/records/User/${ada.id}`, change)).body.code).toBe('IN_USE');
    expect((await admin.all('/api/audit', { limit: 2 })).reverse()).toEqual(before);
  });

  test('held work is counted without showing a record', async () => {
    const { site, admin } = await start(database);
    const eve = await site.person('Eve', ['member']);
    await site.person('Max', [], { manager: eve.id });
    await site.person('Old', [], { manager: eve.id, active: false });
    await eve.create('Note', {});
    const add = (values) => site.system.create('Task', { name: 'Secret', ...values });
    await add({ owner: eve.id, steps: [{ checker: eve.id }, { checker: eve.id }] });
    await add({ owner: eve.id, watchers: [eve.id] });
    const done = await add({ owner: eve.id });
    await (await site.http(eve)).post(`/api/records/Task/${done.id}/actions/finish`);
    const { body, text } = await admin.get(`/api/people/${eve.id}/work`);
    expect(
      body.items.map(({ entity, field, count }) => `${entity}.${field} ${count}`).sort(),
    ).toEqual(['Task.owner 2', 'Task.steps 1', 'Task.watchers 1', 'User.manager 1']);
    expect(text).not.toContain('Secret');
  });
});

test("an administrator's routes refuse everybody else", async () => {
  const { site, ada } = await start();
  const callers = [await site.http(), await site.http(await site.person('Eve', ['lead']))];
  const about = [
    'GET access',
    'GET work',
    'GET tokens',
    'POST tokens',
    'DELETE tokens',
    'POST invitation',
    'POST password-link',
    'DELETE sessions',
    'DELETE second-factor',
    'DELETE company-account',
  ];
  const routes = about.map((route) => route.replace(' ', ` /api/people/${ada.id}/`));
  for (const route of [...routes, 'GET /api/audit', 'GET /api/security', 'PATCH /api/security']) {
    const answers = await Promise.all(callers.map((http) => http.send(...route.split(' '))));
    expect([route, ...answers.map(({ status }) => status)]).toEqual([route, 401, 403]);
  }
});

test('deactivating, or signing a person out everywhere, ends their sessions for good', async () => {
  const { site, admin, browserOf } = await start();
  const eve = await site.person('Eve');
  const browser = await browserOf(eve);
  for (const active of [false, true]) await admin.patch(`/api/records/User/${eve.id}`, { active });
  expect(await browser.me()).toBe(401);
  expect((await browser.signIn(eve.email)).status).toBe(200);
  await admin.delete(`/api/people/${eve.id}/sessions`);
  expect(await browser.me()).toBe(401);
});

test.skipIf(DATABASES[1].skip)(
  'a lost role, token or account shows at once on another server',
  async () => {
    const { site, admin, sibling } = await start(DATABASES[1]);
    const eve = await site.person('Eve', ['member']);
    const url = await sibling();
    async function connect() {
      const { id, token } = (await admin.post(`/api/people/${eve.id}/tokens`)).body;
      const stream = await fetch(`${url}/api/events`, {
        headers: { authorization: `Bearer ${token}` },
      });
      return { id, http: httpClient(url, token), ended: stream.text() };
    }
    const withRole = await connect();
    expect((await withRole.http.get('/api/records/Task')).status).toBe(200);
    await admin.patch(`/api/records/User/${eve.id}`, { roles: [] });
    expect((await withRole.http.get('/api/records/Task')).status).toBe(403);
    expect(await withRole.ended).toContain('"reload"');
    const [first, second] = [await connect(), await connect()];
    const task = await site.system.create('Task', {});
    await admin.delete(`/api/people/${eve.id}/tokens/${first.id}`);
    await first.ended;
    await admin.patch(`/api/records/User/${eve.id}`, { active: false });
    expect((await second.http.get('/api/me')).status).toBe(401);
    expect(await second.ended).not.toContain(task.id);
  },
);
