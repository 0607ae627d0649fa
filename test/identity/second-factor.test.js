import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { onEachDatabase } from '../support/databases.js';
import { browserAt, HOUR, MINUTE, PASSWORD, secretIn, start } from './support.js';

const [ENROL, ANSWER] = ['/api/me/second-factor', '/api/session/second-factor'];

/** Eve has a second factor, and the code that confirmed it has passed. */
async function startEnrolled(database, options) {
  const started = await start(database, options);
  const { site, codeOf, stranger } = started;
  const eve = await site.person('Eve', ['member']);
  const browser = await started.browserOf(eve);
  const { secret: seed } = (await browser.post(ENROL, { current: PASSWORD })).body;
  const { recoveryCodes } = (await browser.post(`${ENROL}/confirm`, { code: codeOf(seed) })).body;
  await site.wait(MINUTE);
  /** Gives the way to answer the challenge. */
  async function challenged(other = stranger()) {
    expect(await other.signIn(eve.email)).toMatchObject({ status: 202, body: { step: 'code' } });
    return async (code) => (await other.post(ANSWER, { code })).status;
  }
  return { ...started, eve, browser, seed, recoveryCodes, challenged };
}

onEachDatabase((database) => {
  test('a code and a recovery code each work once, even in a race', async () => {
    const { seed, codeOf, recoveryCodes, challenged, stored, browser } =
      await startEnrolled(database);
    for (const code of [codeOf(seed), recoveryCodes[0].toUpperCase()]) {
      const answers = [await challenged(), await challenged()];
      expect((await Promise.all(answers.map((answer) => answer(code)))).sort()).toEqual([200, 422]);
    }
    expect((await browser.get('/api/me/access')).body).toMatchObject({
      secondFactor: true,
      recoveryCodesLeft: 9,
    });
    expect((await stored()).replaceAll('-', '')).not.toContain(
      recoveryCodes[1].replaceAll('-', ''),
    );
  });

  test('requiring one ends weaker sessions, and the next sign-in must enrol', async () => {
    const { site, ada, admin, browserOf, codeOf } = await start(database);
    const [eve, gus] = [await site.person('Eve', ['member']), await site.person('Gus', ['guest'])];
    const [browser, outsider, own] = [
      await browserOf(eve),
      await browserOf(gus),
      await browserOf(ada),
    ];
    const staff = { secondFactor: 'staff' };
    expect((await browser.send('PATCH', '/api/security', staff)).status).toBe(403);
    expect((await own.send('PATCH', '/api/security', staff)).status).toBe(409);
    expect((await admin.patch('/api/security', staff)).body).toEqual(staff);
    expect([await browser.me(), await outsider.me()]).toEqual([401, 200]);
    await admin.patch(`/api/records/User/${gus.id}`, { roles: ['member'] });
    expect(await outsider.me()).toBe(401);

    expect((await browser.signIn(eve.email)).body).toEqual({ step: 'enrol' });
    expect([await browser.me(), (await browser.post('/api/me/tokens')).status]).toEqual([401, 401]);
    const { secret } = (await browser.post(ENROL)).body;
    expect((await browser.post(ANSWER, { code: codeOf(secret) })).status).toBe(409);
    const { body } = await browser.post(`${ENROL}/confirm`, { code: codeOf(secret) });
    expect((await browser.post(`${ENROL}/remove`, { code: body.recoveryCodes[0] })).status).toBe(
      403,
    );
    expect((await browser.get('/api/me/access')).body.recoveryCodesLeft).toBe(10);
  });
});

test('enrolling takes the password and a right code, and ends other sessions', async () => {
  const { site, browserOf, stranger, codeOf } = await start();
  const eve = await site.person('Eve');
  const [browser, other] = [await browserOf(eve), stranger()];
  expect((await browser.post(ENROL, { current: 'a wrong one' })).status).toBe(422);
  expect((await (await site.http(eve)).post(ENROL, { current: PASSWORD })).status).toBe(403);
  const { secret, uri } = (await browser.post(ENROL, { current: PASSWORD })).body;
  expect(uri).toContain(`otpauth://totp/Tasks:eve%40example.com?issuer=Tasks&secret=${secret}`);
  const stale = codeOf(secret);
  await site.wait(2 * MINUTE);
  expect((await browser.post(`${ENROL}/confirm`, { code: stale })).status).toBe(422);
  expect((await other.signIn(eve.email)).status).toBe(200);
  await browser.post(`${ENROL}/confirm`, { code: codeOf(secret) });
  expect([await browser.me(), await other.me()]).toEqual([200, 401]);
});

