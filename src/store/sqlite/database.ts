import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { BesideImports } from '../beside-imports.ts';
import { BACKGROUND, type Caller, type Database, DatabaseFault } from '../database.ts';
import { rateCounterInMemory } from '../rate-counter.ts';
import { MOST_LOG_PAGES } from './checkpoints.ts';
import { connect, errorCode, type SqliteConnection } from './connection.ts';
import { SqliteImports } from './imports.ts';
import { SqliteReader } from './reader.ts';
import { SignInJournal } from './sign-in-journal.ts';
import { WriteQueue } from './write-queue.ts';

function connectBoth(file: string): [SqliteConnection, SqliteConnection] {
  try {
    const inMemory = file === ':memory:';
    if (!inMemory) {
      mkdirSync(dirname(file), { recursive: true });
      createPrivately(file);
    }
    const writer = connect(file, [
      'journal_mode = WAL',
      'synchronous = FULL',
      'foreign_keys = ON',
      'busy_timeout = 0',
      'temp_store = MEMORY',
      `wal_autocheckpoint = ${MOST_LOG_PAGES}`,
      'journal_size_limit = 64000000',
    ]);
    return [writer, inMemory ? writer : connect(file, ['query_only = ON'])];
  } catch (error) {
    if (error instanceof DatabaseFault) throw error;
    const reason =
      errorCode(error) === 'SQLITE_NOTADB'
        ? 'it is not a SQLite database'
        : (error as Error).message;
    throw new DatabaseFault(`Cannot open ${file}: ${reason}.`);
  }
}

/** Never opens a file that exists: closing it would drop the locks that this process holds on it. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

export function openSqlite(file: string): Database {
  const [writer, reader] = connectBoth(file);
  const path = reader === writer ? undefined : resolve(file);
  const reads = new SqliteReader(reader, path);
  const onCommit = () => reads.endSnapshot();
  const journal = path ? new SignInJournal(path) : undefined;
  const queue = new WriteQueue(writer, onCommit, journal);
  const ordinary: Database['transaction'] = (work, options) =>
    queue.add(work, options?.exclusive ?? false);
  // No second connection can open a database that is in memory, so everything there waits its turn.
  const imports =
    path && journal ? new SqliteImports(path, journal, queue, reader, onCommit) : undefined;
  const beside = imports && new BesideImports(ordinary, imports);
  const readerFor = (caller: Caller) =>
    imports?.signIns.including(reads.for(caller)) ?? reads.for(caller);
  const listeners = new Set<(message: string) => void>();
  return {
    ...readerFor(BACKGROUND),
    readerFor,
    readTogether: () => reads.beginSnapshot(),
    transaction: beside ? (work, options) => beside.transaction(work, options) : ordinary,
    publish(message) {
      for (const listener of listeners) listener(message);
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    countRate: rateCounterInMemory(),
    async close() {
      beside?.close();
      await imports?.signIns.close();
      await queue.idle();
      await reads.close();
      reader.handle.close();
      writer.handle.close();
    },
  };
}
