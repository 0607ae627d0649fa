import { expect, onTestFinished, test, vi } from 'vitest';
import { companySettings } from '../../src/server/identity/company-settings.ts';
import { modelOf } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { mailReceiver } from '../support/receivers.js';
import { companyProvider } from './provider.js';
import { browserAt, drained, HOUR, PASSWORD, SPEC, secretIn, start } from './support.js';

const OIDC_ROLES = 'member=staff; lead=CN=Leads,DC=example; admin=it';
const account = (sub, groups, more) => ({
  sub,
  name: sub,
  email: `${sub}@example.com`,
  email_verified: true,
  groups,
  ...more,
});

async function startWithCompany(database, { provider, env, ...options } = {}) {
  const company = await companyProvider();
  const started = await start(database, {
    ...options,
    env: { ...company.env, OIDC_ROLES, ...env },
  });
  const { url, stranger } = started;
  company.register(url, provider);
  const follow = async (browser, path) => (await browser.get(path)).headers.get('location');
  /** Goes to the provider and gives the address that it sends the browser back to. */
  async function visitProvider(browser, claims, next = '/') {
    company.account = claims;
    const there = browserAt(company.env.OIDC_ISSUER);
    let place = await follow(browser, `/api/oidc/start?${new URLSearchParams({ next })}`);
    while (!place.startsWith(url)) place = await follow(there, place);
    return place.slice(url.length);
  }
  /** Gives where the browser ends up, and who it is then. */
  async function signIn(claims, next) {
    const browser = stranger();
    const back = await visitProvider(browser, claims, next);
    const place = back.startsWith('/api/') ? (await follow(browser, back)).slice(url.length) : back;
    const fault = new URL(place, url).searchParams.get('fault');
    return { browser, place, fault, me: (await browser.get('/api/me')).body };
  }
  return { ...started, company, follow, visitProvider, signIn };
}

function captureLog() {
  const log = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  onTestFinished(() => log.mockRestore());
  return () => log.mock.calls.join('');
}

onEachDatabase((database) => {
  test('groups give and take the roles that they are mapped to, and leave the others', async () => {
    const { site, admin, signIn, events } = await startWithCompany(database);
    const { me, place, browser } = await signIn(account('eve', ['CN=Leads,DC=example']), '/a?b=c');
    expect([place, me.name, me.roles]).toEqual(['/a?b=c', 'eve', ['member', 'lead']]);
    await admin.patch(`/api/records/User/${me.id}`, { roles: ['lead', 'guest'] });
    const renamed = account('eve', ['staff'], { email: 'new@example.com' });
    expect((await signIn(renamed)).me).toEqual({ ...me, roles: ['member', 'guest'] });
    expect((await events(me)).findLast(({ event }) => event === 'personChanged')).toMatchObject({
      by: null,
      changes: { roles: { from: ['lead', 'guest'], to: ['guest', 'member'] } },
    });
    await site.wait(12 * HOUR);
    expect(await browser.me()).toBe(401);
    await admin.patch(`/api/records/User/${me.id}`, { active: false });
    expect((await signIn(renamed)).fault).toBe('noAccess');
  });

  test('only a verified address links an account, and only once', async () => {
    const provider = { conformIdTokenClaims: false };
    const { site, admin, signIn } = await startWithCompany(database, { provider });
    const { id, email } = await site.person('Eve', ['guest']);
    for (const verified of [false, 'false', undefined])
      expect((await signIn(account('eve', ['it'], { email_verified: verified }))).fault).toBe(
        'unverified',
      );
    expect((await signIn(account('eve', [], { email: email.toUpperCase() }))).me.id).toBe(id);
    const successor = account('other', [], { email });
    expect((await signIn(successor)).fault).toBe('noAccess');
    await admin.delete(`/api/people/${id}/company-account`);
    expect((await signIn(successor)).me.id).toBe(id);
  });

  test('one server finishes what another began', async () => {
    const { url, company, stranger, visitProvider, sibling } = await startWithCompany(database);
    const browser = stranger();
    const back = await visitProvider(browser, account('eve', ['staff']));
    browser.url = await sibling({ ...company.env, OIDC_ROLES, PUBLIC_URL: url });
    // Behind one proxy they would share a port, and so a cookie's name.
    const [[name, value]] = browser.jar;
    browser.jar.set(name.replace(/\d+$/, new URL(browser.url).port), value);
    await browser.get(back);
    expect(await browser.me()).toBe(200);
  });
});

test('a newcomer needs a role, and the last administrator stays one', async () => {
  const { ada, signIn } = await startWithCompany();
  expect((await signIn(account('sam', ['unmapped']))).fault).toBe('noAccess');
  expect((await signIn(account('gus', [], { email: 'gus@guests.example' }))).me.roles).toEqual([
    'guest',
  ]);
  expect((await signIn(account('ada', ['staff']))).me).toMatchObject({
    id: ada.id,
    roles: ['member', 'admin'],
  });
  await signIn(account('ivy', 'it'));
  expect((await signIn(account('ada', ['staff']))).me.roles).toEqual(['member']);
});

