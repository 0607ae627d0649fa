import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPEC = `
entities:
  Note:
    fields:
      text: text
      scan: file
roles:
  clerk:
    grants:
      - { entity: Note, can: [read, create, update, delete, comment, import] }
  public:
    grants:
      - { entity: Note, can: [create] }
`;
const BYTES = { 'content-type': 'application/octet-stream' };

onEachDatabase((database) => {
  async function start(options) {
    const site = await startApp(SPEC, database, options);
    const ada = await site.person('Ada', ['admin', 'clerk']);
    const http = await site.http(ada);
    let keys = 0;

    /** Sends a request twice under one key. The second must answer alike and store nothing. */
    async function twice(method, path, body, headers) {
      const keyed = { ...headers, 'idempotency-key': `key ${keys++}` };
      const first = await http.send(method, path, body, keyed);
      expect(first.status, first.text).toBeLessThan(300);
      const before = await site.dump();
      const second = await http.send(method, path, body, keyed);
      const lastLine = ({ text }) => text.trim().split('\n').at(-1);
      expect([second.status, lastLine(second)]).toEqual([first.status, lastLine(first)]);
      expect(await site.dump()).toBe(before);
      return { ...first, again: (other) => http.send(method, path, other, keyed) };
    }
    return { site, http, twice };
  }

  test('views, uploads, imports and what administrators do happen once under a key', async () => {
    const { site, http, twice } = await start();
    const view = await twice('POST', '/api/views', { name: 'Mine', url: '/?q=a' });
    expect((await view.again({ name: 'Yours', url: '/?q=a' })).body.code).toBe('KEY_REUSED');
    await twice('DELETE', `/api/views/${view.body.id}`);

    const file = await twice('POST', '/api/files?entity=Note&field=scan&name=a.txt', 'a', BYTES);
    expect((await file.again('b')).body.code).toBe('KEY_REUSED');

    const imported = await twice('POST', '/api/import/Note?name=a.csv', 'text\na\n', BYTES);
    expect((await imported.again('text\nb\n')).body.code).toBe('KEY_REUSED');
    expect(await http.all('/api/records/Note')).toMatchObject([{ text: 'a' }]);

    const person = `/api/people/${(await site.person('Bea')).id}`;
    const token = await http.post(`${person}/tokens`);
    await twice('DELETE', `${person}/tokens/${token.body.id}`);
    await twice('DELETE', `${person}/sessions`);
  });

  test('a repeated token takes the place of the first, and neither secret is stored', async () => {
    const { site, http } = await start();
    const path = `/api/people/${(await site.person('Bea')).id}/tokens`;
    const create = async () => (await http.post(path, {}, { 'idempotency-key': 'k' })).body;
    const [lost, shown] = [await create(), await create()];
    expect((await http.get(path)).body.items).toMatchObject([{ id: shown.id }]);
    const stored = await site.dump();
    for (const { token } of [lost, shown]) expect(stored).not.toContain(token);
  });

  test('a repeated comment is answered though its record is gone', async () => {
    const { site, twice } = await start();
    const { id } = await site.system.create('Note', {});
    const comment = await twice('POST', `/api/records/Note/${id}/comments`, { text: 'Seen' });
    await site.system.delete('Note', id);
    expect((await comment.again({ text: 'Seen' })).body).toEqual(comment.body);
  });

  test('a visitor keeps a browser’s key on another network, and no other key', async () => {
    const { site } = await start({ env: { TRUSTED_PROXIES: '127.0.0.1' } });
    const visitor = await site.http();
    async function idsFromTwoNetworks(key) {
      const ids = new Set();
      for (const address of ['192.0.2.1', '192.0.2.2']) {
        const headers = { 'idempotency-key': key, 'x-forwarded-for': address };
        ids.add((await visitor.post('/api/records/Note', { text: 'a' }, headers)).body.id);
      }
      return ids.size;
    }
    expect(await idsFromTwoNetworks(`web-${'5f'.repeat(16)}`)).toBe(1);
    expect(await idsFromTwoNetworks('order 1')).toBe(2);
  });
});
