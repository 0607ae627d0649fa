import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../src/store/open.ts';
import { MOST_LOG_PAGES } from '../../src/store/sqlite/checkpoints.ts';
import { temporaryFolder } from '../support/databases.js';
import { eventually } from '../support/receivers.js';

const PAGE = 4096;

async function start() {
  const folder = temporaryFolder();
  const file = join(folder.path, 'data.db');
  const database = await openDatabase(file);
  onTestFinished(() => database.close().then(folder.remove));
  await database.transaction((it) => it.run('CREATE TABLE blobs (bytes BLOB)'));
  // The log's length is looked at only every so often.
  await setTimeout(100);
  return {
    database,
    file,
    write: (pages) =>
      database.transaction((it) =>
        it.run('INSERT INTO blobs VALUES (zeroblob($1))', [pages * PAGE]),
      ),
    logPages: async () => (await database.cells('PRAGMA wal_checkpoint(NOOP)'))[0][1],
  };
}

test('a long log is copied into the file without a further write, and then starts again', async () => {
  const { database, file, write, logPages } = await start();
  await write(0.6 * MOST_LOG_PAGES);
  expect(statSync(file).size).toBeLessThan(100 * PAGE);
  await eventually(() => expect(statSync(file).size).toBeGreaterThan(0.6 * MOST_LOG_PAGES * PAGE));
  let writes = 1;
  await eventually(async () => {
    await write(1);
    writes++;
    expect(await logPages()).toBeLessThan(100);
  });
  expect(await database.cells('SELECT count(*) FROM blobs')).toEqual([[writes]]);
  expect(await database.cells('PRAGMA integrity_check')).toEqual([['ok']]);
});

test('closing waits for a checkpoint, and leaves everything in the file', async () => {
  const { database, file, write } = await start();
  await write(0.6 * MOST_LOG_PAGES);
  await database.close();
  expect(statSync(`${file}-wal`, { throwIfNoEntry: false })).toBeUndefined();
  expect(statSync(file).size).toBeGreaterThan(0.6 * MOST_LOG_PAGES * PAGE);
});
