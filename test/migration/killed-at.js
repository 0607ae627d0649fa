import { readFileSync } from 'node:fs';
import { migrate } from '../../src/engine/migration/migrate.ts';
import { appOf } from '../../src/engine/open.ts';
import { loadSources } from '../../src/spec/load.ts';
import { openDatabase } from '../../src/store/open.ts';

// Migrates a database, and dies by SIGKILL after so many writes, or else right after the commit.

const [location, file, writes, now] = process.argv.slice(2);
const { model } = loadSources([{ path: 'app.yaml', text: readFileSync(file, 'utf8') }]);
const database = await openDatabase(location);
const die = () => process.kill(process.pid, 'SIGKILL');
let left = Number(writes);

async function doomed(transaction) {
  // So that SQLite puts uncommitted pages on disk, as it does in a large migration.
  if (database.dialect.name === 'sqlite') await transaction.run('PRAGMA cache_size = 1');
  const run = (...statement) => transaction.run(...statement).finally(() => --left === 0 && die());
  // Without the pipeline, every write is counted.
  return Object.assign(Object.create(transaction), { run, pipeline: undefined });
}

const transaction = (work, options) =>
  database.transaction(async (inner) => work(await doomed(inner)), options);
await migrate(appOf(model, { ...database, transaction }, { clock: () => Number(now) }));
console.log(Number(writes) - left);
die();
