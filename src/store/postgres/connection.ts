import pg from 'pg';
import { refusal } from '../../core/errors.ts';
import { limitRefusal } from '../../core/expression/limit-codes.ts';
import { BoundedCache } from '../../core/memo.ts';
import { type Connection, type Parameter, tookTooLong } from '../database.ts';
import { type FirstRows, RowCollector } from '../row-collector.ts';
import { postgres } from './dialect.ts';
import { LIMIT_STATE } from './functions.ts';

/** The server keeps a named statement for as long as the connection lasts. */
const [MOST_NAMED, LONGEST_NAMED] = [500, 50_000];
const [KEPT_CHARACTERS, STATEMENT_OVERHEAD] = [8_000_000, 1000];

const statements = new BoundedCache<string, { text: string; order: number[]; name?: string }>(
  KEPT_CHARACTERS,
  (sql) => STATEMENT_OVERHEAD + sql.length,
);
let named = 0;

const TEXT_OR_SYSTEM_COLUMN = /'[^']*'|"(tableoid|xmin|cmin|xmax|cmax|ctid)"/g;

/**
 * Every table has six system columns, whose names no other column may take. A field with such a
 * name is stored with an underscore after it. Fields are always quoted in our SQL, and no author's
 * name holds an underscore.
 */
const avoidSystemColumns = (sql: string) =>
  sql.replace(TEXT_OR_SYSTEM_COLUMN, (match, name) => (name ? `"${name}_"` : match));

/** PostgreSQL cannot type a parameter that is not used, so those are left out. */
function prepare(sql: string) {
  return statements.get(sql, () => {
    const places = new Map<number, number>();
    const text = avoidSystemColumns(sql).replace(/\$(\d+)/g, (_, place) => {
      const index = Number(place) - 1;
      if (!places.has(index)) places.set(index, places.size + 1);
      return `$${places.get(index)}`;
    });
    const isNamed = places.size > 0 && named < MOST_NAMED && sql.length <= LONGEST_NAMED;
    return { text, order: [...places.keys()], name: isNamed ? `nf${++named}` : undefined };
  });
}

export function configOf(sql: string, parameters: readonly Parameter[], rowMode?: 'array') {
  const { text, order, name } = prepare(sql);
  return { text, name, values: order.map((index) => parameters[index]), rowMode } as pg.QueryConfig;
}

/** A lost connection, a refused login, a missing database, a shutdown, no free connection, a standby. */
const OUT_OF_REACH = /^(08|28|3D|57P|53300|25006|25P03)/;

/** The routine is the one that refuses a login for want of the right to connect. */
const isOutOfReach = ({ code = '', routine }: pg.DatabaseError) =>
  OUT_OF_REACH.test(code) || routine === 'CheckMyDatabase';

export function explain(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError) || isOutOfReach(error)) {
    return Object.assign(
      refusal('UNAVAILABLE', (m) => m.requests.databaseUnreachable),
      { cause: error },
    );
  }
  if (error.code === LIMIT_STATE) return limitRefusal(error.message);
  if (error.code === '53100') return refusal('UNAVAILABLE', (m) => m.requests.diskFull);
  if (error.code === '57014') return tookTooLong();
  if (/^(54|2201B|22003)/.test(error.code ?? '')) {
    return refusal('BAD_REQUEST', (m) => m.limits.tooComplex);
  }
  return error;
}

export class PostgresConnection implements Connection {
  readonly dialect = postgres;

  /** With `cancel`, a query whose remaining rows are not wanted is stopped. Without, they are read and dropped. */
  constructor(
    private readonly client: pg.Pool | pg.PoolClient,
    private readonly cancel?: () => void,
  ) {}

  firstRows(
    sql: string,
    parameters: readonly Parameter[],
    mostCharacters: number,
  ): Promise<FirstRows> {
    const collector = new RowCollector(mostCharacters);
    return new Promise((resolve, reject) => {
      const query = new pg.Query(configOf(sql, parameters, 'array'));
      query.on('row', (cells) => {
        if (collector.isCut || collector.add(cells as unknown[]) || !this.cancel) return;
        this.cancel();
        resolve(collector);
      });
      query.on('end', () => resolve(collector)).on('error', (error) => reject(explain(error)));
      this.client.query(query);
    });
  }

  async cells(sql: string, parameters?: readonly Parameter[]): Promise<unknown[][]> {
    return (await this.query(sql, parameters, 'array')).rows;
  }

  async rows<Shape>(sql: string, parameters?: readonly Parameter[]): Promise<Shape[]> {
    return (await this.query(sql, parameters)).rows;
  }

  async run(sql: string, parameters?: readonly Parameter[]): Promise<number> {
    return (await this.query(sql, parameters)).rowCount ?? 0;
  }

  protected async query(sql: string, parameters: readonly Parameter[] = [], rowMode?: 'array') {
    try {
      return await this.client.query(configOf(sql, parameters, rowMode));
    } catch (error) {
      throw explain(error);
    }
  }
}
