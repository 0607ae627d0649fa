import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { startSession } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { httpClient } from '../support/http.js';
import { mcpClient } from './support.js';

const ACCEPT = { accept: 'application/json, text/event-stream' };
const LIST = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
const TRIP = {
  purpose: 'Trip',
  lines: [{ spentOn: '2026-02-27', category: 'travel', amount: '12.50' }],
};

async function start(mode) {
  const site = await startApp('examples/expenses');
  const manager = await site.person('Mia', ['manager']);
  const employee = await site.person('Eve', ['employee'], { manager: manager.id });
  const http = await site.http(employee);
  const [eve, mia] = [await mcpClient(http, mode), await mcpClient(await site.http(manager), mode)];
  return { site, http, eve, mia, employee, manager };
}

describe.each([
  ['legacy', '2025-11-25'],
  ['auto', '2026-07-28'],
])('a client in %s mode', (mode, version) => {
  test('takes a claim from draft to approval, as the people whose tokens it holds', async () => {
    const { eve, mia, manager } = await start(mode);
    expect(eve.getNegotiatedProtocolVersion()).toBe(version);
    expect(eve.getInstructions()).toContain('You act as Eve.');
    const created = await eve.callTool({ name: 'createClaim', arguments: { values: TRIP } });
    expect(JSON.parse(created.content[0].text)).toEqual(created.structuredContent);
    expect(created).toMatchObject({ isError: false, structuredContent: { total: '12.50' } });
    const { id } = created.structuredContent;
    await eve.use('updateClaim', { id, version: 1, values: { purpose: 'Trip to Cork' } });
    expect((await mia.use('readClaim', { id })).code).toBe('NOT_FOUND');
    await eve.use('doClaim_submit', { id });
    expect(
      await mia.use('listClaim', { where: "can('approve')", q: 'cork', count: true }),
    ).toMatchObject({ count: 1, items: [{ id }] });
    await mia.use('addComment_Claim', { id, values: { text: 'Fine by me' } });
    expect((await eve.use('listComments_Claim', { id })).items).toMatchObject([
      { text: 'Fine by me' },
    ]);
    expect((await mia.use('doClaim_approve', { id })).approvedBy.id).toBe(manager.id);
    const { items } = await eve.use('historyClaim', { id, limit: 4 });
    expect(items.map(({ action, by }) => `${by.title} ${action}`)).toEqual([
      'Eve create',
      'Eve update',
      'Eve submit',
      'Mia approve',
    ]);
  });
});

test('the tools are the granted operations of the OpenAPI document, with its schemas', async () => {
  const { http, eve, mia } = await start();
  const { tools } = await eve.listTools();
  const own =
    `listUser readUser historyUser totalsUser listClaim readClaim historyClaim createClaim updateClaim
    deleteClaim doClaim_submit listComments_Claim addComment_Claim totalsClaim search`.split(/\s+/);
  expect(await eve.names()).toEqual(own);
  expect((await mia.names()).filter((name) => !own.includes(name))).toEqual([
    'doClaim_approve',
    'doClaim_sendBack',
  ]);
  expect(JSON.stringify(tools)).not.toContain('auditNote');

  const { paths } = (await http.get('/api/openapi.json')).body;
  const ids = Object.values(paths)
    .flatMap(Object.values)
    .map(({ operationId }) => operationId);
  expect(ids).toEqual(expect.arrayContaining(own));
  const { inputSchema } = tools.find(({ name }) => name === 'createClaim');
  expect(inputSchema.properties.values).toEqual(
    paths['/api/records/Claim'].post.requestBody.content['application/json'].schema,
  );
  const ajv = new Ajv2020({ allowUnionTypes: true, validateFormats: false });
  for (const tool of tools) ajv.compile(tool.inputSchema);
  expect([{ values: TRIP }, {}].map((given) => ajv.validate(inputSchema, given))).toEqual([
    true,
    false,
  ]);
  const readOnly = tools.filter(({ annotations }) => annotations.readOnlyHint);
  expect(readOnly.map(({ name }) => name)).toEqual(
    own.filter((name) => /^(list|read|history|totals|search)/.test(name)),
  );
});

