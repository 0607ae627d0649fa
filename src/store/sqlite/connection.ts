import { performance } from 'node:perf_hooks';
import type Driver from 'better-sqlite3';
import { metered } from '../../core/budget.ts';
import { refusal } from '../../core/errors.ts';
import { BoundedCache } from '../../core/memo.ts';
import { type Connection, LONGEST_QUERY_MS, type Parameter, tookTooLong } from '../database.ts';
import { type FirstRows, RowCollector } from '../row-collector.ts';
import { DEADLINE_FUNCTION } from './deadline-check.ts';
import { sqlite } from './dialect.ts';
import { loadDriver } from './driver.ts';
import { registerFunctions } from './functions.ts';

const PREPARED_CHARACTERS = 2_000_000;
const STATEMENT_OVERHEAD = 1000;
const STEPS_BETWEEN_CHECKS = 200;

export interface ReadRequest {
  sql: string;
  parameters: readonly Parameter[];
  mostCharacters?: number;
}

/** Is called often while a query runs, with the steps that it is about to take at once. Throws to stop it. */
type Watch = (steps: number) => void;

function timeLimit(): Watch {
  const deadline = performance.now() + LONGEST_QUERY_MS;
  return () => {
    if (performance.now() > deadline) throw tookTooLong();
  };
}

export function errorCode(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

function explain(error: unknown): unknown {
  const code = errorCode(error);
  if (code === 'SQLITE_FULL') return refusal('UNAVAILABLE', (m) => m.requests.diskFull);
  if (/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(code)) {
    return refusal('UNAVAILABLE', (m) => m.requests.databaseFile);
  }
  if (code === 'SQLITE_TOOBIG') return refusal('TOO_LARGE', (m) => m.limits.valueTooLarge);
  if (code.startsWith('SQLITE_BUSY')) {
    return Object.assign(
      refusal('UNAVAILABLE', (m) => m.requests.databaseBusy),
      {
        busy: true,
      },
    );
  }
  if (
    code === 'SQLITE_ERROR' &&
    /too large|too many|Recursion limit|stack overflow/.test(String(error))
  ) {
    return refusal('BAD_REQUEST', (m) => m.limits.tooComplex);
  }
  return error;
}

/** The driver binds every JavaScript number as a float, and no booleans. */
function bindable(parameter: Parameter | undefined): unknown {
  return typeof parameter === 'number' || typeof parameter === 'boolean'
    ? BigInt(parameter)
    : parameter;
}

export class SqliteConnection implements Connection {
  readonly dialect = sqlite;
  private readonly prepared = new BoundedCache<
    string,
    { statement: Driver.Statement; order: number[] }
  >(PREPARED_CHARACTERS, (sql) => STATEMENT_OVERHEAD + sql.length);

  private watch: Watch | undefined;
  /** Only a migration, an import or a backup may run a query for longer than `LONGEST_QUERY_MS`. */
  isPatient = true;

  constructor(readonly handle: Driver.Database) {
    registerFunctions(handle);
    handle.function(DEADLINE_FUNCTION, () => {
      this.watch?.(0);
      return 1;
    });
  }

  /** Runs a query that `watch` may stop, both between rows and inside a function that loops. */
  watched(request: ReadRequest, watch: Watch): FirstRows {
    let unreported = 0;
    const meter = {
      spend(steps: number) {
        unreported += steps;
        if (unreported < STEPS_BETWEEN_CHECKS) return;
        unreported = 0;
        watch(steps);
      },
    };
    return metered(meter, () => this.read(request, watch));
  }

  async firstRows(
    sql: string,
    parameters: readonly Parameter[],
    mostCharacters: number,
  ): Promise<FirstRows> {
    return this.inTime({ sql, parameters, mostCharacters });
  }

  async cells(sql: string, parameters: readonly Parameter[] = []): Promise<unknown[][]> {
    return this.inTime({ sql, parameters }).rows;
  }

  private inTime(request: ReadRequest): FirstRows {
    return this.isPatient ? this.read(request) : this.watched(request, timeLimit());
  }

  private read({ sql, parameters, mostCharacters }: ReadRequest, watch?: Watch): FirstRows {
    this.watch = watch;
    try {
      return this.execute(sql, parameters, (statement, bound) => {
        statement.raw(true);
        if (mostCharacters === undefined)
          return { rows: statement.all(bound) as unknown[][], isCut: false };
        const collector = new RowCollector(mostCharacters);
        for (const cells of statement.iterate(bound)) if (!collector.add(cells as unknown[])) break;
        return collector;
      });
    } finally {
      this.watch = undefined;
    }
  }

  async rows<Shape>(sql: string, parameters: readonly Parameter[] = []): Promise<Shape[]> {
    return this.execute(
      sql,
      parameters,
      (statement, bound) => statement.raw(false).all(bound) as Shape[],
    );
  }

  async run(sql: string, parameters: readonly Parameter[] = []): Promise<number> {
    return this.execute(sql, parameters, (statement, bound) => statement.run(bound).changes);
  }

  private execute<Result>(
    sql: string,
    parameters: readonly Parameter[],
    use: (statement: Driver.Statement, bound: unknown[]) => Result,
  ): Result {
    if (!this.handle.open) throw refusal('UNAVAILABLE', (m) => m.requests.shuttingDown);
    try {
      const { statement, order } = this.prepared.get(sql, () => ({
        statement: this.handle.prepare(sql.replace(/\$\d+/g, '?')),
        order: [...sql.matchAll(/\$(\d+)/g)].map(([, place]) => Number(place) - 1),
      }));
      return use(
        statement,
        order.map((index) => bindable(parameters[index])),
      );
    } catch (error) {
      throw explain(error);
    }
  }
}

export function connect(file: string, pragmas: string[]): SqliteConnection {
  const Driver = loadDriver();
  const handle = new Driver(file);
  try {
    for (const pragma of pragmas) handle.pragma(pragma);
  } catch (error) {
    handle.close();
    throw error;
  }
  return new SqliteConnection(handle);
}
