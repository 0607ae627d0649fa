// Whether a member's first pages slow down as other organisations are added.
// Usage: node bench/organisations.js [postgres://URL where it may create schemas]
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { clientFor } from '../dist/engine/client.js';
import { contextOf } from '../dist/engine/context.js';
import { personById } from '../dist/engine/people.js';
import { openStored } from '../dist/server/application.js';
import { issueToken } from '../dist/server/identity/accounts.js';
import { loadSpecification } from '../dist/spec/load.js';
import { applyLoad } from './support/load.js';
import { pathTo, percentile, scratch, serveArguments, startServer } from './support/processes.js';

const SIZES = [10, 1000];
const [APPLICATIONS, ROUNDS] = [60, 5];
const [postgres] = process.argv.slice(2);

// The example ends with its constants, so one more line lifts the limit on requests.
const SPECIFICATION = join(scratch, 'hiring', 'app.yaml');
cpSync(pathTo('../examples/hiring'), join(scratch, 'hiring'), { recursive: true });
appendFileSync(SPECIFICATION, '  REQUESTS_PER_MINUTE: 0\n');

async function onPostgres(sql) {
  const client = new pg.Client(postgres);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

async function addCompany(app, index) {
  const system = clientFor(app, () => 'system');
  const [name, email] = [`Owner ${index}`, `owner${index}@example.com`];
  const { id } = await system.create('User', { name, email, roles: ['account'] });
  const owner = clientFor(app, () => personById(contextOf(app, 'system'), id));
  const { id: company } = await owner.create('Company', { name: `Company ${index}` });
  const { id: job } = await owner.create('Job', { company, title: 'Cook' });
  await owner.do('Job', job, 'publish');
  for (let count = 0; count < APPLICATIONS; count++)
    await owner.create('Application', { job, name: 'Kim', email: `kim${count}@example.com` });
  return { company, token: await issueToken(app, id) };
}

/** Every company is the same size, and is filled through the engine. The one in the middle is measured. */
async function start(size) {
  let location = join(scratch, `${size}.db`);
  if (postgres) {
    await onPostgres(`CREATE SCHEMA nf_bench_${size}`);
    const url = new URL(postgres);
    url.searchParams.set('options', `-csearch_path=nf_bench_${size}`);
    location = url.href;
  }
  const app = await openStored(loadSpecification(SPECIFICATION).model, location, {});
  const companies = [];
  for (let index = 0; index < size; index++) {
    companies.push(await addCompany(app, index));
    // What autovacuum does by itself within a minute.
    if (postgres && [9, 99, 999].includes(index)) await onPostgres('ANALYZE');
  }
  // Nothing is to be sent while the pages are timed.
  await app.database.transaction((transaction) => transaction.run('DELETE FROM nf_outbox'));
  await app.database.close();
  return {
    ...companies[size / 2],
    server: await startServer(serveArguments(SPECIFICATION, location)),
  };
}

const PAGES = {
  applications: ['/api/records/Application?sort=-createdAt', 50],
  stages: ['/api/records/Stage?sort=position', 4],
  people: ['/api/records/User?sort=name', 1],
  search: ['/api/records/Application?q=kim', 50],
};

async function time({ server, company, token }, [path, found], isNarrowed) {
  const next = () => ({
    path: isNarrowed ? `${path}&within=${company}` : path,
    token,
    holds: '"items":[{',
    verify: ({ items }) => items.length === found,
  });
  return (await applyLoad({ port: server.port, seconds: 0.4, connections: 1, next })).latencies;
}

const rounded = (value) => Number(value.toFixed(2));
try {
  const sites = [await start(SIZES[0]), await start(SIZES[1])];
  const table = {};
  for (const [name, page] of Object.entries(PAGES)) {
    for (const isNarrowed of [false, true]) {
      const latencies = [[], []];
      for (let round = 0; round <= ROUNDS; round++) {
        for (const [index, site] of sites.entries()) {
          const taken = await time(site, page, isNarrowed);
          if (round > 0) latencies[index].push(...taken);
        }
      }
      const [few, many] = latencies.map((taken) => percentile(taken, 0.5));
      table[isNarrowed ? `${name}, narrowed` : name] = {
        'median with 10 (ms)': rounded(few),
        'with 1,000': rounded(many),
        growth: rounded(many / few),
      };
    }
  }
  console.table(table);
  await Promise.all(sites.map(({ server }) => server.stop()));
} finally {
  for (const size of postgres ? SIZES : [])
    await onPostgres(`DROP SCHEMA IF EXISTS nf_bench_${size} CASCADE`);
}
