import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCode } from '../../src/server/workers/code.ts';
import { sendHttp } from '../../src/server/workers/http.ts';
import { temporaryFolder } from '../support/databases.js';
import { httpReceiver } from '../support/receivers.js';

function send(env, request = {}) {
  const payload = {
    method: 'POST',
    url: [{ env: 'URL' }],
    headers: [],
    body: '{}',
    timeoutMilliseconds: 60_000,
    ...request,
  };
  return sendHttp(
    { app: { model: { roles: [] } }, env },
    { id: 'one', payload: JSON.stringify(payload) },
    new AbortController().signal,
  );
}

test.for([
  ['as it is', 'ab+c/d&é =(x'],
  ['with escaped slashes', 'ab+c\\/d&\\u00e9 =(x'],
  ['with escaped punctuation', 'ab\\u002Bc/d\\u0026\\u00E9 \\u003d(x'],
  ['percent-encoded', 'ab%2Bc%2Fd%26%C3%A9%20%3D(x'],
  ['form-encoded', 'ab%2bc/d%26%c3%a9+%3d%28x'],
])('a secret that is echoed %s is blanked out', async ([, echo]) => {
  const { url } = await httpReceiver((_, response) => response.end(`{"key": "<${echo}>"}`));
  const headers = [{ name: 'X-Key', value: [{ env: 'KEY' }] }];
  const { body } = await send({ URL: url, KEY: 'ab+c/d&é =(x' }, { headers });
  expect(JSON.parse(body)).toEqual({ key: '<[secret]>' });
});

test.for([
  [
    '{"id": "r\\"1", "shop": 12345678, "n": [1.5]}',
    '{"id": "r\\"1", "shop": "[secret]", "n": [1.5]}',
  ],
  ['["of 12345678", -912345678.5]', '["of [secret]", "-9[secret].5"]'],
  ['Shop 12345678 is closed', 'Shop [secret] is closed'],
])('blanking a number out of %s leaves the rest readable', async ([reply, blanked]) => {
  const { url } = await httpReceiver((_, response) => response.end(reply));
  const headers = [{ name: 'X-Shop-Pin', value: [{ env: 'SHOP' }] }];
  expect((await send({ URL: url, SHOP: '12345678' }, { headers })).body).toBe(blanked);
});

test('a reply keeps every variable that is no credential', async () => {
  const receiver = await httpReceiver((_, response) => response.end(reply));
  const reply = JSON.stringify({
    link: `${receiver.url}/v1/tenants/acme-limited/receipts/7`,
    account: 'acct_12345678',
    key: 'order-12345678',
  });
  const env = { TOKEN_URL: `${receiver.url}/v1`, TENANT: 'acme-limited', ACCOUNT: 'acct_12345678' };
  const request = {
    url: [{ env: 'TOKEN_URL' }, '/tenants/', { env: 'TENANT' }, '?key=', 'order-12345678'],
    headers: [{ name: 'Pay-Account', value: [{ env: 'ACCOUNT' }] }],
  };
  expect((await send(env, request)).body).toBe(reply);
});

test('a host is no credential, whatever its variable is called', async () => {
  const { url } = await httpReceiver((_, response) => response.end(`${url}/receipts/7`));
  const request = { url: ['http://', { env: 'AUTH_HOST' }, '/receipts'] };
  expect((await send({ AUTH_HOST: new URL(url).host }, request)).body).toBe(`${url}/receipts/7`);
});

test.for([
  [
    'a header',
    { headers: [{ name: 'Authorization', value: [{ env: 'X' }] }] },
    { X: 'Bearer hush+hush' },
  ],
  [
    'a named variable',
    { headers: [{ name: 'X-Shop', value: [{ env: 'SHOP_APIKEY' }] }] },
    { SHOP_APIKEY: 'hush+hush' },
  ],
  ['the path', { url: [{ env: 'URL' }, '/bot', { env: 'BOT_TOKEN' }] }, { BOT_TOKEN: 'hush+hush' }],
  ['the query', { url: [{ env: 'URL' }, '/?a=1&api_key=', { env: 'X' }] }, { X: 'hush%2Bhush' }],
  ['the signing secret', { sign: 'X' }, { X: 'hush+hush' }],
])('a credential in %s is blanked out', async ([, request, env]) => {
  const { url } = await httpReceiver((_, response) => response.end(`${url}/7 for hush+hush`));
  expect((await send({ URL: url, ...env }, request)).body).toBe(`${url}/7 for [secret]`);
});

test.for([
  ['whsec_c2VjcmV0cw==', 'secrets'],
  ['whsec_c2VjcmV0cw', 'secrets'],
  ['c2VjcmV0cw==', 'secrets'],
  ['plain words', 'plain words'],
  ['whsec_!?* #', 'whsec_!?* #'],
  ['whsec_', 'whsec_'],
])('the secret %s signs with the key %s', async ([SECRET, key]) => {
  const { url, requests } = await httpReceiver();
  await send({ URL: url, SECRET }, { sign: 'SECRET' });
  const [{ headers }] = requests;
  const signed = createHmac('sha256', key).update(`one.${headers['webhook-timestamp']}.{}`);
  expect(headers['webhook-signature']).toBe(`v1,${signed.digest('base64')}`);
});

test('a name and password in the URL are sent as basic authentication', async () => {
  const { url, requests } = await httpReceiver(({ headers }, response) =>
    response.end(headers.authorization),
  );
  const env = { URL: url.replace('//', '//shop:p%40ss%20word@') };
  expect((await send(env)).body).toBe('Basic [secret]');
  await send(env, { headers: [{ name: 'Authorization', value: ['Bearer own'] }] });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([
    `Basic ${btoa('shop:p@ss word')}`,
    'Bearer own',
  ]);
});

test('a module that never finishes loading is given up on, like a function that never returns', async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  writeFileSync(join(folder.path, 'stuck.mjs'), 'await new Promise(() => {});');
  const delivery = { payload: JSON.stringify({ module: 'stuck.mjs', export: 'default' }) };
  const attempt = await runCode(
    { folder: folder.path, env: {} },
    delivery,
    AbortSignal.timeout(50),
  );
  expect(attempt.result).toBe('retry');
});
