import { refusal } from '../core/errors.ts';
import { memoize } from '../core/memo.ts';
import type { Dialect } from './dialect.ts';
import type { RateCount } from './rate-counter.ts';
import type { FirstRows } from './row-collector.ts';

export const LONGEST_QUERY_MS = 30_000;

export const tookTooLong = () =>
  refusal('UNAVAILABLE', (m) => m.limits.tookTooLong(LONGEST_QUERY_MS / 1000));

/** Whoever a read is for. */
export interface Caller {
  /** The same for all requests of one person, or of one visitor's address. */
  readonly key: string;
  /** True once nobody waits for the answer. */
  hasLeft(): boolean;
}

/** For reads that serve no request, such as those of timers and commands. */
export const BACKGROUND: Caller = { key: 'background', hasLeft: () => false };

/** How often work that waits or runs long asks whether its caller has left. */
export const CHECK_EVERY_MS = 100;

export const callerLeft = () => refusal('BAD_REQUEST', (m) => m.requests.callerLeft);

export type Parameter = string | number | bigint | boolean | Uint8Array | null;

/** SQL names its parameters `$1`, `$2`, … in both databases, and may leave some unused. */
export interface Connection {
  readonly dialect: Dialect;
  /** Rows as arrays of cells. */
  cells(sql: string, parameters?: readonly Parameter[]): Promise<unknown[][]>;
  /** Like `cells`, but stops reading once the rows hold `mostCharacters`. */
  firstRows(
    sql: string,
    parameters: readonly Parameter[],
    mostCharacters: number,
  ): Promise<FirstRows>;
  /** Rows as objects, by column name. */
  rows<Shape>(sql: string, parameters?: readonly Parameter[]): Promise<Shape[]>;
  /** Gives the number of rows changed. */
  run(sql: string, parameters?: readonly Parameter[]): Promise<number>;
  /** Present in a transaction whose statements need not wait for the answers to earlier ones. */
  readonly pipeline?: Pipeline;
}

export interface Pipeline {
  /** May return before the statement has run. Its error is then thrown by a later one, or by `settle`. */
  send(sql: string, parameters: readonly Parameter[]): Promise<unknown>;
  /** Waits for all that was sent. */
  settle(): Promise<unknown>;
}

/** Runs a statement whose result nobody needs. If it fails, so does its savepoint or transaction. */
export const send = (
  transaction: Connection,
  sql: string,
  parameters: readonly Parameter[] = [],
) =>
  transaction.pipeline
    ? transaction.pipeline.send(sql, parameters)
    : transaction.run(sql, parameters);

/** Makes reads that do not depend on each other, in one round trip where that is possible. */
export async function readEach<Item>(
  reader: Reader,
  items: Item[],
  read: (item: Item) => Promise<unknown>,
): Promise<void> {
  if (!reader.pipeline) {
    for (const item of items) await read(item);
    return;
  }
  // The first read to be sent is told why the transaction failed, and the others only that it has.
  for (const outcome of await Promise.allSettled(items.map(read)))
    if (outcome.status === 'rejected') throw outcome.reason;
}

/**
 * What a transaction is for, where that lets it run beside an import. See `beside-imports.ts`.
 * The work of a `preview` or a `dryRun` must itself take back all that it writes.
 */
export type Purpose = 'import' | 'dryRun' | 'preview' | 'signIn';

export interface Database extends Omit<Connection, 'run'> {
  /**
   * Runs `work` serializably, and resolves once it is durable. `work` may be run several times, so
   * it must do nothing outside the database. An `exclusive` one runs alone, and only once.
   */
  transaction<Result>(
    work: (transaction: Connection) => Promise<Result>,
    options?: { exclusive?: boolean; purpose?: Purpose },
  ): Promise<Result>;
  /** Reads within the caller's share of the readers. A read is cancelled when its caller leaves. */
  readerFor(caller: Caller): Reader;
  /**
   * Lets the reads that are made before the process next waits share one snapshot, where that is
   * quicker. They still see every write that was answered before this call.
   */
  readTogether?(): void;
  /** Tells every process on this database, this one too. A message may be lost in a crash. */
  publish(message: string): void;
  subscribe(listener: (message: string) => void): () => void;
  /** Adds to a count that every process on this database shares. */
  countRate(key: string, by: number): Promise<RateCount>;
  close(): Promise<void>;
}

export type Reader = Omit<Connection, 'run'>;

/** A database that cannot be used, for a reason that its operator can mend. */
export class DatabaseFault extends Error {
  override readonly name = 'DatabaseFault';
}

/** For each open savepoint of a connection, outermost first, what puts back the state that is in memory. */
const savepointsOf = memoize((_: Connection): Map<object, () => void>[] => []);

/**
 * Has `restore` called if a savepoint that is open now is rolled back. Of those for one `subject`,
 * only the first is kept, since it restores the oldest state. They are called in the order given,
 * and what they themselves pass here is for the savepoint around the one that was rolled back.
 */
export function onRollback(transaction: Connection, subject: object, restore: () => void): void {
  const restores = savepointsOf(transaction).at(-1);
  if (restores && !restores.has(subject)) restores.set(subject, restore);
}

/** Runs `work`, and takes back what it wrote if it throws or if `keep` is false. */
export async function withSavepoint<Result>(
  transaction: Connection,
  work: () => Promise<Result>,
  keep = true,
): Promise<Result> {
  const [open, restores] = [savepointsOf(transaction), new Map<object, () => void>()];
  const undo = async () => {
    for (const restore of restores.values()) restore();
    await transaction.run('ROLLBACK TO SAVEPOINT part');
    await transaction.run('RELEASE SAVEPOINT part');
  };
  await transaction.run('SAVEPOINT part');
  let result: Result;
  try {
    open.push(restores);
    const { pipeline } = transaction;
    result = await (pipeline ? work().finally(() => pipeline.settle()) : work());
  } catch (error) {
    open.pop();
    // If the whole transaction is lost, the first error is the one that says why.
    await undo().catch(() => Promise.reject(error));
    throw error;
  }
  open.pop();
  if (keep) for (const [subject, restore] of restores) onRollback(transaction, subject, restore);
  await (keep ? send(transaction, 'RELEASE SAVEPOINT part') : undo());
  return result;
}
