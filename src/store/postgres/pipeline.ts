import type pg from 'pg';
import type { Parameter, Pipeline } from '../database.ts';
import type { FirstRows } from '../row-collector.ts';
import { configOf, explain, PostgresConnection } from './connection.ts';

// A round trip takes longer than most statements of a write. So those whose result nobody needs go
// out together with the next one that is waited for. PostgreSQL runs them in order, and refuses all
// that follow a failure. Whoever waits next is told of that first failure, and not of the refusal.

/** With this many unanswered, a writer waits, so that they do not pile up in memory. */
const MOST_UNANSWERED = 64;

/** A transaction on a client in the driver's pipeline mode. */
export class PipelinedConnection extends PostgresConnection implements Pipeline {
  readonly pipeline = this;
  private latest: Promise<void> | undefined;
  private unanswered = 0;
  private failure: unknown;
  private isCorked = false;
  /** If beginning failed, a write would be committed by itself. So only reads go out with it. */
  private isBeginning = false;

  constructor(private readonly pipelined: pg.PoolClient) {
    super(pipelined);
  }

  begin(sql: string): void {
    this.failure = undefined;
    this.enqueue(sql, []);
    this.isBeginning = true;
  }

  /** PostgreSQL answers the commit of a failed transaction with a rollback, and with no error. */
  async commit(): Promise<void> {
    const { command } = await this.query('COMMIT');
    if (command !== 'COMMIT')
      throw new Error('A transaction went on after one of its statements had failed');
  }

  async send(sql: string, parameters: readonly Parameter[]): Promise<void> {
    if (this.isBeginning || this.unanswered >= MOST_UNANSWERED) await this.settle();
    this.enqueue(sql, parameters);
  }

  async settle(): Promise<void> {
    await this.latest;
    this.throwFailure();
  }

  override firstRows(
    sql: string,
    parameters: readonly Parameter[],
    most: number,
  ): Promise<FirstRows> {
    return this.waitFor(sql, () => super.firstRows(sql, parameters, most));
  }

  protected override query(sql: string, parameters?: readonly Parameter[], rowMode?: 'array') {
    return this.waitFor(sql, () => super.query(sql, parameters, rowMode));
  }

  private async waitFor<Result>(sql: string, query: () => Promise<Result>): Promise<Result> {
    if (this.isBeginning && !sql.startsWith('SELECT')) await this.settle();
    this.cork();
    try {
      return await query();
    } finally {
      // An earlier failure takes the place of this statement's result or error.
      this.throwFailure();
    }
  }

  private enqueue(sql: string, parameters: readonly Parameter[]): void {
    this.cork();
    this.unanswered++;
    this.latest = new Promise((resolve) =>
      this.pipelined.query(configOf(sql, parameters), (error) => {
        if (error) this.failure ??= explain(error);
        this.unanswered--;
        resolve();
      }),
    );
  }

  /** Call it after an answer. If nothing has failed by then, the transaction has begun. */
  private throwFailure(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
    this.isBeginning = false;
  }

  /** What is written until the process next waits leaves in one packet. */
  private cork(): void {
    if (this.isCorked) return;
    const { stream } = (this.pipelined as pg.PoolClient & pg.Client).connection;
    this.isCorked = true;
    stream.cork();
    process.nextTick(() => {
      this.isCorked = false;
      stream.uncork();
    });
  }
}
