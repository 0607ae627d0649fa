import { randomBytes } from 'node:crypto';
import type pg from 'pg';
import { BesideImports } from '../beside-imports.ts';
import { BACKGROUND, type Database, LONGEST_QUERY_MS, type Reader } from '../database.ts';
import { Channel } from './channel.ts';
import { PostgresConnection } from './connection.ts';
import { postgres } from './dialect.ts';
import { BESIDE_CONNECTIONS, importSupportOf } from './imports.ts';
import { Link } from './link.ts';
import { RATE_COUNTS_TABLE, sharedRateCounter } from './rate-counter.ts';
import { PostgresReaders, READ_CONNECTIONS } from './reader.ts';
import { unusable, withRemedy } from './remedies.ts';
import { transact } from './transaction.ts';

const WRITE_CONNECTIONS = 6;

/** Gives the schema that the application lives in. */
async function prepareSchema(pool: pg.Pool, scratchSchema: string | undefined): Promise<string> {
  if (scratchSchema) await pool.query(`CREATE SCHEMA ${scratchSchema}`);
  const { rows } = await pool.query(
    "SELECT current_schema() AS schema, to_regclass('nf_tallies') IS NOT NULL AS prepared",
  );
  const { schema, prepared } = rows[0];
  if (!prepared)
    await pool.query(
      `SELECT pg_advisory_xact_lock(hashtext('ninefold')); CREATE TABLE IF NOT EXISTS nf_lock (); ${RATE_COUNTS_TABLE}`,
    );
  return schema;
}

export async function openPostgres(url: string, { scratch = false } = {}): Promise<Database> {
  const scratchSchema = scratch ? `nf_scratch_${randomBytes(8).toString('hex')}` : undefined;
  // Compiling a query costs more than our short ones take. Waiting on a lock counts as running.
  const settings = [
    'SET jit = off',
    // One person's dashboard must not take every core from the others' requests.
    'SET max_parallel_workers_per_gather = 0',
    `SET statement_timeout = ${LONGEST_QUERY_MS}`,
    'SET standard_conforming_strings = on',
  ];
  if (scratchSchema)
    settings.push(`SET search_path = ${scratchSchema}`, 'SET synchronous_commit = off');
  const link = await Link.open(url);
  // Writes that wait for an import or a migration must not take the connections that reads need.
  const [pool, writers] = [
    link.pool(READ_CONNECTIONS, settings),
    link.pool(WRITE_CONNECTIONS, settings, { pipeline: true }),
  ];
  const schema = await prepareSchema(pool, scratchSchema).catch(async (error) => {
    await pool.end();
    await link.close();
    throw unusable(withRemedy(error));
  });
  const reader = new PostgresConnection(pool);
  const readers = new PostgresReaders(pool);
  const channel = new Channel(pool, link, schema);
  const ordinary: Reader & Pick<Database, 'transaction'> = {
    dialect: postgres,
    cells: (sql, parameters) => reader.cells(sql, parameters),
    rows: (sql, parameters) => reader.rows(sql, parameters),
    firstRows: readers.for(BACKGROUND).firstRows,
    transaction: (work, options) => transact(writers, work, options?.exclusive ?? false),
  };
  const spare = link.pool(BESIDE_CONNECTIONS, settings);
  const beside = new BesideImports(ordinary.transaction, importSupportOf(ordinary, spare));
  return {
    ...ordinary,
    readerFor: (caller) => readers.for(caller),
    transaction: (work, options) => beside.transaction(work, options),
    publish: (message) => channel.publish(message),
    subscribe: (listener) => channel.subscribe(listener),
    countRate: sharedRateCounter(reader),
    async close() {
      try {
        beside.close();
        await Promise.all([channel.flush(), writers.end(), spare.end()]);
        if (scratchSchema) await pool.query(`DROP SCHEMA ${scratchSchema} CASCADE`);
      } finally {
        await pool.end();
        await link.close();
      }
    },
  };
}
