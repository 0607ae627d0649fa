import type { SqliteConnection } from './connection.ts';
import { inThread } from './in-thread.ts';

// A commit adds pages to the log, and a checkpoint copies them into the file. That takes a tenth of a
// second, in which the main thread would answer nobody. So another thread does it while writes go on.
// The log starts again only when nothing is left to copy, so the writer copies the last few pages.
//
// Two connections that checkpoint need SQLite 3.51.3 or later: https://sqlite.org/wal.html#walresetbug

/** A page that many writes touch is copied once for each 40 MB of log. */
const PAGES_FOR_THREAD = 10_000;

const LOOK_EVERY_MS = 50;

/** A commit that leaves the log this long checkpoints it itself, as after an import. */
export const MOST_LOG_PAGES = 20_000;

/** SQLite syncs the file only in a pass during which nothing was committed, so passes go on until one is. */
const SCRIPT = `
  const pagesAfter = (mode) => database.pragma('wal_checkpoint(' + mode + ')')[0].log;
  for (let pass = 0; pass < 20; pass++) if (pagesAfter('PASSIVE') >= pagesAfter('NOOP')) break;`;

export class Checkpoints {
  private thread: Promise<unknown> | undefined;
  private isRestDue = false;
  /** How long the log was when it was last copied. A long read can keep it from starting again. */
  private copiedAt = 0;
  private lookedAt = -Infinity;

  constructor(private readonly connection: SqliteConnection) {}

  /** Call it between transactions. It never fails: all that was committed is safe in the log. */
  async afterCommit(): Promise<void> {
    const { isRestDue } = this;
    const now = performance.now();
    if (this.thread || this.connection.handle.memory) return;
    if (!isRestDue && now < this.lookedAt + LOOK_EVERY_MS) return;
    this.lookedAt = now;
    this.isRestDue = false;
    const pages = await this.pagesAfter(isRestDue ? 'PASSIVE' : 'NOOP').catch(() => 0);
    if (isRestDue) this.copiedAt = pages;
    else if (pages < this.copiedAt) this.copiedAt = 0;
    else if (pages >= this.copiedAt + PAGES_FOR_THREAD) this.thread = this.copyInThread();
  }

  /** Waits until no other thread uses the file. */
  async idle(): Promise<void> {
    await this.thread;
  }

  private async pagesAfter(mode: 'NOOP' | 'PASSIVE'): Promise<number> {
    return Number((await this.connection.cells(`PRAGMA wal_checkpoint(${mode})`))[0]?.[1]);
  }

  /** If the thread fails, the writer's own pass copies everything. */
  private async copyInThread(): Promise<void> {
    await inThread(this.connection.handle.name, SCRIPT).catch(() => undefined);
    this.thread = undefined;
    this.isRestDue = true;
  }
}
