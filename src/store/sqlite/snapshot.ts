import { setImmediate } from 'node:timers/promises';
import type { Connection } from '../database.ts';
import { intercepted } from '../interception.ts';
import type { Snapshot } from '../private-copy.ts';
import { SqliteConnection } from './connection.ts';
import { loadDriver } from './driver.ts';

const ROWS_AT_ONCE = 100;
const TURN_MS = 0.25;

const OWNED_TABLES = `SELECT owned.name FROM main.sqlite_schema owned, pragma_foreign_key_list(owned.name, 'main') key
  WHERE owned.type = 'table' AND key."table" = $1 AND key.on_delete = 'CASCADE'`;

/** SQLite's calls are synchronous, so long work has to stop often for others to be answered. */
export function takingTurns(connection: Connection): Connection {
  let turnEnds = 0;
  async function giveTurn() {
    await setImmediate();
    turnEnds = performance.now() + TURN_MS;
  }
  return intercepted(connection, () => (performance.now() > turnEnds ? giveTurn() : undefined));
}

export function connectToRead(file: string): SqliteConnection {
  const Driver = loadDriver();
  return new SqliteConnection(new Driver(file, { readonly: true }));
}

/** SQLite keeps temporary tables in a file that only its owner may read, and that has no name once open. */
export function openSnapshot(file: string, isPatient: boolean): Snapshot {
  const connection = connectToRead(file);
  connection.isPatient = isPatient;
  try {
    connection.handle.exec('PRAGMA foreign_keys = OFF; BEGIN; SELECT count(*) FROM sqlite_schema');
  } catch (error) {
    connection.handle.close();
    throw error;
  }
  const slowly = takingTurns(connection);
  return {
    connection: isPatient ? slowly : connection,
    close: () => connection.handle.close(),
    async copyTable(name, withRows) {
      const definitions = await connection.cells(
        "SELECT sql FROM main.sqlite_schema WHERE tbl_name = $1 AND sql NOT NULL ORDER BY type = 'index'",
        [name],
      );
      for (const [sql] of definitions)
        connection.handle.exec(String(sql).replace(/^CREATE (TABLE|(UNIQUE )?INDEX) /, '$&temp.'));
      const rest = `FROM main."${name}" WHERE rowid > $1 ORDER BY rowid LIMIT ${ROWS_AT_ONCE}`;
      for (let last = withRows ? 0 : null; last !== null; ) {
        // No row can fail. Saying so spares SQLite a journal for the statement, which is most of its work.
        await slowly.run(`INSERT OR FAIL INTO temp."${name}" SELECT * ${rest}`, [last]);
        const [cells] = await connection.cells(`SELECT max(at) FROM (SELECT rowid AS at ${rest})`, [
          last,
        ]);
        last = cells?.[0] as number | null;
      }
    },
    tablesOwnedBy: async (name) =>
      (await connection.cells(OWNED_TABLES, [name])).flat() as string[],
  };
}
