import { expect, test } from 'vitest';
import { tidy } from '../../src/engine/housekeeping.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
entities:
  Case:
    fields:
      shared: boolean
      scan: { type: file, accept: [image/*, .pdf], maxMb: 2 }
      extras: files
      pages: { type: lines, fields: { sheet: file } }
roles:
  clerk:
    grants:
      - { entity: Case, can: [read, create, update, delete], where: record.createdBy == user }
      - { entity: Case, can: [read], where: record.shared, except: [extras] }
`;

const PNG_START = Buffer.from(
  '89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c4890000000a49444154',
  'hex',
);
const png = (size = 100) =>
  Buffer.concat([PNG_START, Buffer.from(Array.from({ length: size }, (_, index) => index % 251))]);

const upload = (http, field, name, bytes) =>
  http.post(
    `/api/files?${new URLSearchParams({ entity: 'Case', field, name })}`,
    Buffer.from(bytes),
    { 'content-type': 'application/octet-stream' },
  );

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(SPECIFICATION, database, { now: '2026-03-02T09:00:00Z' });
    return {
      site,
      ann: await site.http(await site.person('Ann', ['clerk'])),
      bob: await site.http(await site.person('Bob', ['clerk'])),
    };
  }

  test('a file follows its field on every download', async () => {
    const { site, ann, bob } = await start();
    const bytes = png(1_300_000);
    const scan = (await upload(ann, 'scan', 'C:\\scans\\Quittung "ü" 😀.png', bytes)).body;
    const [extra, sheet] = [
      (await upload(ann, 'extras', 'a.txt', 'a')).body,
      (await upload(ann, 'pages.sheet', 'b.txt', 'b')).body,
    ];
    expect(scan).toMatchObject({
      name: 'Quittung "ü" 😀.png',
      size: bytes.length,
      type: 'image/png',
    });
    const statuses = (http) =>
      Promise.all(
        [scan, extra, sheet].map(async ({ id }) => (await http.get(`/api/files/${id}`)).status),
      );
    expect([await statuses(ann), await statuses(bob)]).toEqual([
      [200, 200, 200],
      [404, 404, 404],
    ]);

    const record = (
      await ann.post('/api/records/Case', {
        shared: true,
        scan,
        extras: [extra.id],
        pages: [{ sheet }],
      })
    ).body;
    expect(record).toMatchObject({ scan, extras: [extra], pages: [{ sheet }] });
    expect([await statuses(bob), await statuses(await site.http())]).toEqual([
      [200, 404, 200],
      [401, 401, 401],
    ]);
    const download = await fetch(`${bob.url}/api/files/${scan.id}`, {
      headers: { authorization: `Bearer ${bob.token}` },
    });
    expect(bytes.equals(Buffer.from(await download.arrayBuffer()))).toBe(true);
    expect((await bob.post('/api/records/Case', { extras: [extra.id] })).body.errors).toMatchObject(
      [{ code: 'UNKNOWN_REFERENCE' }],
    );

    await ann.patch(`/api/records/Case/${record.id}`, { shared: false, pages: [] });
    expect([await statuses(ann), await statuses(bob)]).toEqual([
      [200, 200, 404],
      [404, 404, 404],
    ]);
    await ann.delete(`/api/records/Case/${record.id}`);
    expect(await statuses(ann)).toEqual([404, 404, 404]);
  });

  test('type and size are checked by content, also for a file meant for another field', async () => {
    const { ann } = await start();
    const page = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>';
    for (const name of ['a.png', 'a.pdf', 'a.svg'])
      expect((await upload(ann, 'scan', name, page)).body.errors).toMatchObject([
        { code: 'WRONG_TYPE' },
      ]);
    expect((await upload(ann, 'scan', 'report', '%PDF-1.4\n')).body.type).toBe('application/pdf');
    expect((await upload(ann, 'scan', 'big.png', png(2_100_000))).body).toMatchObject({
      code: 'TOO_LARGE',
      detail: 'Scan can be at most 2 MB.',
    });
    expect((await upload(ann, 'shared', 'a.png', png())).status).toBe(400);
    const { id } = (await upload(ann, 'extras', 'a.html', page)).body;
    expect((await ann.post('/api/records/Case', { scan: id })).body.errors).toMatchObject([
      { field: 'scan', code: 'WRONG_TYPE' },
    ]);
    const { headers } = await ann.get(`/api/files/${id}?inline=true`);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': expect.stringMatching(/^attachment/),
      'content-security-policy': expect.stringContaining('sandbox'),
      'x-content-type-options': 'nosniff',
    });
  });

  test('text is known as text, whatever its encoding and its first letters', async () => {
    const { ann } = await start();
    const coloured = '\u001b[32mINFO\u001b[0m started\n';
    for (const [name, bytes, type] of [
      ['cars.csv', 'BMW,3\n', 'text/csv'],
      ['cars.txt', Buffer.from('\ufeffBMW\t3\n', 'utf16le'), 'text/plain'],
      ['names.csv', Buffer.from('Müller;Köln\n', 'latin1'), 'text/csv'],
      ['notes.csv', 'one\vtwo,3\n', 'text/csv'],
      ['feed.xml', '<?xml version="1.0"?><a/>', 'text/plain'],
      ['sync.log', coloured.repeat(100_000), 'text/plain'],
      ['picture.txt', png(), 'image/png'],
      ['noise.txt', Buffer.from([1, 2, 3, 0]), 'application/octet-stream'],
    ])
      expect((await upload(ann, 'extras', name, bytes)).body.type, name).toBe(type);
  });

  test('only files that no record holds are cleared away', async () => {
    const { site, ann } = await start();
    const [kept, loose] = [
      (await upload(ann, 'extras', 'a.txt', 'kept')).body,
      (await upload(ann, 'extras', 'b.txt', 'loose')).body,
    ];
    await ann.post('/api/records/Case', { extras: [kept] });
    await site.wait(8 * 86_400_000);
    await tidy(site.app);
    expect([
      (await ann.get(`/api/files/${kept.id}`)).text,
      (await ann.get(`/api/files/${loose.id}`)).status,
    ]).toEqual(['kept', 404]);
  });
});
