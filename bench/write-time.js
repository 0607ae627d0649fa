// Where the time of a write goes, in Ninefold and in the floor. docs/performance.md has the method.
// Usage: node bench/write-time.js [--postgres URL]
import { parseArgs } from 'node:util';
import * as purchasing from './purchasing/contenders.js';
import { race } from './support/race.js';
import * as tickets from './tickets/contenders.js';

const { postgres } = parseArgs({ options: { postgres: { type: 'string' } } }).values;
const TIMING = { rounds: 1, warmUp: 2, seconds: 4, rest: 0 };
const ORDER_WRITES = ['create', 'submit', 'approve'];

async function show(title, workload, operations, target, options) {
  const { medians } = await race([workload.floor, workload.ninefold], operations, {
    ...TIMING,
    ...options,
  });
  const rows = {};
  for (const operation of operations) {
    for (const [name, figures] of Object.entries(medians)) {
      const part = (clock) => Math.round(figures[`${operation}${clock}Microseconds`]);
      rows[`${operation}, ${name}`] = {
        'in all': Math.round(1e6 / figures[operation]),
        ...(options.timesSqlite
          ? { 'in SQLite': part('Sqlite') }
          : { "the server's processor time": part('Cpu'), "the machine's": part('Machine') }),
        'the target allows': Math.round(1e6 / medians.floor[operation] / target),
      };
    }
  }
  console.log(`${title}. Microseconds for each write`);
  console.table(rows);
}

await show('Tickets', tickets, ['create', 'update'], 1, { timesSqlite: true });
await show('Purchasing on SQLite', purchasing, ORDER_WRITES, 0.6, { timesSqlite: true });
if (postgres) await show('Purchasing on PostgreSQL', purchasing, ORDER_WRITES, 0.6, { postgres });