test('a reset link is no way around it, and a challenge cannot replace it', async () => {
  const { site, eve, admin, stranger, seed, codeOf } = await startEnrolled();
  const browser = stranger();
  const token = secretIn((await admin.post(`/api/people/${eve.id}/password-link`)).body.url);
  const reset = await browser.post('/api/password/reset', { token, password: 'another password' });
  expect([reset.status, await browser.me()]).toEqual([202, 401]);
  expect((await browser.post(ENROL)).status).toBe(409);
  expect((await browser.post(`${ENROL}/remove`, { code: codeOf(seed) })).status).toBe(401);
  await site.wait(16 * MINUTE);
  expect((await browser.post(ANSWER, { code: codeOf(seed) })).status).toBe(401);
  const passwords = { current: 'another password', password: PASSWORD };
  expect((await (await site.http(eve)).post('/api/password', passwords)).status).toBe(202);
});

test("a stranger's guesses do not hold up the owner's code", async () => {
  const { site, eve, stranger, seed, codeOf, challenged } = await startEnrolled();
  const answer = await challenged();
  await site.app.database.countRate(`account ${hash('sha256', eve.email)}`, 10);
  expect([(await stranger().signIn(eve.email)).status, await answer(codeOf(seed))]).toEqual([
    429, 200,
  ]);
});

test('wrong codes bring a growing wait, which a recovery code ends', async () => {
  const { site, seed, codeOf, challenged, recoveryCodes } = await startEnrolled();
  const wrong = codeOf(seed);
  await site.wait(HOUR);
  const answer = await challenged();
  for (let times = 0; times < 5; times++) expect(await answer(wrong)).toBe(422);
  expect(await answer(codeOf(seed))).toBe(429);
  await site.wait(MINUTE / 2);
  expect(await answer(wrong)).toBe(422);
  await site.wait(MINUTE / 2);
  expect([await answer(codeOf(seed)), await answer(recoveryCodes[0])]).toEqual([429, 200]);
  expect(await (await challenged())(codeOf(seed))).toBe(200);
});

test('its holder renews the codes or removes it with a code; an administrator resets it', async () => {
  const { eve, ada, admin, browser, stranger, recoveryCodes: old, events } = await startEnrolled();
  const { recoveryCodes } = (await browser.post('/api/me/recovery-codes', { code: old[0] })).body;
  expect((await browser.post(`${ENROL}/remove`, { code: old[1] })).status).toBe(422);
  expect((await browser.post(`${ENROL}/remove`, { code: recoveryCodes[0] })).status).toBe(204);
  expect([await browser.me(), (await stranger().signIn(eve.email)).status]).toEqual([200, 200]);
  expect((await events(eve)).map(({ event }) => event)).toEqual(
    expect.arrayContaining(['secondFactorAdded', 'recoveryCodesRenewed', 'secondFactorRemoved']),
  );
  expect((await admin.delete(`/api/people/${ada.id}/second-factor`)).status).toBe(403);

  const lost = await startEnrolled();
  await lost.admin.delete(`/api/people/${lost.eve.id}/second-factor`);
  expect([await lost.browser.me(), (await lost.browser.signIn(eve.email)).status]).toEqual([
    401, 200,
  ]);
});

test('TOTP_KEY encrypts the seed, and recovery codes outlive the key', async () => {
  const env = { TOTP_KEY: 'an example key of sufficient length' };
  const { seed, codeOf, stored, challenged, sibling, recoveryCodes } = await startEnrolled(
    undefined,
    { env },
  );
  expect(await stored()).not.toContain(seed);
  const answer = await challenged(browserAt(await sibling({ TOTP_KEY: `not ${env.TOTP_KEY}` })));
  expect([await answer(codeOf(seed)), await answer(recoveryCodes[0])]).toEqual([503, 200]);
  expect(await (await challenged())(codeOf(seed))).toBe(200);
  await expect(sibling({ TOTP_KEY: 'short' })).rejects.toThrow('TOTP_KEY must be at least 32');
});
