import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, onTestFinished, test } from 'vitest';
import { PUBLIC_ROUTES } from '../../src/core/api/routes.ts';
import { startApp } from '../support/app.js';

const EVERYTHING = `ninefold: 1
entities:
  Task:
    fields: { title: text, hours: decimal, file: file, owner: { type: ref, to: User } }
    documents: { sheet: { values: { title: =record.title } } }
  Note: { within: task, fields: { task: { type: ref, to: Task, required: true } } }
screens:
  /tasks: { table: { entity: Task } }
lifecycles:
  Task:
    initial: open
    states: { open: {}, done: { final: true } }
    transitions: { finish: { from: open, to: done } }
roles:
  worker:
    grants:
      - entity: Task
        can: [read, create, update, delete, comment, import, export, finish]
  guest: { byLink: { entity: Task, expires: 1d }, grants: [{ entity: Task, can: [read] }] }
constants:
  HOURS: { value: 8, editableBy: [admin] }
`;

async function start() {
  const site = await startApp(EVERYTHING, undefined, {
    env: { METRICS_TOKEN: 'a token for the metrics' },
  });
  const person = await site.person('Ada', ['worker', 'admin']);
  const http = await site.http(person);
  return { site, person, http, document: (await http.get('/api/openapi.json')).body };
}

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, it]) => ({ ...it, path, method: method.toUpperCase() })),
  );

test('every route that the server answers is in OpenAPI', async () => {
  // Fastify says what it serves, so a route that went round the definitions is seen too.
  const served = [];
  const listen = ({ fastify }) => fastify.addHook('onRoute', (route) => void served.push(route));
  subscribe('fastify.initialization', listen);
  onTestFinished(() => unsubscribe('fastify.initialization', listen));
  const { document } = await start();

  const routes = served
    .filter(({ method, url }) => method !== 'HEAD' && !url.startsWith('/_/'))
    .map(({ method, url }) => `${method} ${url}`);
  // These two are served only with a company's provider.
  routes.push('GET /api/oidc/start', 'GET /api/oidc/callback');
  const asDocumented = (route) =>
    route
      .replace(':entity', 'Task')
      .replace(':transition', 'finish')
      .replace(/:(\w+)/g, '{$1}');
  const documented = operationsOf(document)
    .filter(({ tags }) => !tags?.includes('User'))
    .map(({ method, path }) => `${method} ${path}`);
  expect(documented.sort()).toEqual(routes.map(asDocumented).sort());
});

test('no name of an entity can give two operations the same id', () => {
  const ids = Object.values(PUBLIC_ROUTES).map(({ id }) => id);
  const examples = ids.map((id) => id.replace('{Entity}', 'Task').replace('{transition}', 'go'));
  for (const id of ids) {
    const source = id.replace('{Entity}', '[A-Z][A-Za-z0-9]*').replace('{transition}', '\\w+');
    expect(
      examples.filter((it) => new RegExp(`^${source}$`).test(it)),
      id,
    ).toHaveLength(1);
  }
});

test('what the server gives fits the schemas of the document', async () => {
  const { http, person, document } = await start();
  const task = { title: 'Paint', hours: '1.5', owner: person.id };
  const { id } = (await http.post('/api/records/Task', task)).body;
  await http.post(`/api/records/Task/${id}/comments`, { text: 'Soon' });
  await http.post('/api/views', { name: 'Mine', url: '/_/records/Task' });
  await http.post(`/api/people/${person.id}/tokens`, { name: 'Script' });
  const queries = {
    getScreen: '?path=/tasks',
    search: '?q=paint',
    totalsTask: '?measure=count,sum(hours)&by=owner',
  };
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const checked = [];
  for (const { operationId, method, path, tags, responses } of operationsOf(document)) {
    const { schema } = responses[200]?.content['application/json'] ?? {};
    if (method !== 'GET' || !schema || operationId === 'getSecondStep') continue;
    const address = path.replace('{id}', tags?.includes('Task') ? id : person.id);
    const { status, body } = await http.get(address + (queries[operationId] ?? ''));
    ajv.validate({ ...schema, components: document.components }, body);
    expect([status, ajv.errors], operationId).toEqual([200, null]);
    checked.push(operationId);
  }
  expect(checked).toEqual(expect.arrayContaining(['search', 'totalsTask', 'getHome', 'getTokens']));
});

test("a document leaves out the routes that are not its caller's", async () => {
  const { site } = await start();
  const idsFor = async (person) =>
    operationsOf((await (await site.http(person)).get('/api/openapi.json')).body).map(
      ({ operationId }) => operationId,
    );
  const among = (ids) => ['signIn', 'getInbox', 'getAudit'].filter((id) => ids.includes(id));
  expect(among(await idsFor())).toEqual(['signIn']);
  expect(among(await idsFor(await site.person('Bo', ['worker'])))).toEqual(['signIn', 'getInbox']);
});

test('input is refused by the name of what is wrong with it, once the caller is let in', async () => {
  const { site, http, person } = await start();
  const tokens = `/api/people/${person.id}/tokens`;
  for (const [answer, field] of [
    [await http.get('/api/records/Task?limit=ten'), 'limit'],
    [await http.get('/api/records/Task?count=yes'), 'count'],
    [await http.get('/api/records/Task?q=a&q=b'), 'q'],
    [await http.get('/api/records/Task?were=true'), null],
    [await http.get('/api/timers?status=late'), 'status'],
    [await http.post('/api/views', { name: 'Mine', url: '' }), 'url'],
    [await http.post('/api/views', { name: 'x'.repeat(4001), url: '/' }), 'name'],
    [await http.post('/api/views', []), null],
    [await http.post('/api/inbox/read', { ids: [1] }), 'ids'],
    [await http.post('/api/inbox/read', { ids: null }), 'ids'],
    [await http.post(tokens, { expiresInDays: 1.5 }), 'expiresInDays'],
    [await http.post(tokens, { expiresIn: 1 }), null],
  ])
    expect(answer.body).toMatchObject({ code: 'BAD_REQUEST', errors: [{ field }] });
  const [visitor, bo] = [await site.http(), await site.http(await site.person('Bo', ['worker']))];
  expect((await visitor.post('/api/views', {})).status).toBe(401);
  expect((await bo.get('/api/timers?status=late')).status).toBe(403);
});
