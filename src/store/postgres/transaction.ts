import pg from 'pg';
import { memoize } from '../../core/memo.ts';
import type { Connection } from '../database.ts';
import { explain } from './connection.ts';
import { PipelinedConnection } from './pipeline.ts';
import { WriteGate } from './write-gate.ts';

const CONFLICTS = ['40001', '40P01', '23505', '23503'];
const OPTIMISTIC_ATTEMPTS = 2;
const ATTEMPTS = 5;

/**
 * Reading a whole table conflicts with every write to it, which the planner does not weigh. It would
 * also keep such a plan for a table that is small when an import begins.
 */
export const BY_INDEX = 'SET LOCAL enable_seqscan = off';

const gateOf = memoize((pool: pg.Pool) => new WriteGate(pool.options.max));
const ignore = () => undefined;

/**
 * Every transaction locks `nf_lock` before it takes its snapshot, normally in a mode that all can
 * share. One that keeps losing conflicts takes it alone, and so cannot starve.
 */
export function transact<Result>(
  pool: pg.Pool,
  work: (transaction: Connection) => Promise<Result>,
  exclusive: boolean,
): Promise<Result> {
  const attempts = () => untilCommitted(pool, work, exclusive);
  return exclusive ? attempts() : gateOf(pool).pass(attempts);
}

async function untilCommitted<Result>(
  pool: pg.Pool,
  work: (transaction: Connection) => Promise<Result>,
  exclusive: boolean,
): Promise<Result> {
  const client = await pool.connect().catch((error) => Promise.reject(explain(error)));
  const connection = new PipelinedConnection(client);
  let isBroken = false;
  client.on('error', ignore);
  try {
    for (let attempt = 1; ; attempt++) {
      const mode = exclusive || attempt > OPTIMISTIC_ATTEMPTS ? 'EXCLUSIVE' : 'ROW SHARE';
      const setting = exclusive ? 'SET LOCAL statement_timeout = 0' : BY_INDEX;
      try {
        connection.begin(
          `BEGIN ISOLATION LEVEL SERIALIZABLE; ${setting}; LOCK TABLE nf_lock IN ${mode} MODE`,
        );
        // Other work has the lock only once its first statement is answered, and must not read the clock before.
        if (exclusive) await connection.settle();
        const result = await work(connection).catch(async (error) => {
          await connection.settle();
          throw error;
        });
        await connection.commit();
        gateOf(pool).noteCommit();
        return result;
      } catch (error) {
        isBroken = await client.query('ROLLBACK').then(
          () => false,
          () => true,
        );
        const isConflict =
          error instanceof pg.DatabaseError && CONFLICTS.includes(error.code ?? '');
        if (!isConflict || exclusive || attempt === ATTEMPTS) throw error;
        gateOf(pool).noteConflict();
      }
    }
  } finally {
    client.off('error', ignore).release(isBroken);
  }
}
