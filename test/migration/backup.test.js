import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { startServer } from '../../src/server/server.ts';
import { inSnapshot } from '../../src/store/migration/snapshot.ts';
import { writeBackup } from '../../src/transfer/backup/backup.ts';
import { DATABASES } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { eventually, httpReceiver } from '../support/receivers.js';
import { FORMAT_1, fillRepairs, REPAIRS } from './repairs.js';
import { emptyLocation, everything, expectFreshSchema, folder, Live, ninefold } from './support.js';

const [SQLITE, POSTGRES] = DATABASES;

/** More than one chunk, with every byte value. */
const PHOTO = Buffer.from(Array.from({ length: 600_000 }, (_, index) => (index * 7) % 257));

async function repairs(kind) {
  const live = await Live.start(kind, REPAIRS);
  return Object.assign(live, { fitter: await fillRepairs(live.app, PHOTO) });
}

async function backUp({ location }) {
  const file = join(folder(), 'all.backup');
  expect(await ninefold('backup', FORMAT_1, file, '--database', location)).toMatchObject({
    status: 0,
  });
  return file;
}

async function restored(file, kind) {
  const location = await emptyLocation(kind);
  expect(await ninefold('restore', FORMAT_1, file, '--database', location)).toMatchObject({
    status: 0,
    out: expect.stringContaining('Deliveries are paused, with 1 pending'),
  });
  return Live.start(kind, REPAIRS, location);
}

const linesIn = (file) => gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');

test.skipIf(POSTGRES.skip)(
  'SQLite to PostgreSQL and back gives identical records, history and files',
  async () => {
    const original = await repairs(SQLITE);
    const first = await backUp(original);
    const onPostgres = await restored(first, POSTGRES);
    const second = await backUp(onPostgres);
    const back = await restored(second, SQLITE);
    const expected = await everything(original.app);
    expect(expected.files['chair.bin']).toBe(PHOTO.toString('base64'));
    for (const copy of [onPostgres, back]) {
      expect(await everything(copy.app)).toEqual(expected);
      expect(await copy.column('Job', 'summary', { q: 'zurich glue' })).toEqual(['00123']);
      await expectFreshSchema(copy.app, copy.kind);
    }
    // The header and the checksum hold the time of the backup.
    for (const file of [second, await backUp(back)])
      expect(linesIn(file).slice(2, -1)).toEqual(linesIn(first).slice(2, -1));
  },
);

describe.each(DATABASES)('on $name', (kind) => {
  describe.skipIf(kind.skip)('a backup', () => {
    test('is of one moment, and lets writes go on', async () => {
      const live = await repairs(kind);
      for (let n = 0; n < 250; n++) await live.system.create('Customer', { name: `Customer ${n}` });
      const file = join(folder(), 'busy.backup');
      const contents = await inSnapshot(live.location, (reader) => {
        async function cells(...query) {
          const found = await reader.cells(...query);
          await live.system.create('Job', {});
          return found;
        }
        return writeBackup({ dialect: reader.dialect, cells }, file);
      });
      expect(contents).toMatchObject({ records: 255, files: 3 });
      const copy = await restored(file, kind);
      expect((await copy.system.list('Customer', { count: true })).count).toBe(251);
      expect(await copy.system.create('Job', {})).toMatchObject({ number: 'J-2026-004' });
      expect((await live.system.list('Job', { count: true })).count).toBeGreaterThan(20);
    });

    test('is not restored over anything', async () => {
      const live = await repairs(kind);
      const [file, before] = [await backUp(live), await everything(live.app)];
      expect(await ninefold('restore', FORMAT_1, file, '--database', live.location)).toMatchObject({
        status: 1,
        err: expect.stringContaining('This database is not empty'),
      });
      expect(await everything(live.app)).toEqual(before);
    });

    test('sends nothing once restored, until an administrator resumes', async () => {
      const original = await repairs(kind);
      const token = await issueToken(original.app, original.fitter.id);
      const copy = await restored(await backUp(original), kind);
      const receiver = await httpReceiver();
      const site = { app: copy.app, folder: FORMAT_1, env: { BILLING_URL: receiver.url } };
      const server = await startServer(site, { port: 0 });
      onTestFinished(() => server.close());
      const admin = httpClient(server.url, token);
      // A timer that fires shows that the workers have been round.
      copy.time += 36_501 * 86_400_000;
      await eventually(async () => expect(await copy.column('Job', 'state')).toContain('lapsed'));
      expect((await httpClient(server.url).post('/api/deliveries/resume')).status).toBe(401);
      expect((await admin.get('/api/deliveries')).body).toMatchObject({
        paused: true,
        items: [{ call: 'bill', status: 'pending', attempts: 0 }],
      });
      expect((await admin.post('/api/deliveries/resume')).status).toBe(204);
      await eventually(async () => expect(await copy.column('Job', 'state')).toContain('billed'));
      expect(receiver.requests).toHaveLength(1);
      expect((await admin.get('/api/deliveries')).body.paused).toBe(false);
    });
  });
});

