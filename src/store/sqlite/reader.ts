import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Refusal, refusal } from '../../core/errors.ts';
import { packagePath } from '../../package.ts';
import { LONGEST_QUERY_MS, type Parameter } from '../database.ts';
import { OutOfTime, type SqliteConnection } from './connection.ts';

/** A query gets this long on the main thread, where it holds up every other request. */
const QUICK_MS = 5;
const THREADS = Math.min(4, Math.max(2, availableParallelism() - 1));
const IDLE_MS = 30_000;
const MOST_REMEMBERED = 500;

const THREAD_SCRIPT = packagePath('dist/bundle/reader-thread.js');

export interface ReadRequest {
  sql: string;
  parameters: readonly Parameter[];
  deadline: number;
}

export type ReadResult =
  { cells: unknown[][]; milliseconds: number } | { failure: { message: string; refusal?: string } };

/** Reads on the main thread for as long as that is quick, and on other threads when it is not. */
export class SqliteReader {
  private readonly slow = new Set<string>();
  private readonly idle: { thread: Worker; retirement: NodeJS.Timeout }[] = [];
  private readonly threads = new Set<Worker>();
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  /** Without a file, the database is in memory and no other thread can open it. */
  constructor(
    private readonly connection: SqliteConnection,
    private readonly file?: string,
  ) {}

  async cells(sql: string, parameters: readonly Parameter[] = []): Promise<unknown[][]> {
    if (!this.file) return this.connection.cells(sql, parameters);
    if (this.slow.size === 0 || !this.slow.has(sql)) {
      try {
        return this.connection.cellsWithin(QUICK_MS, sql, parameters);
      } catch (error) {
        if (!(error instanceof OutOfTime)) throw error;
        if (this.slow.size >= MOST_REMEMBERED) this.slow.clear();
        this.slow.add(sql);
      }
    }
    const result = await this.elsewhere({
      sql,
      parameters,
      deadline: Date.now() + LONGEST_QUERY_MS,
    });
    if ('failure' in result) {
      const { message, refusal: code } = result.failure;
      throw code ? new Refusal(code, message) : new Error(message);
    }
    if (result.milliseconds < QUICK_MS) this.slow.delete(sql);
    return result.cells;
  }

  async close(): Promise<void> {
    for (const { retirement } of this.idle.splice(0)) clearTimeout(retirement);
    await Promise.all([...this.threads].map((thread) => thread.terminate()));
  }

  private async elsewhere(request: ReadRequest): Promise<ReadResult> {
    while (this.busy >= THREADS) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.busy++;
    try {
      const rested = this.idle.pop();
      clearTimeout(rested?.retirement);
      const thread = rested?.thread ?? this.startThread();
      const result = await ask(thread, request);
      const entry = { thread, retirement: setTimeout(() => this.retire(thread), IDLE_MS).unref() };
      this.idle.push(entry);
      return result;
    } finally {
      this.busy--;
      this.waiting.shift()?.();
    }
  }

  private startThread(): Worker {
    if (!this.connection.handle.open)
      throw refusal('UNAVAILABLE', 'The application is shutting down.');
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

function ask(thread: Worker, request: ReadRequest): Promise<ReadResult> {
  return new Promise((resolve, reject) => {
    const stopped = () => reject(refusal('UNAVAILABLE', 'The application is shutting down.'));
    thread.once('error', reject).once('exit', stopped).ref();
    thread.once('message', (result) => {
      thread.off('error', reject).off('exit', stopped).unref();
      resolve(result);
    });
    thread.postMessage(request);
  });
}
