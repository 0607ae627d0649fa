import pg from 'pg';
import { refusal } from '../../core/errors.ts';
import { BoundedCache } from '../../core/memo.ts';
import { type Connection, type Parameter, tookTooLong } from '../database.ts';
import { postgres } from './dialect.ts';
import { REFUSAL_STATE } from './functions.ts';

/** The server keeps a named statement for as long as the connection lasts. */
const MOST_NAMED = 500;

const statements = new BoundedCache<string, { text: string; order: number[]; name?: string }>(2000);
let named = 0;

/** PostgreSQL cannot type a parameter that is not used, so those are left out. */
function prepare(sql: string) {
  return statements.get(sql, () => {
    const order: number[] = [];
    const text = sql.replace(/\$(\d+)/g, (_, place) => {
      const known = order.indexOf(Number(place) - 1);
      return `$${known < 0 ? order.push(Number(place) - 1) : known + 1}`;
    });
    return {
      text,
      order,
      name: order.length > 0 && named < MOST_NAMED ? `nf${++named}` : undefined,
    };
  });
}

export function explain(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError) || /^(08|57P|53300|25006)/.test(error.code ?? '')) {
    return Object.assign(
      refusal('UNAVAILABLE', 'The database cannot be reached. Try again shortly.'),
      { cause: error },
    );
  }
  if (error.code === REFUSAL_STATE) return refusal('INVALID', error.message);
  if (error.code === '53100')
    return refusal('UNAVAILABLE', 'The disk is full, so nothing was saved.');
  if (error.code === '57014') return tookTooLong();
  if (/^(54|2201B|22003)/.test(error.code ?? '')) {
    return refusal('BAD_REQUEST', 'This request is too complex for the database.');
  }
  return error;
}

export class PostgresConnection implements Connection {
  readonly dialect = postgres;

  constructor(private readonly client: pg.Pool | pg.PoolClient) {}

  async cells(sql: string, parameters?: readonly Parameter[]): Promise<unknown[][]> {
    return (await this.query(sql, parameters, 'array')).rows;
  }

  async rows<Shape>(sql: string, parameters?: readonly Parameter[]): Promise<Shape[]> {
    return (await this.query(sql, parameters)).rows;
  }

  async run(sql: string, parameters?: readonly Parameter[]): Promise<number> {
    return (await this.query(sql, parameters)).rowCount ?? 0;
  }

  private async query(sql: string, parameters: readonly Parameter[] = [], rowMode?: 'array') {
    const { text, order, name } = prepare(sql);
    const config = { text, name, values: order.map((index) => parameters[index]), rowMode };
    try {
      return await this.client.query(config as pg.QueryConfig);
    } catch (error) {
      throw explain(error);
    }
  }
}
