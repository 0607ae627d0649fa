import { refusal } from '../core/errors.ts';
import { type Connection, type Parameter, withSavepoint } from './database.ts';
import { intercepted, tableWrittenBy, type Work } from './interception.ts';

// Work that is never kept can write without a lock, if it writes to a copy. Copying the whole database
// would take long, so a table is copied when it is first written, into a temporary table of the same
// name, which hides the real one. All other tables are read where they are, in one snapshot.
// Temporary tables are visible to one connection, and go with it, even in a crash.

/** An open transaction that reads one snapshot, takes no write lock, and is never committed. */
export interface Snapshot {
  connection: Connection;
  /** Makes the temporary table, with the real one's indexes but no foreign keys. */
  copyTable(name: string, withRows: boolean): Promise<void>;
  /** The tables whose rows are deleted with their `_owner` in this one. */
  tablesOwnedBy(name: string): Promise<string[]>;
  close(): void;
}

/** These are large, and no write is decided by the rows that they already have. */
const STARTING_EMPTY = ['nf_history', 'nf_audit', 'nf_file_chunks'];

class NotCopied extends Error {
  constructor(readonly table: string) {
    super(`${table} has not been copied yet`);
  }
}

export class PrivateCopy {
  readonly connection: Connection;
  /** For each copied table, the savepoints that were open. Rolling back one of them undoes the copy. */
  private readonly copied = new Map<string, number>();
  private readonly undone = new Set<string>();
  private depth = 0;
  private isTrying = false;
  private isClosed = false;

  constructor(private readonly snapshot: Snapshot) {
    const inner = intercepted(snapshot.connection, (...statement) => this.prepareFor(...statement));
    const isSkipped = (sql: string) =>
      tableWrittenBy(sql)?.startsWith('nf_search') || inner.dialect.afterErasing.includes(sql);
    this.connection = {
      ...inner,
      run: async (sql, parameters) => (isSkipped(sql) ? 0 : inner.run(sql, parameters)),
    };
  }

  close(): void {
    if (!this.isClosed) this.snapshot.close();
    this.isClosed = true;
  }

  /**
   * Runs `work` and takes back what it wrote. A copy made meanwhile would be taken back too, so the
   * work is stopped where it needs one, and begins again once the table is there.
   */
  async tryOut<Result>(work: Work<Result>): Promise<Result> {
    const { connection } = this;
    for (;;) {
      this.isTrying = true;
      try {
        return await withSavepoint(connection, () => work(connection), false);
      } catch (error) {
        if (!(error instanceof NotCopied)) throw error;
        await this.copy(error.table);
      } finally {
        this.isTrying = false;
      }
    }
  }

  async copy(table: string): Promise<void> {
    if (this.copied.has(table)) return;
    await this.snapshot.copyTable(table, !STARTING_EMPTY.includes(table));
    this.copied.set(table, this.depth);
    this.undone.delete(table);
  }

  private async prepareFor(sql: string, parameters?: readonly Parameter[]): Promise<void> {
    if (this.isClosed) throw refusal('UNAVAILABLE', (m) => m.requests.databaseBusy);
    if (sql.startsWith('RELEASE')) return this.release();
    if (sql.startsWith('ROLLBACK TO')) return this.rollBack();
    // This is now outside the savepoint that undid them, so it cannot undo them again.
    for (const table of this.undone) await this.copy(table);
    if (sql.startsWith('SAVEPOINT')) this.depth++;
    const table = tableWrittenBy(sql);
    if (!table) return;
    if (this.isTrying && !this.copied.has(table)) throw new NotCopied(table);
    await this.copy(table);
    if (!sql.startsWith('DELETE FROM "')) return;
    const owners = sql.replace('DELETE', 'SELECT id');
    for (const owned of await this.snapshot.tablesOwnedBy(table))
      await this.connection.run(`DELETE FROM "${owned}" WHERE _owner IN (${owners})`, parameters);
  }

  private release(): void {
    this.depth--;
    for (const [table, depth] of this.copied) this.copied.set(table, Math.min(depth, this.depth));
  }

  private rollBack(): void {
    for (const [table, depth] of this.copied) {
      if (depth < this.depth) continue;
      this.copied.delete(table);
      this.undone.add(table);
    }
  }
}
