import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../src/store/open.ts';
import { temporaryFolder } from '../support/databases.js';

async function start() {
  const folder = temporaryFolder();
  const database = await openDatabase(join(folder.path, 'data.db'));
  onTestFinished(() => database.close().then(folder.remove));
  await database.transaction(async (transaction) => {
    await transaction.run('CREATE TABLE parents (n INTEGER PRIMARY KEY)');
    await transaction.run(
      'CREATE TABLE numbers (n INTEGER, parent REFERENCES parents DEFERRABLE INITIALLY DEFERRED)',
    );
  });
  const stored = async () => (await database.cells('SELECT n FROM numbers ORDER BY n')).flat();
  /** Gives what others could read while it ran. */
  const add = (n, { fails, parent = null, ...options } = {}) =>
    database.transaction(async (transaction) => {
      await transaction.run('INSERT INTO numbers VALUES ($1, $2)', [n, parent]);
      if (fails) throw new Error(`${n} fails`);
      return stored();
    }, options);
  return { database, stored, add };
}

const statuses = async (writes) => (await Promise.allSettled(writes)).map(({ status }) => status);

test.for([0, 1, 2])(
  'of three writes that wait together, number %i fails alone',
  async (failing) => {
    const { add, stored } = await start();
    const numbers = [0, 1, 2];
    expect(await statuses(numbers.map((n) => add(n, { fails: n === failing })))).toEqual(
      numbers.map((n) => (n === failing ? 'rejected' : 'fulfilled')),
    );
    expect(await stored()).toEqual(numbers.filter((n) => n !== failing));
  },
);

test('a write that arrives while another runs shares its commit, and neither is answered before it', async () => {
  const { database, add, stored } = await start();
  let late;
  await database.transaction(async (transaction) => {
    await transaction.run('INSERT INTO numbers (n) VALUES (1)');
    late = setImmediate().then(() => add(2));
  });
  expect(await stored()).toEqual([1, 2]);
  expect(await late).toEqual([]);
});

test('if the commit fails, every write of the group is refused', async () => {
  const { add, stored } = await start();
  expect(await statuses([add(1), add(2, { parent: 9 })])).toEqual(['rejected', 'rejected']);
  await add(3);
  expect(await stored()).toEqual([3]);
});

test('an exclusive write shares no commit, and a group has at most 64 writes', async () => {
  const { add } = await start();
  expect(await Promise.all([add(1), add(2, { exclusive: true }), add(3)])).toEqual([
    [],
    [1],
    [1, 2],
  ]);
  const seen = await Promise.all(Array.from({ length: 66 }, (_, n) => add(n)));
  expect(seen.slice(62).map(({ length }) => length)).toEqual([3, 3, 67, 67]);
});

test('once the database is closed, every kind of write is refused', async () => {
  const { database, add } = await start();
  await database.close();
  for (const exclusive of [true, false])
    await expect(add(1, { exclusive })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
});
