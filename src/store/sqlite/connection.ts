import { performance } from 'node:perf_hooks';
import type Driver from 'better-sqlite3';
import { refusal } from '../../core/errors.ts';
import { BoundedCache } from '../../core/memo.ts';
import type { Connection, Parameter } from '../database.ts';
import { sqlite } from './dialect.ts';
import { loadDriver } from './driver.ts';
import { registerFunctions } from './functions.ts';

export class OutOfTime extends Error {}

export function errorCode(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

function explain(error: unknown): unknown {
  const code = errorCode(error);
  if (code === 'SQLITE_FULL')
    return refusal('UNAVAILABLE', 'The disk is full, so nothing was saved.');
  if (/^SQLITE_(IOERR|READONLY|CANTOPEN)/.test(code)) {
    return refusal(
      'UNAVAILABLE',
      'The database file cannot be written or read, so nothing was saved.',
    );
  }
  if (code.startsWith('SQLITE_BUSY')) {
    return Object.assign(refusal('UNAVAILABLE', 'The database is busy. Try again shortly.'), {
      busy: true,
    });
  }
  if (
    code === 'SQLITE_ERROR' &&
    /too large|too many|Recursion limit|stack overflow/.test(String(error))
  ) {
    return refusal('BAD_REQUEST', 'This request is too complex for the database.');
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
  >(1000);

  private deadline = Infinity;

  constructor(readonly handle: Driver.Database) {
    registerFunctions(handle);
    handle.function('nf_pace', () => {
      if (performance.now() > this.deadline) throw new OutOfTime();
      return 1;
    });
  }

  cellsWithin(milliseconds: number, sql: string, parameters: readonly Parameter[]): unknown[][] {
    try {
      return this.execute(sql, parameters, (statement, bound) => {
        this.deadline = performance.now() + milliseconds;
        return statement.raw(true).all(bound) as unknown[][];
      });
    } finally {
      this.deadline = Infinity;
    }
  }

  async cells(sql: string, parameters: readonly Parameter[] = []): Promise<unknown[][]> {
    return this.cellsWithin(Infinity, sql, parameters);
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
    if (!this.handle.open) throw refusal('UNAVAILABLE', 'The application is shutting down.');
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
