import { type Database, withSavepoint } from '../store/database.ts';
import type { App } from './context.ts';
import { transact } from './revision.ts';

/**
 * Gives `work` an application whose reads and writes all share one transaction. A write that is
 * refused is undone alone, and all of them are if `work` throws. `work` may be run several times.
 */
export async function inSharedTransaction<Result>(
  app: App,
  work: (shared: App) => Promise<Result>,
): Promise<Result> {
  let messages: string[] = [];
  const result = await transact(app, async (connection) => {
    messages = [];
    let [last, isOver] = [Promise.resolve<unknown>(undefined), false];
    /** Savepoints must not interleave, so whatever is started side by side runs in turn. */
    function inTurn<Value>(step: () => Promise<Value>): Promise<Value> {
      const done = last.then(() =>
        isOver ? Promise.reject(new Error('The transaction has ended')) : step(),
      );
      last = done.catch(() => undefined);
      return done;
    }
    const database: Database = {
      ...app.database,
      cells: (...query) => inTurn(() => connection.cells(...query)),
      firstRows: (...query) => inTurn(() => connection.firstRows(...query)),
      rows: (sql, parameters) => inTurn(() => connection.rows(sql, parameters)),
      transaction: (inner) => inTurn(() => withSavepoint(connection, () => inner(connection))),
      publish: (message) => void messages.push(message),
    };
    try {
      // A call to another system must not be made while the transaction holds its locks.
      return await work({ ...app, database, ask: undefined });
    } finally {
      isOver = true;
      await last;
    }
  });
  for (const message of messages) app.database.publish(message);
  return result;
}
