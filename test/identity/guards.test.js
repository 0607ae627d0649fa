import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { PASSWORD, SPEC, start, underDev } from './support.js';

test('under HTTPS the cookie is secure and prefixed, and no other name is read', async () => {
  const { ada, browserOf } = await start(undefined, {
    env: { PUBLIC_URL: 'https://tasks.example' },
  });
  const browser = await browserOf(ada);
  const { headers } = await browser.signIn(ada.email);
  expect(headers.get('set-cookie')).toMatch(
    /^__Host-ninefold\w*=nf_[\w-]{43};.* Path=\/; HttpOnly; Secure; SameSite=Lax$/,
  );
  const unprefixed = { cookie: browser.cookie().replace('__Host-', '') };
  expect((await browser.send('GET', '/api/me', undefined, unprefixed)).status).toBe(401);
  for (const path of ['/api/me', '/api/nothing', '/healthz']) {
    const answer = await browser.send('GET', path, undefined, { origin: 'https://other.example' });
    expect(Object.fromEntries(answer.headers)).toMatchObject({
      'strict-transport-security': 'max-age=31536000',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
      'content-type': expect.stringMatching(/json; charset=utf-8$/),
    });
    expect(answer.headers.has('access-control-allow-origin')).toBe(false);
  }
});

test('streams and unreadable addresses are answered with the same headers', async () => {
  const { url, admin } = await start(undefined, { env: { PUBLIC_URL: 'https://tasks.example' } });
  const headers = {
    authorization: `Bearer ${admin.token}`,
    accept: 'application/json, text/event-stream',
  };
  const sending = (type, body) => ({
    method: 'POST',
    headers: { ...headers, 'content-type': type },
    body,
  });
  for (const [path, status, options = { headers }] of [
    ['/api/events', 200],
    ['/api/records/%zz', 400],
    ['/api/mcp', 200, sending('application/json', '{"jsonrpc":"2.0","id":1,"method":"ping"}')],
    ['/api/import/User', 200, sending('application/octet-stream', 'name,email\nEve,e@example.com')],
  ]) {
    const answer = await fetch(url + path, options);
    await answer.body.cancel();
    expect
      .soft({ status: answer.status, ...Object.fromEntries(answer.headers) }, path)
      .toMatchObject({
        status,
        'strict-transport-security': 'max-age=31536000',
        'x-content-type-options': 'nosniff',
        'x-request-id': expect.any(String),
        'content-type': expect.stringMatching(/; charset=utf-8$/),
      });
  }
});

test('signing in again ends the session that the browser had', async () => {
  const { ada, browserOf } = await start();
  const browser = await browserOf(ada);
  const earlier = { cookie: browser.cookie() };
  await browser.signIn(ada.email);
  const { status } = await browser.send('GET', '/api/me', undefined, earlier);
  expect([status, await browser.me()]).toEqual([401, 200]);
});

test('another site cannot write, or sign anybody in', async () => {
  const { site, ada, browserOf } = await start();
  const browser = await browserOf(ada);
  const before = await site.dump();
  for (const headers of [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    for (const path of ['/api/me/tokens', '/api/session']) {
      const body = { email: ada.email, password: PASSWORD };
      expect((await browser.send('POST', path, body, headers)).status).toBe(403);
    }
  }
  expect(await site.dump()).toBe(before);
});

test('a password may be anything long enough and not common, and is compared whole', async () => {
  const { ada, browserOf } = await start();
  const browser = await browserOf(ada);
  const change = (password) => browser.post('/api/password', { current: PASSWORD, password });
  expect((await change('7 chars')).body.errors[0].code).toBe('OUT_OF_RANGE');
  expect((await change('Password1')).body.errors[0].code).toBe('COMMON_PASSWORD');
  const long = `${'ünïcode 🙂 '.repeat(20)}end `;
  expect((await change(long)).status).toBe(200);
  for (const near of [long.trim(), long.toUpperCase()])
    expect((await browser.signIn(ada.email, near)).status).toBe(401);
  expect((await browser.signIn(ada.email, long)).status).toBe(200);
});

test('no file outside the built interface is served', async () => {
  const browser = (await start()).stranger();
  for (const path of [
    '/.git/HEAD',
    '/package.json',
    '/_/assets/..%2f..%2f..%2f..%2fbin%2fninefold.js',
  ])
    expect((await browser.get(path)).text).toMatch(
      /^<!doctype html>|"code":"(NOT_FOUND|UNAVAILABLE)"/i,
    );
});

test('a forwarded address counts only from a trusted proxy', async () => {
  for (const [env, from] of [
    [{}, '127.0.0.1'],
    [{ TRUSTED_PROXIES: '127.0.0.1' }, '192.0.2.7'],
  ]) {
    const { stranger, events } = await start(undefined, { env });
    const body = { email: 'nobody@example.com', password: PASSWORD };
    await stranger().send('POST', '/api/session', body, { 'x-forwarded-for': '192.0.2.7' });
    expect((await events()).at(-1)).toMatchObject({ event: 'signInFailed', person: null, from });
  }
});

test('the switch between people exists under `dev` alone, for its own host and origin', async () => {
  const site = await startApp(SPEC);
  const { id } = await site.person('Eve');
  expect((await (await site.http()).post('/api/dev/session', { id })).status).toBe(404);
  const server = await underDev(site);
  async function statusOf(headers) {
    const [response] = await once(request(`${server.url}/api/app`, { headers }).end(), 'response');
    return response.resume().statusCode;
  }
  const senders = [
    { origin: server.url },
    { host: 'other.example' },
    { origin: 'http://other.example' },
  ];
  expect(await Promise.all(senders.map(statusOf))).toEqual([200, 403, 403]);
});
