import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { openApp } from '../../src/engine/open.ts';
import { openStored } from '../../src/server/application.ts';
import { startServer } from '../../src/server/server.ts';
import { inSnapshot, isInUse } from '../../src/store/migration/snapshot.ts';
import { openDatabase } from '../../src/store/open.ts';
import { readMeta } from '../../src/store/schema/install.ts';
import { modelOf } from '../support/app.js';
import { DATABASES } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { eventually } from '../support/receivers.js';
import { dump, emptyLocation, folder, Live, ninefold } from './support.js';

const notes = (fields) => `entities:\n  Note: { fields: { ${fields} } }\n`;
const FIRST = notes('text: text');
const RENAMED = notes('body: { type: text, was: text }');
const LOSSY = notes('body: text');

async function withNote(kind) {
  const [live, path] = [await Live.start(kind, FIRST), folder()];
  const note = await live.system.create('Note', { text: 'Keep me' });
  const command = (source, ...args) => {
    writeFileSync(join(path, 'app.yaml'), source);
    return ninefold(...args, path, '--database', live.location);
  };
  return { live, path, note, command };
}

describe.each(DATABASES)('on $name', (kind) => {
  describe.skipIf(kind.skip)('a change', () => {
    test('is planned by a dry run, and applied by migrate; the older process is then unavailable', async () => {
      const { live, command } = await withNote(kind);
      const server = await startServer({ app: live.app, folder: '.', env: {} }, { port: 0 });
      onTestFinished(() => server.close());
      const before = await dump(live.app.database);
      await eventually(async () => expect(await isInUse(live.location)).toBe(true));
      // It needs no lock, so it can be made in the middle of a write.
      const planned = await live.app.database.transaction(() =>
        command(RENAMED, 'migrate', '--dry-run'),
      );
      expect(planned.status).toBe(0);
      expect(planned.out).toContain('  - Note.body: Renamed from `text`; 1 note keeps its value.');
      expect(await dump(live.app.database)).toEqual(before);
      expect((await httpClient(server.url).get('/healthz')).status).toBe(200);

      expect((await command(RENAMED, 'migrate')).out).toContain('Migrated the database.');
      expect((await httpClient(server.url).get('/api/records/Note')).body.code).toBe('UNAVAILABLE');
      await expect(live.system.create('Note', {})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
      expect((await command(RENAMED, 'migrate')).out).toContain('already holds');
    });

    test('that loses data is refused by serve and migrate, and backed up when allowed', async () => {
      const { live, path, note, command } = await withNote(kind);
      const before = await dump(live.app.database);
      expect(await command(LOSSY, 'serve', '--port', '0')).toMatchObject({
        status: 1,
        err: expect.stringMatching(/1 note loses its `text`.*was: text.*--allow-loss/s),
      });
      const refused = await command(LOSSY, 'migrate', '--json');
      expect(refused.status).toBe(1);
      expect(JSON.parse(refused.out)).toMatchObject({
        outcome: 'refused',
        backup: null,
        changes: [
          { effect: 'loss', subject: 'Note.text', count: 1, records: [note.id] },
          { effect: 'safe' },
        ],
      });
      const imagined = await command(LOSSY, 'migrate', '--json', '--allow-loss', '--dry-run');
      expect(JSON.parse(imagined.out)).toMatchObject({ outcome: 'planned', backup: null });
      const nowhere = join(path, 'app.yaml', 'x');
      expect((await command(LOSSY, 'migrate', '--allow-loss', '--backup', nowhere)).status).toBe(1);
      expect(await dump(live.app.database)).toEqual(before);

      const { outcome, backup } = JSON.parse(
        (await command(LOSSY, 'migrate', '--json', '--allow-loss')).out,
      );
      expect(outcome).toBe('applied');
      const location = await emptyLocation(kind);
      const restored = await ninefold('restore', path, backup, '--database', location);
      expect(restored.out).toContain('The backup holds another specification.');
      expect(await (await Live.start(kind, RENAMED, location)).column('Note', 'body')).toEqual([
        'Keep me',
      ]);
    });

    test('is applied by `user add` only while no server runs', async () => {
      const { live, command } = await withNote(kind);
      const add = () => command(RENAMED, 'user', 'add', '--email', 'a@example.com', '--name', 'A');
      const server = await startServer({ app: live.app, folder: '.', env: {} }, { port: 0 });
      await eventually(async () => expect(await isInUse(live.location)).toBe(true));
      expect(await add()).toMatchObject({
        status: 1,
        err: expect.stringContaining('a server is running'),
      });
      await server.close();
      await live.app.database.close();
      live.app = undefined;
      await expect(
        openStored(modelOf(RENAMED), live.location, {}, { migrates: 'never' }),
      ).rejects.toThrow('Apply it first');
      await eventually(async () => expect(await isInUse(live.location)).toBe(false));
      expect(await add()).toMatchObject({
        status: 0,
        err: expect.stringContaining('Renamed from'),
      });
    });

    test('is applied once by processes that start together, and spoils no backup', async () => {
      const { live } = await withNote(kind);
      const databases = await Promise.all([1, 2, 3].map(() => openDatabase(live.location)));
      onTestFinished(() => Promise.all(databases.map((database) => database.close())));
      const plans = [];
      const { opening } = await inSnapshot(live.location, async (reader) => {
        await readMeta(reader);
        const opening = Promise.all(
          databases.map((database) =>
            openApp(modelOf(RENAMED), database, {}, (plan) => plans.push(plan)),
          ),
        );
        for (let turn = 0; turn < 100; turn++) await live.app.database.cells('SELECT 1');
        expect(await reader.cells('SELECT text FROM "Note"')).toEqual([['Keep me']]);
        return { opening };
      });
      const [app] = await opening;
      expect(plans).toHaveLength(1);
      expect((await clientFor(app, () => 'system').list('Note')).items).toMatchObject([
        { body: 'Keep me' },
      ]);
    });

    test("does not take the operator's own tables and views with it", async () => {
      const { live } = await withNote(kind);
      await live.app.database.transaction(async (transaction) => {
        await transaction.run('CREATE TABLE "Memo" (n integer)');
        await transaction.run('CREATE VIEW report AS SELECT n."text" FROM "Note" n');
      });
      for (const entity of [
        'Memo: { was: Note, fields: { text: text } }',
        'Note: { fields: { text: text } }, Memo: { fields: {} }',
      ])
        await expect(live.change(`entities: { ${entity} }\n`)).rejects.toThrow(
          "Memo that is not Ninefold's",
        );
      await expect(live.lose(LOSSY)).rejects.toThrow('The database refused the migration');
    });
  });
});

test('a dry run creates no database', async () => {
  const path = folder();
  writeFileSync(join(path, 'app.yaml'), FIRST);
  const database = join(path, 'data.db');
  expect((await ninefold('migrate', path, '--dry-run', '--database', database)).status).toBe(0);
  expect(readdirSync(path)).toEqual(['app.yaml']);
});