test('totals and search see what their caller reads', async () => {
  const { eve, mia } = await start();
  const { id } = await eve.use('createClaim', { values: TRIP });
  const asked = { measure: 'count,sum(total)', by: 'state' };
  expect((await eve.use('totalsClaim', asked)).groups).toMatchObject([
    { key: 'draft', values: [1, '12.50'] },
  ]);
  expect((await eve.use('search', { q: 'trip' })).items).toMatchObject([{ entity: 'Claim', id }]);
  expect(await mia.use('totalsClaim', asked)).toEqual({ groups: [] });
  expect(await mia.use('search', { q: 'trip' })).toEqual({ items: [] });
});

test('a refusal is a tool error with its code, and changes nothing', async () => {
  const { site, eve } = await start();
  const { id } = await eve.use('createClaim', { values: { purpose: 'Empty' } });
  const before = await site.dump();
  for (const [name, given, code, words] of [
    ['doClaim_submit', { id }, 'EMPTY_CLAIM', 'Add at least one expense'],
    ['updateClaim', { id, values: { state: 'paid' } }, 'INVALID', 'State'],
    ['updateClaim', { id, values: { auditNote: 'Mine' } }, 'FORBIDDEN', 'not yours'],
    ['deleteClaim', { id, version: 7 }, 'STALE', 'changed'],
    ['deleteClaim', { id, dryrun: true }, 'BAD_REQUEST', 'dryRun'],
    ['deleteClaim', { id, dryRun: 'true' }, 'BAD_REQUEST', 'true or false'],
    ['createClaim', {}, 'INVALID', 'Purpose'],
    ['deleteClaim', {}, 'BAD_REQUEST', '`id` is missing'],
    ['listClaim', { limit: 1.5 }, 'BAD_REQUEST', 'whole number'],
    ['listClaim', { where: 'record.totl > 1' }, 'BAD_REQUEST', 'total'],
  ]) {
    expect(await eve.callTool({ name, arguments: given })).toMatchObject({
      isError: true,
      structuredContent: { code, detail: expect.stringContaining(words) },
    });
  }
  await expect(eve.use('doClaim_approve', { id })).rejects.toMatchObject({ code: -32602 });
  expect(await eve.use('deleteClaim', { id, dryRun: true })).toEqual({ id });
  expect(await site.dump()).toBe(before);
  await eve.use('deleteClaim', { id, version: 1 });
  expect((await eve.use('listClaim')).items).toEqual([]);
});

test('a number keeps digits that a float would lose', async () => {
  const { http } = await start();
  const params = { name: 'createClaim', arguments: { values: TRIP } };
  const message = JSON.stringify({ ...LIST, method: 'tools/call', params });
  const { text } = await http.post(
    '/api/mcp',
    message.replace('"12.50"', '9007199254740993.01'),
    ACCEPT,
  );
  expect(text).toContain('"total":"9007199254740993.01"');
});

test('a change of roles, and a deactivation, hold from the next message', async () => {
  const { site, mia, manager } = await start();
  await site.system.update('User', manager.id, { roles: ['employee'] });
  expect(await mia.names()).not.toContain('doClaim_approve');
  await site.system.update('User', manager.id, { active: false });
  await expect(mia.use('listClaim')).rejects.toThrow(/UNAUTHENTICATED|401|nauthorized/);
});

test('only a token is let in, and only one message by POST', async () => {
  const { site, http, employee } = await start();
  const nobody = httpClient(http.url);
  const cookie = `ninefold_${new URL(http.url).port}=${await startSession(site.app, employee.id)}`;
  expect((await nobody.get('/api/me', undefined, { cookie })).status).toBe(200);
  const answers = [
    await nobody.post('/api/mcp', LIST, ACCEPT),
    await nobody.post('/api/mcp', LIST, { ...ACCEPT, cookie }),
    await httpClient(http.url, 'wrong').post('/api/mcp', LIST, ACCEPT),
    await http.post('/api/mcp', LIST, { ...ACCEPT, origin: 'https://elsewhere.example' }),
    await http.post('/api/mcp', [LIST, LIST], ACCEPT),
    await http.get('/api/mcp'),
    await http.delete('/api/mcp'),
    await http.post('/api/mcp', LIST, ACCEPT),
  ];
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 403, 400, 405, 405, 200]);
});
