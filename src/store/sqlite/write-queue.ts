import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Connection, withSavepoint } from '../database.ts';
import type { SqliteConnection } from './connection.ts';
import { ANY_WAITING, search } from './search.ts';

interface Job {
  work(transaction: Connection): Promise<unknown>;
  exclusive: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const LARGEST_GROUP = 64;
const LOCK_PATIENCE_MS = 10_000;

/**
 * Runs transactions one after another. Those that wait together are committed together, each in
 * its own savepoint, so that they share one sync; none is answered before that commit.
 */
export class WriteQueue {
  private readonly waiting: Job[] = [];
  private draining: Promise<void> | undefined;

  constructor(private readonly connection: SqliteConnection) {}

  add<Result>(
    work: (transaction: Connection) => Promise<Result>,
    exclusive: boolean,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ work, exclusive, resolve: resolve as Job['resolve'], reject });
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    do {
      // Lets the requests that have already arrived join the group.
      await setImmediate();
      const firstExclusive = this.waiting.findIndex((job) => job.exclusive);
      const size =
        firstExclusive < 0 ? LARGEST_GROUP : Math.min(LARGEST_GROUP, Math.max(1, firstExclusive));
      await this.commit(this.waiting.splice(0, size));
    } while (this.waiting.length > 0);
    this.draining = undefined;
  }

  private async commit(group: Job[]): Promise<void> {
    const { connection } = this;
    const answers: (() => void)[] = [];
    try {
      await this.begin();
      for (const job of group) {
        try {
          // A savepoint journals every page it touches, which a lone job can do without.
          const result = await (group.length > 1
            ? withSavepoint(connection, () => job.work(connection))
            : job.work(connection));
          answers.push(() => job.resolve(result));
        } catch (error) {
          if (group.length === 1 || !connection.handle.inTransaction) throw error;
          answers.push(() => job.reject(error));
        }
      }
      if ((await connection.cells(ANY_WAITING)).length > 0)
        for (const sql of search.flush) await connection.run(sql);
      await connection.run('COMMIT');
    } catch (error) {
      if (connection.handle.inTransaction) await connection.run('ROLLBACK').catch(() => undefined);
      for (const job of group) job.reject(error);
      return;
    }
    for (const answer of answers) answer();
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