test('an answer counts once, in the browser that asked, and leads nowhere else', async () => {
  const logged = captureLog();
  const { stranger, follow, visitProvider, signIn } = await startWithCompany();
  const eve = account('eve', ['staff']);
  const [browser, other, copy] = [stranger(), stranger(), stranger()];
  const back = await visitProvider(browser, eve);
  expect(await follow(other, back)).toContain('fault=expired');
  await visitProvider(other, eve);
  expect(await follow(other, back)).toContain('fault=expired');
  for (const [name, value] of browser.jar) copy.jar.set(name, value);
  await follow(browser, `${back}&session_state=more`);
  await follow(copy, back);
  expect([await browser.me(), await other.me(), await copy.me()]).toEqual([200, 401, 401]);
  expect(logged()).toContain('invalid_grant');
  expect(logged()).not.toContain(/code=([^&]+)/.exec(back)[1]);
  for (const next of ['//other.example', '/\\other.example', '@other.example', '/\r\nx: y'])
    expect((await signIn(eve, next)).place).toBe('/');
  expect((await signIn(null)).fault).toBe('denied');
});

test('a provider that is down, or a token with a wrong signature, signs nobody in', async () => {
  const logged = captureLog();
  const { company, signIn } = await startWithCompany();
  const eve = account('eve', ['staff']);
  company.isDown = true;
  expect((await signIn(eve)).fault).toBe('unavailable');
  Object.assign(company, { isDown: false, forges: true });
  const { fault, browser } = await signIn(eve);
  expect([fault, await browser.me()]).toEqual(['unavailable', 401]);
  expect(logged()).toContain('signature verification failed');
});

test('a token that has expired signs nobody in', async () => {
  const logged = captureLog();
  const { signIn } = await startWithCompany(undefined, {
    provider: { ttl: { IdToken: () => -600 } },
  });
  expect((await signIn(account('eve', ['staff']))).fault).toBe('unavailable');
  expect(logged()).toContain('expiration time');
});

test('changing the second factor does not renew a company session', async () => {
  const { site, signIn, codeOf } = await startWithCompany();
  const { browser } = await signIn(account('eve', ['staff']));
  await site.wait(11 * HOUR);
  const { secret } = (await browser.post('/api/me/second-factor')).body;
  const confirmed = await browser.post('/api/me/second-factor/confirm', { code: codeOf(secret) });
  expect([confirmed.status, await browser.me()]).toEqual([200, 200]);
  await site.wait(HOUR);
  expect(await browser.me()).toBe(401);
});

test('it is no way around a second factor, nor is mail a way around it', async () => {
  const smtp = await mailReceiver();
  const options = { sendsMail: true, env: { SMTP_URL: smtp.url } };
  const { site, admin, signIn } = await startWithCompany(undefined, options);
  await admin.patch('/api/security', { secondFactor: 'everyone' });
  const { place, browser } = await signIn(account('eve', ['staff']));
  expect([place, await browser.me()]).toEqual(['/_/second-factor?next=%2F', 401]);
  await browser.post('/api/password/forgot', { email: 'eve@example.com' });
  await drained(site);
  expect(smtp.mails[0].text).toContain('Sign in with Example ID');
  expect(smtp.mails[0].text).not.toContain('#');
});

test('an invitation that was overtaken by a company sign-in sets no password', async () => {
  const smtp = await mailReceiver();
  const options = { sendsMail: true, env: { SMTP_URL: smtp.url } };
  const { site, admin, signIn, stranger } = await startWithCompany(undefined, options);
  const { id } = await site.person('Eve', ['member']);
  await admin.post(`/api/people/${id}/invitation`);
  await drained(site);
  expect((await signIn(account('eve', ['staff']))).me.id).toBe(id);
  const link = { token: secretIn(smtp.mails[0].text), password: PASSWORD };
  expect((await stranger().post('/api/password/reset', link)).status).toBe(401);
});

test.each([
  [{ OIDC_CLIENT_ID: '' }, 'both OIDC_ISSUER and OIDC_CLIENT_ID'],
  [{ OIDC_ISSUER: 'http://id.example' }, 'starts with https://'],
  [{ OIDC_ROLES: 'membr=staff' }, '`member`'],
  [{ OIDC_ROLES: 'member' }, 'ROLE=GROUP'],
])('the settings %j are refused', (env, message) => {
  const settings = { OIDC_ISSUER: 'https://id.example', OIDC_CLIENT_ID: 'tasks', ...env };
  expect(() => companySettings(settings, modelOf(SPEC))).toThrow(message);
});
