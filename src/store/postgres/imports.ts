import pg from 'pg';
import { type ImportSupport, LATEST_ERASURE } from '../beside-imports.ts';
import type { Database, Reader } from '../database.ts';
import { limitedToSignIn, MustWait, oneAtATime, type Work } from '../interception.ts';
import type { Snapshot } from '../private-copy.ts';
import { metaTable } from '../tables/meta.ts';
import { explain, PostgresConnection } from './connection.ts';
import { BY_INDEX } from './transaction.ts';

/** One for a dry run, one for the previews during an import, and one for its sign-ins. */
export const BESIDE_CONNECTIONS = 3;

/**
 * An import is known by a second lock, which nothing else takes. It runs alone, so it needs no
 * snapshot, and without one it sees the sign-ins that were stored beside it.
 */
const BEGIN_IMPORT = `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ${BY_INDEX}; LOCK TABLE nf_lock IN SHARE MODE`;
const RUNNING_IMPORT = `SELECT pid || ' ' || virtualtransaction FROM pg_locks
  WHERE relation = 'nf_lock'::regclass AND mode = 'ShareLock' AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

/**
 * An import that ends somebody's sessions writes `nf_credentials`. It then waits for this sign-in and
 * sees it, and later ones wait for the import. The sign-in gives up before a deadlock could be found,
 * whose victim might be the import.
 */
const BEGIN_SIGN_IN = `BEGIN ISOLATION LEVEL SERIALIZABLE; SET LOCAL lock_timeout = 200;
  LOCK TABLE nf_credentials IN SHARE ROW EXCLUSIVE MODE`;

const OWNED_TABLES = `SELECT owned.relname FROM pg_constraint JOIN pg_class owned ON owned.oid = conrelid
  WHERE confrelid = $1::regclass AND confdeltype = 'c'`;
const INDEXES = `SELECT indisunique, substring(pg_get_indexdef(indexrelid) FROM ' USING .*')
  FROM pg_index WHERE indrelid = $1::regclass`;

/** Statistics of fewer rows would have a table that then grows read from end to end. */
const FEWEST_ANALYSED = 1000;

const ignore = () => undefined;

/** Closing the connection ends its transaction, whatever it is doing, and drops its temporary tables. */
async function borrow(pool: pg.Pool) {
  const client = await pool.connect().catch((error) => Promise.reject(explain(error)));
  client.on('error', ignore);
  return {
    connection: new PostgresConnection(client),
    close: () => client.release(true),
    giveBack: () => client.off('error', ignore).release(),
  };
}

async function openSnapshot(pool: pg.Pool, isPatient: boolean): Promise<Snapshot | undefined> {
  const { connection, close } = await borrow(pool);
  async function begin() {
    const patience = isPatient ? '; SET LOCAL statement_timeout = 0' : '';
    await connection.run(`BEGIN ISOLATION LEVEL REPEATABLE READ${patience}`);
    const [[schema, mayCopy] = []] = await connection.cells(
      "SELECT quote_ident(current_schema()), has_database_privilege(current_database(), 'TEMP')",
    );
    return mayCopy ? schema : undefined;
  }
  const schema = await begin().catch((error) => {
    close();
    throw error;
  });
  if (!schema) return void close();
  const real = (name: string) => `${schema}."${name}"`;
  return {
    connection,
    close,
    async copyTable(name, withRows) {
      // A prepared statement would otherwise go on using the real table.
      await connection.run(
        `CREATE TEMPORARY TABLE "${name}" (LIKE ${real(name)} INCLUDING ALL EXCLUDING INDEXES); DISCARD PLANS`,
      );
      const rows = withRows
        ? await connection.run(`INSERT INTO "${name}" SELECT * FROM ${real(name)}`)
        : 0;
      // Building an index in one go is quicker than adding each row to it.
      for (const [isUnique, method] of await connection.cells(INDEXES, [real(name)]))
        await connection.run(`CREATE ${isUnique ? 'UNIQUE ' : ''}INDEX ON "${name}"${method}`);
      if (rows >= FEWEST_ANALYSED) await connection.run(`ANALYZE "${name}"`);
    },
    tablesOwnedBy: async (name) =>
      (await connection.cells(OWNED_TABLES, [real(name)])).flat() as string[],
  };
}

async function signIn<Result>(pool: pg.Pool, work: Work<Result>): Promise<Result> {
  const { connection, close, giveBack } = await borrow(pool);
  try {
    await connection.run(BEGIN_SIGN_IN);
    const result = await work(limitedToSignIn(connection));
    await connection.run('COMMIT');
    giveBack();
    return result;
  } catch (error) {
    await connection.run('ROLLBACK').then(giveBack, close);
    const isHeldUp = error instanceof pg.DatabaseError && /^(40|55P03)/.test(error.code ?? '');
    throw isHeldUp ? new MustWait() : error;
  }
}

/** `pool` is apart from that of ordinary writes, all of whose connections may be waiting. */
export function importSupportOf(
  database: Reader & Pick<Database, 'transaction'>,
  pool: pg.Pool,
): ImportSupport {
  const signIns = oneAtATime();
  return {
    runImport: (work) =>
      database.transaction(
        async (connection) => {
          await connection.run(BEGIN_IMPORT);
          return work(connection);
        },
        { exclusive: true },
      ),
    runningImport: async () => (await database.cells(RUNNING_IMPORT))[0]?.[0] as string | undefined,
    openSnapshot: (isPatient) => openSnapshot(pool, isPatient),
    erasureMark: async () => (await metaTable.all(database))[LATEST_ERASURE],
    signIn: (work) => signIns(() => signIn(pool, work)),
  };
}
