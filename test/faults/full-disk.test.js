import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { DATABASES } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { randomness } from '../support/random.js';
import { audit, finalAudit, readBooks } from './support/audit.js';
import { BOOKINGS, errorsOf, prepareBookings } from './support/bookings.js';
import { Load } from './support/load.js';
import { PATIENCE, report, sized } from './support/run.js';

const [SQLITE, POSTGRES] = DATABASES;
const ALL = '/api/records/Booking';
const UPLOAD = '/api/files?name=plan.txt&entity=Booking&field=plan';
const BYTES = { 'content-type': 'application/octet-stream' };
const ROUNDS = sized(2, 25);
const KB = 1024;

const integrityOf = async ({ database }) => (await database.cells('PRAGMA integrity_check')).flat();

function expectNoRoom({ status, body }, words) {
  expect({ status, ...body }).toMatchObject({
    status: 503,
    code: 'UNAVAILABLE',
    detail: expect.stringMatching(words),
  });
}

test(
  'a server that may not write more says so, and carries on later',
  PATIENCE,
  async ({ skip }) => {
    skip(spawnSync('prlimit', ['--version']).status !== 0, 'It needs prlimit, of util-linux.');
    const [site, random] = [await prepareBookings(SQLITE), randomness(3)];
    const server = await site.serve();
    const http = httpClient(server.url, site.token);
    const limitFiles = (size) =>
      execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${size}:`]);
    const load = new Load(site, 300);
    load.aimAt([server]);
    const rows = `mark,room,slot\n${`import,${site.rooms[0]},-1\n`.repeat(40_000)}`;
    for (let round = 0; round < ROUNDS; round++) {
      await load.answers(10 + random.below(30));
      // Not a multiple of a page, so that the write which reaches it is torn.
      limitFiles(64 * KB + random.below(900 * KB));
      const note = 'full '.repeat(200 * KB);
      // An upload meets the limit in its temporary file, and a record in the database.
      expectNoRoom(await http.post(UPLOAD, Buffer.from(note), BYTES), /full.*nothing was saved/);
      const guests = Array(4000).fill({ name: 'x'.repeat(250) });
      const booking = { mark: 'large', room: site.rooms[0], slot: -1, guests };
      expectNoRoom(await http.post(ALL, booking), /cannot be written.*nothing was saved/);
      expectNoRoom(
        await http.post('/api/import/Booking?name=a.csv', rows, BYTES),
        /nothing was saved/,
      );
      expect((await http.get(ALL)).status).toBe(200);
      limitFiles('unlimited');
    }
    await load.answers(20);
    await load.stop();
    const { figures } = await finalAudit(site, load.writes);
    expect([...errorsOf(server), ...load.surprises]).toEqual([]);
    expect(load.cutOff).toBe(0);
    await server.stop('SIGKILL');
    expect(await site.inspect(integrityOf)).toEqual(['ok']);
    expect(await site.inspect(({ database }) => database.cells('SELECT id FROM nf_files'))).toEqual(
      [],
    );
    report('Full disk', {
      'times filled': ROUNDS,
      'requests answered UNAVAILABLE': load.unavailable,
      ...figures,
    });
  },
);

/** Each makes the database itself report a full disk, and gives the way to make room. */
const FILLERS = [
  [
    SQLITE,
    async (run) => {
      // A limit below the present size stands for the present size.
      await run('PRAGMA max_page_count = 1');
      return () => run('PRAGMA max_page_count = 1000000');
    },
  ],
  [
    POSTGRES,
    async (run) => {
      await run(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN RAISE disk_full; END'`);
      for (const table of ['nf_outbox', 'nf_file_chunks'])
        await run(`CREATE TRIGGER no_room BEFORE INSERT ON ${table} EXECUTE FUNCTION no_room()`);
      return () => run('DROP FUNCTION no_room CASCADE');
    },
  ],
];

for (const [kind, fill] of FILLERS) {
  test.skipIf(kind.skip)(`a write that finds ${kind.name} full leaves no trace`, async () => {
    const site = await startApp(BOOKINGS, kind);
    const http = await site.http(await site.person('Cleo', ['clerk']));
    const { id: room } = await site.system.create('Room', { name: 'North' });
    const booking = { mark: 'large', room, slot: 1, note: 'full '.repeat(10 * KB) };
    const attempts = [
      () => http.post(ALL, booking, { 'idempotency-key': 'large' }),
      () => http.post(UPLOAD, Buffer.from(booking.note), BYTES),
    ];
    const makeRoom = await fill((sql) =>
      site.app.database.transaction((transaction) => transaction.cells(sql)),
    );
    const before = await site.dump();
    for (const attempt of attempts)
      expectNoRoom(await attempt(), /disk is full.*nothing was saved/);
    expect(await site.dump()).toBe(before);
    expect((await http.get(ALL)).body.items).toEqual([]);

    await makeRoom();
    for (const attempt of attempts) expect((await attempt()).status).toBe(201);
    const books = await readBooks(site.app);
    expect([books.bookings.map(({ number }) => number), audit(books, [])]).toEqual([
      ['B-000001'],
      [],
    ]);
    if (kind === SQLITE) expect(await integrityOf(site.app)).toEqual(['ok']);
  });
}
