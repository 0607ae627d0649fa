import { expect, test } from 'vitest';
import { setupLink } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const PASSWORD = 'correct horse battery';
const secretIn = (link) => new URL(link).hash.slice(1);
const cookieOf = (response) => ({ cookie: response.headers.get('set-cookie').split(';')[0] });

onEachDatabase((database) => {
  async function start() {
    const site = await startApp('examples/expenses', database, { now: '2026-03-02T09:00:00Z' });
    const http = await site.http();
    const me = async (headers) => (await http.get('/api/me', undefined, headers)).status;
    return {
      site,
      http,
      me,
      signIn: (email, password = PASSWORD) => http.post('/api/session', { email, password }),
    };
  }

  test('the link creates one administrator, who signs in and out', async () => {
    const { site, http, me, signIn } = await start();
    const token = secretIn(await setupLink(site.app));
    const setUp = (values) =>
      http.post('/api/setup', {
        token,
        name: 'Ada',
        email: 'Ada@example.com',
        password: PASSWORD,
        ...values,
      });
    expect((await setUp({ token: 'guess' })).status).toBe(401);
    expect((await setUp({ password: 'short' })).body.errors).toMatchObject([{ field: 'password' }]);
    expect((await setUp({ email: 'nobody' })).body.errors).toMatchObject([{ field: 'email' }]);
    const raced = await Promise.all([setUp(), setUp()]);
    expect(raced.map(({ status }) => status).sort()).toEqual([200, 401]);
    expect(await setupLink(site.app)).toBeUndefined();

    const [wrong, unknown] = [
      await signIn('ada@example.com', 'wrong password'),
      await signIn('bob@example.com'),
    ];
    expect([wrong.status, wrong.text]).toEqual([401, unknown.text]);
    const session = await signIn(' ADA@example.com');
    expect(session.body).toMatchObject({ name: 'Ada', roles: ['admin'] });
    expect(session.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    expect(await me(cookieOf(session))).toBe(200);
    await http.delete('/api/session', cookieOf(session));
    expect(await me(cookieOf(session))).toBe(401);
  });

  test('links, sessions and tokens end when they should, and none is stored as it is', async () => {
    const { site, http, me, signIn } = await start();
    const admin = await site.http(await site.person('Ada', ['admin']));
    const { id, email } = await site.person('Eve', ['employee']);
    const link = secretIn((await admin.post(`/api/people/${id}/password-link`)).body.url);
    const reset = () => http.post('/api/password/reset', { token: link, password: PASSWORD });
    const first = cookieOf(await reset());
    expect((await reset()).status).toBe(401);
    const { token } = (await admin.post(`/api/people/${id}/tokens`)).body;
    const bearer = { authorization: `Bearer ${token}` };
    expect((await http.post(`/api/people/${id}/tokens`, {}, bearer)).status).toBe(403);
    const stored = JSON.stringify([
      await site.app.database.cells('SELECT * FROM nf_credentials'),
      await site.dump(),
    ]);
    for (const secret of [token, PASSWORD, first.cookie.split('=')[1]])
      expect(stored).not.toContain(secret);

    const second = cookieOf(await signIn(email));
    expect(
      (await http.post('/api/password', { current: 'wrong', password: 'another password' }, second))
        .status,
    ).toBe(422);
    const third = cookieOf(
      await http.post('/api/password', { current: PASSWORD, password: 'another password' }, second),
    );
    expect([await me(first), await me(second), await me(third), await me(bearer)]).toEqual([
      401, 401, 200, 200,
    ]);
    await admin.patch(`/api/records/User/${id}`, { active: false });
    expect([
      await me(third),
      await me(bearer),
      (await signIn(email, 'another password')).status,
    ]).toEqual([401, 401, 401]);
    await admin.patch(`/api/records/User/${id}`, { active: true });
    await admin.delete(`/api/people/${id}/tokens`);
    await site.wait(31 * 86_400_000);
    expect([await me(third), await me(bearer)]).toEqual([401, 401]);
  });

  test('guessing is throttled, whether or not the address exists', async () => {
    const { signIn } = await start();
    const guesses = await Promise.all(
      Array.from({ length: 12 }, () => signIn('nobody@example.com')),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  });
});
