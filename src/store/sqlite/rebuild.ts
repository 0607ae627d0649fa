import { stat } from 'node:fs/promises';
import { performance } from 'node:perf_hooks';
import type { SqliteConnection } from './connection.ts';
import { inThread } from './in-thread.ts';

// What SQLite deletes stays in its files: in free pages, in the unused parts of other pages, in the
// segments of the search index and in the log. `secure_delete` misses some of these, and all that
// was deleted before it was set. So the file is rebuilt after an erasure.
//
// The request is kept in the file's `user_version`, which is committed or undone with the erasure
// and so outlasts a crash.

export const ASK_FOR_REBUILD = 'PRAGMA user_version = 1';

/** A file up to this size is rebuilt after every erasure. */
const SMALL_BYTES = 32_000_000;
/** A larger one then rests this many times as long as it took, so that other writes get their turn. */
const REST = 20;
const RETRY_MS = 60_000;

/** Runs in a thread, so that reads go on. The log can be emptied only once older reads have ended. */
const SCRIPT = `
  database.exec("INSERT INTO nf_search_words (nf_search_words) VALUES ('optimize'); VACUUM");
  if (database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0)
    throw new Error('a read is still using its log');
  database.pragma('user_version = 0');`;

export const isRebuildAsked = async (connection: SqliteConnection) =>
  Number((await connection.cells('PRAGMA user_version'))[0]?.[0]) !== 0;

export class Rebuilder {
  private restsUntil = 0;
  private reminder: NodeJS.Timeout | undefined;

  /** `wake` is called when a rebuild that had to wait is due. */
  constructor(
    private readonly connection: SqliteConnection,
    private readonly wake: () => void,
  ) {}

  /** Call it between transactions. It never fails: the erasure has been committed either way. */
  async rebuildIfAsked({ isLastChance = false } = {}): Promise<void> {
    const { handle } = this.connection;
    if (handle.memory || !handle.open) return;
    try {
      if (!(await isRebuildAsked(this.connection))) return;
      if (isLastChance || performance.now() >= this.restsUntil) return await this.rebuild();
    } catch (error) {
      process.emitWarning(
        `Erased data is still in ${handle.name}, which could not be rebuilt: ${(error as Error).message}`,
      );
      this.restsUntil = performance.now() + RETRY_MS;
    }
    clearTimeout(this.reminder);
    this.reminder = setTimeout(this.wake, this.restsUntil - performance.now() + 1).unref();
  }

  private async rebuild(): Promise<void> {
    const start = performance.now();
    const file = this.connection.handle.name;
    await inThread(file, SCRIPT);
    const end = performance.now();
    const isSmall = (await stat(file)).size <= SMALL_BYTES;
    this.restsUntil = isSmall ? 0 : end + (end - start) * REST;
  }
}
