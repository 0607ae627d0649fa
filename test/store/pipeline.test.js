import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readEach, send, withSavepoint } from '../../src/store/database.ts';
import { openDatabase } from '../../src/store/open.ts';
import { DATABASES, onEachDatabase } from '../support/databases.js';

async function start(kind) {
  const { location, remove } = await kind.create();
  const database = await openDatabase(location);
  onTestFinished(() => database.close().then(remove));
  await database.transaction((it) => it.run('CREATE TABLE numbers (n integer CHECK (n < 1000))'));
  const stored = async () => (await database.cells('SELECT n FROM numbers ORDER BY n')).flat();
  return { database, stored };
}

const add = (transaction, n) => send(transaction, 'INSERT INTO numbers VALUES ($1)', [n]);
const count = async (transaction) =>
  (await transaction.cells('SELECT count(*) FROM numbers'))[0][0];
const TOO_HIGH = /check constraint/i;

onEachDatabase((kind) => {
  test('what is sent is seen by the next read, and is committed', async () => {
    const { database, stored } = await start(kind);
    await database.transaction(async (transaction) => {
      for (let n = 0; n < 200; n++) await add(transaction, n);
      expect(await count(transaction)).toBe(200);
      await add(transaction, 200);
    });
    expect(await stored()).toHaveLength(201);
  });

  test.each([
    ['the commit', () => undefined],
    ['a read', count],
    ['a read of some rows', (it) => it.firstRows('SELECT n FROM numbers', [], 100)],
    [
      'several reads, of which the first is slowest to report',
      (it) => readEach(it, [9, 0], (delay) => count(it).finally(() => setTimeout(delay))),
    ],
    ['another write', (it) => add(it, 2)],
    ['a savepoint', (it) => withSavepoint(it, () => add(it, 2))],
    ['an error of the work', () => Promise.reject(new Error('something else'))],
  ])('a sent statement that fails fails its transaction, if %s comes next', async (_, next) => {
    const { database, stored } = await start(kind);
    const work = async (transaction) => {
      await add(transaction, 1);
      await add(transaction, 1000);
      await next(transaction);
    };
    await expect(database.transaction(work)).rejects.toThrow(TOO_HIGH);
    await database.transaction((transaction) => add(transaction, 3));
    expect(await stored()).toEqual([3]);
  });

  test.each([true, false])('it fails only its own savepoint (keep: %s)', async (keep) => {
    const { database, stored } = await start(kind);
    await database.transaction((transaction) =>
      withSavepoint(transaction, async () => {
        await add(transaction, 1);
        const work = () => add(transaction, 2).then(() => add(transaction, 1000));
        await expect(withSavepoint(transaction, work, keep)).rejects.toThrow(TOO_HIGH);
        await add(transaction, 3);
      }),
    );
    expect(await stored()).toEqual([1, 3]);
  });
});

const [, POSTGRES] = DATABASES;

describe.skipIf(POSTGRES.skip)('PostgreSQL', () => {
  test('a transaction that passes over a failure does not count as committed', async () => {
    const { database, stored } = await start(POSTGRES);
    const work = async (transaction) => {
      await add(transaction, 1);
      await add(transaction, 1000);
      await count(transaction).catch(() => undefined);
    };
    await expect(database.transaction(work)).rejects.toThrow('went on after');
    expect(await stored()).toEqual([]);
  });

  test('a conflict in a sent statement is retried', async () => {
    const { database, stored } = await start(POSTGRES);
    await database.transaction((transaction) => add(transaction, 0));
    let attempts = 0;
    const raise = (it) => send(it, 'UPDATE numbers SET n = n + $1', [1]);
    await database.transaction(async (transaction) => {
      await count(transaction);
      if (++attempts === 1) await database.transaction(raise);
      await raise(transaction);
    });
    expect([attempts, await stored()]).toEqual([2, [2]]);
  });
});
