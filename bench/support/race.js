import { closeSync, copyFileSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { applyLoad } from './load.js';
import { machineSeconds, percentile, scratch, startServer } from './processes.js';

// Servers that do the same work, side by side. A contender has a `name`, `seed(location)`,
// `args(location)` and `requests(contender, seeded)`, which gives a maker of requests for each operation.

const TURN_SECONDS = 0.5;

function removeFile(file) {
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
}

/** Each round starts from a copy of the seeded file. */
async function onSqlite(contender) {
  const [original, file] = ['seeded', 'round'].map((it) =>
    join(scratch, `${it}-${contender.name}.db`),
  );
  const seeded = await contender.seed(original);
  return {
    round() {
      removeFile(file);
      copyFileSync(original, file);
      // Or the server's first sync would pay for writing the copy.
      const copy = openSync(file, 'r+');
      fsyncSync(copy);
      closeSync(copy);
      return { location: file, requests: contender.requests(contender, seeded) };
    },
    remove: () => [original, file].forEach(removeFile),
  };
}

/** Each round goes on from the one before. */
async function onPostgres(contender, url) {
  const schema = `nf_bench_${contender.name}_${process.pid}`;
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`CREATE SCHEMA ${schema}`);
  const location = new URL(url);
  location.searchParams.set('options', `-c search_path=${schema}`);
  const requests = contender.requests(contender, await contender.seed(location.href));
  const { rows } = await client.query('SELECT tablename FROM pg_tables WHERE schemaname = $1', [
    schema,
  ]);
  for (const { tablename } of rows) await client.query(`VACUUM ANALYZE ${schema}."${tablename}"`);
  return {
    round: () => ({ location: location.href, requests }),
    remove: () => client.query(`DROP SCHEMA ${schema} CASCADE`).finally(() => client.end()),
  };
}

/** The servers take turns, so that a machine whose speed drifts treats them alike. */
async function measure(name, started, { warmUp, seconds, timesSqlite }) {
  const load = ({ server, requests }, duration) =>
    applyLoad({ port: server.port, seconds: duration, next: requests[name] });
  for (const each of started) await load(each, warmUp);
  const inSqlite = ({ server }) => (timesSqlite ? server.sqliteSeconds() : 0);
  const tallies = [];
  for (const each of started) {
    const [cpu, sqlite] = [each.server.cpuSeconds(), await inSqlite(each)];
    tallies.push({ answers: 0, taken: 0, machine: 0, cpu, sqlite });
  }
  for (let turn = 0; turn < seconds / TURN_SECONDS; turn++) {
    for (const [index, tally] of tallies.entries()) {
      const machine = machineSeconds();
      const { perSecond, latencies } = await load(started[index], TURN_SECONDS);
      tally.answers += latencies.length;
      tally.taken += latencies.length / perSecond;
      tally.machine += machineSeconds() - machine;
    }
  }
  for (const [index, { answers, taken, machine, cpu, sqlite }] of tallies.entries()) {
    const { figures, server } = started[index];
    const forEach = (time) => (time * 1e6) / answers;
    figures[name] = answers / taken;
    figures[`${name}CpuMicroseconds`] = forEach(server.cpuSeconds() - cpu);
    figures[`${name}MachineMicroseconds`] = forEach(machine);
    if (timesSqlite)
      figures[`${name}SqliteMicroseconds`] = forEach((await inSqlite(started[index])) - sqlite);
  }
}

const median = (values) => Number(percentile(values, 0.5).toFixed(2));
const mapValues = (names, value) => Object.fromEntries(names.map((name) => [name, value(name)]));

/** Gives each contender's medians, and its share of the throughput of the first, which is the floor. */
export async function race(contenders, operations, { rounds, postgres, rest, ...timing }) {
  const entries = [];
  try {
    for (const contender of contenders) {
      const database = await (postgres ? onPostgres(contender, postgres) : onSqlite(contender));
      entries.push({ contender, database, results: [] });
    }
    for (let round = 0; round < rounds; round++) {
      const started = [];
      for (const { contender, database, results } of entries) {
        const { location, requests } = database.round();
        const server = await startServer(contender.args(location), timing);
        await setTimeout(rest * 1000);
        const figures = { startSeconds: server.startSeconds, idleMebibytes: server.mebibytes() };
        results.push(figures);
        started.push({ server, requests, figures });
      }
      for (const name of operations) await measure(name, started, timing);
      for (const { server } of started) await server.stop();
    }
  } finally {
    for (const { database } of entries) await database.remove();
  }
  const [floor, ...others] = entries;
  const byName = (some, value) =>
    Object.fromEntries(some.map((it) => [it.contender.name, value(it)]));
  return {
    medians: byName(entries, ({ results }) =>
      mapValues(Object.keys(results[0]), (name) => median(results.map((figures) => figures[name]))),
    ),
    shares: byName(others, ({ results }) =>
      mapValues(operations, (name) =>
        median(results.map((figures, round) => figures[name] / floor.results[round][name])),
      ),
    ),
  };
}
