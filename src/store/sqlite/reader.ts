import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type Driver from 'better-sqlite3';
import { type BuiltInCode, refusal } from '../../core/errors.ts';
import { BoundedCache } from '../../core/memo.ts';
import { packagePath } from '../../package.ts';
import { type Caller, CHECK_EVERY_MS, type Reader } from '../database.ts';
import { FairShare } from '../fair-share.ts';
import type { FirstRows } from '../row-collector.ts';
import type { ReadRequest, SqliteConnection } from './connection.ts';

/** A query gets this long on the main thread, where it holds up every other request. */
const QUICK_MS = 5;
/** A single function call of more steps, or preparing longer SQL, would not be quick. */
const [QUICK_STEPS, QUICK_SQL] = [10_000, 100_000];
/** One caller gets half of them. */
const THREADS = 2 * Math.min(4, Math.max(2, availableParallelism() - 1));
const IDLE_MS = 30_000;
const REMEMBERED_CHARACTERS = 2_000_000;

const THREAD_SCRIPT = packagePath('dist/bundle/reader-thread.js');

export interface ThreadRequest extends ReadRequest {
  /** Shared memory, since a busy thread reads no messages. Its one item becomes 1 to stop the query. */
  cancelled: Int32Array;
}

export type ReadResult =
  | (FirstRows & { milliseconds: number })
  | { failure: { message: string; refusal?: { code: string; wordings: Record<string, string> } } };

class NotQuick extends Error {}

/** Reads on the main thread for as long as that is quick, and on other threads when it is not. */
export class SqliteReader {
  private readonly slow = new BoundedCache<string, true>(
    REMEMBERED_CHARACTERS,
    (sql) => sql.length,
  );
  private readonly idle: { thread: Worker; retirement: NodeJS.Timeout }[] = [];
  private readonly threads = new Set<Worker>();
  private readonly share = new FairShare(THREADS);
  private isClosed = false;
  private transaction: Record<'begin' | 'end', Driver.Statement> | undefined;

  /** Without a file, the database is in memory and no other thread can open it. */
  constructor(
    private readonly connection: SqliteConnection,
    private readonly file?: string,
  ) {}

  for(caller: Caller): Reader {
    const { connection } = this;
    return {
      dialect: connection.dialect,
      cells: async (sql, parameters = []) => {
        const request = { sql, parameters };
        return (this.quickly(request) ?? (await this.elsewhere(caller, request))).rows;
      },
      firstRows: async (sql, parameters, mostCharacters) => {
        const request = { sql, parameters, mostCharacters };
        return this.quickly(request) ?? this.elsewhere(caller, request);
      },
      rows: (sql, parameters) => connection.rows(sql, parameters),
    };
  }

  /** Each query on its own would take and release the file's read lock, in two system calls. */
  beginSnapshot(): void {
    const { handle } = this.connection;
    if (!this.file || !handle.open || handle.inTransaction) return;
    this.transaction ??= { begin: handle.prepare('BEGIN'), end: handle.prepare('COMMIT') };
    this.transaction.begin.run();
    // A tick that a microtask asks for runs once no microtask is left, and before any I/O is read.
    queueMicrotask(() => process.nextTick(() => this.endSnapshot()));
  }

  endSnapshot(): void {
    if (this.connection.handle.inTransaction) this.transaction?.end.run();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const { retirement } of this.idle.splice(0)) clearTimeout(retirement);
    await Promise.all([...this.threads].map((thread) => thread.terminate()));
  }

  private quickly(request: ReadRequest): FirstRows | undefined {
    if (!this.file) return this.connection.watched(request, () => undefined);
    if (request.sql.length > QUICK_SQL || this.slow.has(request.sql)) return undefined;
    let deadline: number | undefined;
    try {
      return this.connection.watched(request, (steps) => {
        // The time that it took to prepare the statement says nothing about its next run.
        deadline ??= performance.now() + QUICK_MS;
        if (steps > QUICK_STEPS || performance.now() > deadline) throw new NotQuick();
      });
    } catch (error) {
      if (!(error instanceof NotQuick)) throw error;
      this.slow.set(request.sql, true);
      return undefined;
    }
  }

  private async elsewhere(caller: Caller, request: ReadRequest): Promise<FirstRows> {
    const result = await this.share.run(caller, () => this.onThread(caller, request));
    if ('failure' in result) {
      const { message, refusal: refused } = result.failure;
      if (!refused) throw new Error(message);
      throw refusal(refused.code as BuiltInCode, (m) => refused.wordings[m.language] ?? message);
    }
    if (result.milliseconds < QUICK_MS) this.slow.delete(request.sql);
    return result;
  }

  private async onThread(caller: Caller, request: ReadRequest): Promise<ReadResult> {
    const rested = this.idle.pop();
    clearTimeout(rested?.retirement);
    const thread = rested?.thread ?? this.startThread();
    const cancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const watch = setInterval(() => {
      if (caller.hasLeft() || this.isClosed) Atomics.store(cancelled, 0, 1);
    }, CHECK_EVERY_MS);
    const result = await ask(thread, { ...request, cancelled }).finally(() => clearInterval(watch));
    this.idle.push({ thread, retirement: setTimeout(() => this.retire(thread), IDLE_MS).unref() });
    return result;
  }

  private startThread(): Worker {
    if (this.isClosed) throw refusal('UNAVAILABLE', (m) => m.requests.shuttingDown);
    const thread = new Worker(THREAD_SCRIPT, { workerData: this.file, execArgv: [] });
    this.threads.add(thread.once('exit', () => this.threads.delete(thread)));
    return thread;
  }

  private retire(thread: Worker): void {
    this.idle.splice(
      this.idle.findIndex((entry) => entry.thread === thread),
      1,
    );
    void thread.terminate();
  }
}

function ask(thread: Worker, request: ThreadRequest): Promise<ReadResult> {
  return new Promise((resolve, reject) => {
    const stopped = () => reject(refusal('UNAVAILABLE', (m) => m.requests.shuttingDown));
    thread.once('error', reject).once('exit', stopped).ref();
    thread.once('message', (result) => {
      thread.off('error', reject).off('exit', stopped).unref();
      resolve(result);
    });
    thread.postMessage(request);
  });
}
