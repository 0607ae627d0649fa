import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { DATABASES, temporaryFolder } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { launch } from '../support/process.js';
import { eventually } from '../support/receivers.js';

const SPECIFICATION = `entities: { Tip: { fields: { text: text } } }
roles: { public: { grants: [{ entity: Tip, can: [read, create] }] } }
constants: { REQUESTS_PER_MINUTE: 6, VISITOR_WRITES_PER_MINUTE: 1 }
`;

async function start(database) {
  const site = await startApp(SPECIFICATION, database);
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  writeFileSync(join(folder.path, 'app.yaml'), SPECIFICATION);
  const person = await site.person('Ann');
  const serve = (env) =>
    launch(['serve', folder.path, '--database', site.location, '--port', '0'], { env });
  return { site, person, serve, token: await issueToken(site.app, person.id) };
}

test('the log has a line of JSON for each request, and nothing that was sent', async () => {
  const { person, serve, token } = await start();
  const server = serve({ METRICS_TOKEN: 'for-the-scraper' });
  const http = httpClient(await server.address(), token);
  const created = await http.post('/api/records/Tip', { text: 'confidential' });
  await http.get('/api/records/Tip', { where: 'confidential' });
  expect((await http.get('/api/metrics')).status).toBe(401);
  const { text } = await httpClient(http.url, 'for-the-scraper').get('/api/metrics');
  expect(text).toContain(
    'ninefold_request_seconds_count{method="POST",route="/api/records/:entity",status="201"} 1',
  );
  expect(text).toContain('ninefold_deliveries_pending 0');
  await server.stop();
  expect(
    server.err
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      level: 'info',
      request: created.headers.get('x-request-id'),
      entity: 'Tip',
      status: 201,
      person: person.id,
    },
    { status: 400, code: 'BAD_REQUEST' },
    { status: 401 },
    { status: 200 },
  ]);
  expect(server.err).not.toMatch(new RegExp(`confidential|for-the-scraper|${token}`));
});

test('a request under way at shutdown is answered and stored', async () => {
  const { site, serve, token } = await start();
  const server = serve();
  const url = await server.address();
  expect((await fetch(`${url}/api/metrics`)).status).toBe(404);
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    expect: '100-continue',
  };
  const sending = request(`${url}/api/records/Tip`, { method: 'POST', headers });
  await once(sending, 'continue');
  const stopped = server.stop();
  await eventually(() => expect(fetch(`${url}/api/alive`)).rejects.toThrow());
  const [response] = await once(sending.end('{"text": "last"}'), 'response');
  expect([response.resume().statusCode, await stopped]).toEqual([201, 0]);
  expect((await site.system.list('Tip')).items).toHaveLength(1);
});

test("a visitor's address is believed only from a trusted proxy", async () => {
  const { serve } = await start();
  async function statuses(env) {
    const http = httpClient(await serve(env).address());
    const from = async (address) =>
      (await http.post('/api/records/Tip', {}, { 'x-forwarded-for': address })).status;
    return [await from('192.0.2.1'), await from('192.0.2.2')];
  }
  expect(await statuses({})).toEqual([201, 429]);
  expect(await statuses({ TRUSTED_PROXIES: '127.0.0.1' })).toEqual([201, 201]);
});

test.skipIf(DATABASES[1].skip)('processes on one PostgreSQL share their limits', async () => {
  const { serve, token } = await start(DATABASES[1]);
  const clients = await Promise.all(
    [serve(), serve()].map(async (server) => httpClient(await server.address(), token)),
  );
  const answers = await Promise.all(
    Array.from({ length: 10 }, (_, index) => clients[index % 2].get('/api/me')),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([
    ...Array(6).fill(200),
    ...Array(4).fill(429),
  ]);
});