test('deliveries can be resumed from the command line', async () => {
  const { location } = await restored(await backUp(await repairs(SQLITE)), SQLITE);
  const resume = () => ninefold('deliveries', 'resume', FORMAT_1, '--database', location);
  expect((await resume()).out).toBe('Deliveries are resumed.\n');
  expect((await resume()).out).toBe('Deliveries were not paused.\n');
});

test('backup is private, ignores the specification on disk, and replaces only a backup', async () => {
  const [live, path] = [await repairs(SQLITE), folder()];
  const [spec, file] = [join(path, 'app.yaml'), join(path, 'all.backup')];
  writeFileSync(spec, 'entities: [half written');
  const backup = (target, database = live.location) =>
    ninefold('backup', path, target, '--database', database);
  for (const _ of ['new', 'replaced'])
    expect((await backup(file)).out).toBe(`Backed up 5 records and 3 files to ${file}.\n`);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await backup(spec)).err).toContain('exists and is not a Ninefold backup');
  expect((await backup(join(spec, 'x'))).err).toContain('Cannot write');
  expect((await backup(file, join(path, 'typo.db'))).err).toContain('There is no database at');
  expect((await backup(file, spec)).err).toContain('file is not a database');
  expect(readdirSync(path).sort()).toEqual(['all.backup', 'app.yaml']);
  expect(readFileSync(spec, 'utf8')).toBe('entities: [half written');
});

test('restore names what is wrong with a file, and creates nothing', async () => {
  const good = await backUp(await repairs(SQLITE));
  const [bytes, lines] = [readFileSync(good), linesIn(good)];
  const packed = (changed) => gzipSync(`${changed.join('\n')}\n`);
  const edited = (from, to) => lines.map((line) => line.replace(from, to));
  const resealed = (changed) => {
    const body = changed.slice(0, -1);
    const sha256 = createHash('sha256')
      .update(`${body.join('\n')}\n`)
      .digest('hex');
    return packed([...body, JSON.stringify({ sha256 })]);
  };
  const flipped = Buffer.from(bytes);
  flipped[bytes.length >> 1] ^= 1;
  const [file, database] = ['bad.backup', 'new.db'].map((name) => join(folder(), name));
  for (const [content, complaint] of [
    [bytes.subarray(0, -3), 'is damaged: it is cut short'],
    [packed(lines.slice(0, -1)), 'is damaged: it is cut short'],
    [flipped, 'is damaged'],
    [packed(edited('12.5', '99.5')), 'does not match its checksum'],
    [Buffer.concat([bytes, bytes]), 'goes on after its end'],
    [Buffer.from('name,total\n'), 'is not a Ninefold backup'],
    [gzipSync('-- A dump of something else'), 'is not a Ninefold backup'],
    [resealed(edited(/"format":"\d+"/, '"format":"999"')), 'from a newer Ninefold'],
    [resealed(edited('name\\":\\"Job', 'name\\":\\"Job x')), 'does not describe its tables'],
  ]) {
    writeFileSync(file, content);
    expect(await ninefold('restore', FORMAT_1, file, '--database', database)).toMatchObject({
      status: 1,
      err: expect.stringContaining(complaint),
    });
  }
  const missing = await ninefold('restore', FORMAT_1, `${file}x`, '--database', database);
  expect(missing.err).toContain('no such file');
  expect(existsSync(database)).toBe(false);
});
