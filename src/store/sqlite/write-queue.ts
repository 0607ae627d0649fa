import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Connection, withSavepoint } from '../database.ts';
import { flushIndex } from '../search/indexing.ts';
import { Checkpoints } from './checkpoints.ts';
import type { SqliteConnection } from './connection.ts';
import { isRebuildAsked, Rebuilder } from './rebuild.ts';
import { HAS_WAITING_TABLE, IS_FLUSH_DUE } from './search.ts';
import type { SignInJournal } from './sign-in-journal.ts';

interface Job {
  work(transaction: Connection): Promise<unknown>;
  exclusive: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const LARGEST_GROUP = 64;
const LOCK_PATIENCE_MS = 10_000;
/** The usual size is the driver's default. */
const [USUAL_CACHE_KB, LONG_CACHE_KB] = [16_000, 80_000];

/**
 * Runs transactions one after another. Those that arrive before a commit join it, each in its own
 * savepoint, so that they share one sync; none is acknowledged before that commit.
 */
export class WriteQueue {
  private readonly waiting: Job[] = [];
  private draining: Promise<void> | undefined;
  private readonly rebuilder: Rebuilder;
  private readonly checkpoints: Checkpoints;
  private hasIndex = false;

  constructor(
    private readonly connection: SqliteConnection,
    private readonly onCommit: () => void,
    private readonly journal?: SignInJournal,
  ) {
    this.checkpoints = new Checkpoints(connection);
    this.rebuilder = new Rebuilder(connection, () => this.wake());
  }

  /** Every transaction looks for sign-ins to replay and for a rebuild that is due, so an empty one will do. */
  wake(): void {
    this.add(async () => undefined, false).catch(() => undefined);
  }

  /** Whether a transaction would begin at once. */
  isLockFree(): boolean {
    if (this.draining) return false;
    try {
      this.connection.handle.exec('BEGIN IMMEDIATE; ROLLBACK');
      return true;
    } catch {
      return false;
    }
  }

  add<Result>(
    work: (transaction: Connection) => Promise<Result>,
    exclusive: boolean,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ work, exclusive, resolve: resolve as Job['resolve'], reject });
      this.draining ??= this.drain();
    });
  }

  /** Waits for the transactions, for a checkpoint, and for a rebuild that was put off. */
  async idle(): Promise<void> {
    await this.draining;
    await this.checkpoints.idle();
    await this.rebuilder.rebuildIfAsked({ isLastChance: true });
  }

  private async drain(): Promise<void> {
    do {
      await setImmediate();
      const first = this.waiting.shift() as Job;
      this.connection.isPatient = first.exclusive;
      await (first.exclusive ? this.commitLong(first) : this.commit(first));
    } while (this.waiting.length > 0);
    this.draining = undefined;
  }

  /** What does not fit in the cache spills to the log, again and again. But a large cache slows every commit. */
  private async commitLong(job: Job): Promise<void> {
    this.resizeCache(LONG_CACHE_KB);
    await this.commit(job);
    this.resizeCache(USUAL_CACHE_KB);
  }

  private resizeCache(kilobytes: number): void {
    try {
      this.connection.handle.pragma(`cache_size = -${kilobytes}`);
    } catch {
      // Only speed depends on it. If the database is closed or busy, the transaction says so.
    }
  }

  private async commit(first: Job): Promise<void> {
    const { connection } = this;
    const group = [first];
    const answers: (() => void)[] = [];
    let isErasing: boolean;
    try {
      await this.begin();
      while (this.journal?.exists() && (await this.journal.settle(connection))) {
        await connection.run('COMMIT');
        this.onCommit();
        await this.begin();
      }
      // A savepoint journals every page it touches. If the first job fails, nothing else is lost.
      const result = await first.work(connection);
      answers.push(() => first.resolve(result));
      for (let job = await this.joining(group); job; job = await this.joining(group)) {
        group.push(job);
        answers.push(await this.runApart(job));
      }
      isErasing = await isRebuildAsked(connection);
      // What is erased must have left the search index before the file is rebuilt.
      if (isErasing || (await this.isFlushDue())) await flushIndex(connection);
      await connection.run('COMMIT');
    } catch (error) {
      if (connection.handle.inTransaction) await connection.run('ROLLBACK').catch(() => undefined);
      for (const job of group) job.reject(error);
      return;
    }
    this.onCommit();
    if (isErasing) await this.checkpoints.idle().then(() => this.rebuilder.rebuildIfAsked());
    await this.checkpoints.afterCommit();
    for (const answer of answers) answer();
  }

  private async isFlushDue(): Promise<boolean> {
    const { connection } = this;
    // A new or an older database has no such table until a migration has been committed.
    this.hasIndex ||= (await connection.cells(HAS_WAITING_TABLE)).length > 0;
    return this.hasIndex && (await connection.cells(IS_FLUSH_DUE)).length > 0;
  }

  /** The next job that may share the group's commit. */
  private async joining(group: Job[]): Promise<Job | undefined> {
    if (group[0]?.exclusive || group.length >= LARGEST_GROUP) return undefined;
    // A request that arrived meanwhile is read in one turn of the event loop, and handled in the next.
    for (let turn = 0; turn < 2 && this.waiting.length === 0; turn++) await setImmediate();
    return this.waiting[0]?.exclusive ? undefined : this.waiting.shift();
  }

  /**
   * Runs one job so that its failure undoes only its own writes. Throws only if the whole
   * transaction is lost.
   */
  private async runApart(job: Job): Promise<() => void> {
    const { connection } = this;
    try {
      const result = await withSavepoint(connection, () => job.work(connection));
      return () => job.resolve(result);
    } catch (error) {
      if (!connection.handle.inTransaction) throw error;
      return () => job.reject(error);
    }
  }

  /** Waits for another process's lock without blocking reads, as the driver's own timeout would. */
  private async begin(): Promise<unknown> {
    for (
      const deadline = Date.now() + LOCK_PATIENCE_MS;
      ;
      await setTimeout(2 + Math.random() * 10)
    ) {
      try {
        return await this.connection.run('BEGIN IMMEDIATE');
      } catch (error) {
        if (!(error as { busy?: boolean }).busy || Date.now() > deadline) throw error;
      }
    }
  }
}
