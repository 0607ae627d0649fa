import { expect, test } from 'vitest';
import { passwordLink } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, mailReceiver } from '../support/receivers.js';
import { folderWith } from './support.js';

const APP = `
screens:
  /v1/:what/*: { endpoint: { module: api.ts } }
  /posts: { calendar: { entity: Post, start: createdAt } }
entities:
  Post: { fields: { title: { type: text, required: true }, readBy: email, picture: file } }
roles:
  member:
    signUp: true
    grants:
      - { entity: Post, can: [create] }
      - { entity: Post, can: [read], where: record.createdBy == user || (record.readBy != null && record.readBy == user.email) }
  staff: { signUp: { domains: [example.org] } }
`;

const API = `
import type { EndpointFunction } from 'ninefold';
import { titlesOf } from './titles.ts';

const answer: EndpointFunction = async (request, { params, caller, system, accounts, transaction }) => {
  const body = request.method === 'POST' ? await request.json() : {};
  const token = request.headers.get('authorization')?.replace('Token ', '') ?? '';
  const routes: Record<string, () => Promise<unknown>> = {
    echo: async () => ({ rest: params['*'], query: new URL(request.url).search }),
    mine: async () => titlesOf(caller),
    theirs: async () => titlesOf(await accounts.as(token)),
    post: () => caller.create('Post', { title: 'By cookie' }),
    both: () => transaction(async () => {
      for (const title of body.titles) await system.create('Post', { title });
      return titlesOf(system);
    }),
    async picture() {
      const { id } = await system.upload('Post', 'picture', { name: 'a.txt', bytes: Buffer.from(body.text) });
      await system.create('Post', { title: 'Picture', picture: id });
      return Buffer.from((await system.file(id)).bytes).toString();
    },
    add: () => accounts.add(body),
    signIn: () => accounts.signIn(body),
    change: () => accounts.change(token, body),
    fail: () => Promise.reject(new Error('a private detail')),
  };
  return Response.json(await routes[params.what](), { headers: { 'access-control-allow-origin': '*' } });
};
export default answer;
`;
const TITLES = `export const titlesOf = async (client: any): Promise<string[]> =>
  (await client.list('Post', { sort: 'title' })).items.map((it: any) => it.title);`;

const ANN = { name: 'Ann', email: 'ann@example.com', password: 'three plain words' };

onEachDatabase((kind) => {
  async function start() {
    const folder = folderWith({ 'app.yaml': APP, 'api.ts': API, 'titles.ts': TITLES });
    const smtp = await mailReceiver();
    const site = await startApp(folder, kind, {
      folder,
      sendsMail: true,
      env: { SMTP_URL: smtp.url },
    });
    const http = await site.http();
    const call = (what, body, token) =>
      http.post(`/v1/${what}/`, body, token && { authorization: `Token ${token}` });
    return { site, http, call, smtp };
  }

  test('a TypeScript module answers with its parameters and headers, and its errors stay private', async () => {
    const { http, call } = await start();
    const { body, headers } = await http.get('/v1/echo/a/b%20c?x=1');
    expect([body, headers.get('access-control-allow-origin')]).toEqual([
      { rest: 'a/b c', query: '?x=1' },
      '*',
    ]);
    expect((await call('picture', { text: 'Hello' })).body).toBe('Hello');
    const failed = await call('fail');
    expect([failed.status, failed.text.includes('private')]).toEqual([500, false]);
    expect((await http.get('/v1/echo/%E0%A4%A')).status).toBe(400);
  });

  test('a transaction keeps all of its writes or none', async () => {
    const { call } = await start();
    expect((await call('both', { titles: ['A', null] })).body.code).toBe('INVALID');
    expect((await call('both', { titles: ['B', 'C'] })).body).toEqual(['B', 'C']);
  });

  test('`caller` has the rights of the sender, and a cookie from another site writes nothing', async () => {
    const { site, http } = await start();
    const bo = await site.person('Bo', ['member']);
    await bo.create('Post', { title: 'Own' });
    await site.system.create('Post', { title: 'Other' });
    expect((await (await site.http(bo)).get('/v1/mine/')).body).toEqual(['Own']);
    expect((await http.get('/v1/mine/')).status).toBe(401);
    const token = new URL(await passwordLink(site.app, bo.id)).hash.slice(1);
    const { headers } = await http.post('/api/password/reset', { token, password: ANN.password });
    const cookie = headers.get('set-cookie').split(';')[0];
    const forged = { cookie, origin: 'https://elsewhere.example', 'sec-fetch-site': 'cross-site' };
    expect((await http.post('/v1/post/', {}, forged)).status).toBe(403);
    expect((await http.get('/v1/post/', {}, forged)).status).toBe(403);
    expect(
      (await http.post('/v1/post/', {}, { cookie, 'sec-fetch-site': 'same-origin' })).status,
    ).toBe(200);
  });

  test('an address from `accounts` counts for nothing until a reset confirms it, which shuts the earlier holder out', async () => {
    const { site, http, call, smtp } = await start();
    await site.system.create('Post', { title: 'For Ann', readBy: ANN.email });
    expect((await call('add', { ...ANN, email: 'ann@example.org', role: 'staff' })).status).toBe(
      422,
    );
    const { person } = (await call('add', ANN)).body;
    expect(person).toMatchObject({ email: ANN.email, roles: ['member'] });
    const handedOver = new URL(await passwordLink(site.app, person.id)).hash.slice(1);
    await http.post('/api/password/reset', { token: handedOver, password: ANN.password });
    const { token } = (await call('signIn', ANN)).body;
    expect((await call('theirs', {}, token)).body).toEqual([]);
    const cookie = (
      await http.post('/api/session', { email: ANN.email, password: ANN.password })
    ).headers
      .get('set-cookie')
      .split(';')[0];
    const feed = new URL(
      (await http.post('/api/calendars', { screen: '/posts' }, { cookie })).body.url,
    ).pathname;
    expect((await http.get(feed)).status).toBe(200);

    await http.post('/api/password/forgot', { email: ANN.email });
    const link = await eventually(() => /#(\S+)/.exec(smtp.mails[0].text)[1]);
    const password = 'four more plain words';
    await http.post('/api/password/reset', { token: link, password });
    expect((await call('theirs', {}, token)).status).toBe(401);
    expect((await call('signIn', ANN)).status).toBe(401);
    expect((await http.get(feed)).status).toBe(404);
    const { token: own } = (await call('signIn', { ...ANN, password })).body;
    expect((await call('theirs', {}, own)).body).toEqual(['For Ann']);

    await site.system.create('Post', { title: 'For Bo', readBy: 'bo@example.com' });
    const changed = await call('change', { email: 'bo@example.com', password: ANN.password }, own);
    expect((await call('theirs', {}, own)).status).toBe(401);
    expect((await call('theirs', {}, changed.body.token)).body).toEqual([]);
  });

  test('wrong passwords through a module are throttled', async () => {
    const { call } = await start();
    await call('add', ANN);
    const statuses = [];
    while (statuses.length < 15 && statuses.at(-1) !== 429)
      statuses.push((await call('signIn', { ...ANN, password: 'wrong' })).status);
    expect([...new Set(statuses)]).toEqual([401, 429]);
  });
});
