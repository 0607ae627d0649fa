// Ninefold against a hand-written floor and Remult, interleaved. docs/performance.md has the method.
import { closeSync, copyFileSync, existsSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { floor, ninefold, remult } from './support/contenders.js';
import { applyLoad } from './support/load.js';
import { pathTo, percentile, scratch, startServer } from './support/processes.js';
import { STATUSES, TICKETS, textOf, USERS } from './support/tickets.js';

const OPERATIONS = ['list', 'read', 'create', 'update'];
const TURN_SECONDS = 0.5;

const { quick, json } = parseArgs({
  options: { quick: { type: 'boolean' }, json: { type: 'boolean' } },
}).values;
const [rounds, warmUp, seconds] = quick ? [1, 1.2, 2] : [3, 2, 5];
if (!quick && !existsSync(pathTo('peers/node_modules/remult'))) {
  console.error('Install the peers first, with `npm ci --prefix bench/peers`, or use --quick.');
  process.exit(2);
}
const contenders = quick ? [floor, ninefold] : [floor, ninefold, remult];

function workload({ all, list, id, update, items, requester }, people) {
  let count = 0;
  // A stride that shares no factor with the number of tickets visits each once before any twice.
  const nextTicket = () => (count++ * 7919) % TICKETS;
  const lists = STATUSES.map(list);
  const isNewestFirst = (found) =>
    found.every((item, at) => at === 0 || item.createdAt <= found[at - 1].createdAt);
  return {
    list() {
      const [user, which] = [count % USERS, Math.floor(count++ / USERS) % 4];
      const isTheirs = (item) =>
        item.status === STATUSES[which] && requester(item) === `User ${user}`;
      const verify = (body) =>
        items(body).length === 50 && items(body).every(isTheirs) && isNewestFirst(items(body));
      return {
        path: all + lists[which],
        token: people[user].token,
        holds: `"User ${user}"`,
        verify,
      };
    },
    read() {
      const index = nextTicket();
      const verify = (body) => requester(body) === `User ${index % USERS}`;
      return {
        path: `${all}/${id(index)}`,
        token: people[index % USERS].token,
        holds: `"Ticket ${index}"`,
        verify,
      };
    },
    create() {
      const body = { title: `New ${++count}`, body: textOf(count, 200), priority: 2 };
      const verify = (created) => created.status === 'open' && created.body === body.body;
      return {
        method: 'POST',
        path: all,
        body,
        token: people[count % USERS].token,
        status: 201,
        holds: `"${body.title}"`,
        verify,
      };
    },
    update: (() => {
      const turns = new Uint8Array(TICKETS);
      return () => {
        const index = nextTicket();
        // Always another status than the ticket has, so that no write is a no-op.
        const status = STATUSES[(Math.floor(index / USERS) + ++turns[index]) % 4];
        return {
          method: update,
          path: `${all}/${id(index)}`,
          body: { status },
          token: people[index % USERS].token,
          holds: `"status":"${status}"`,
        };
      };
    })(),
  };
}

async function start(contender, people) {
  const file = join(scratch, `round-${contender.name}.db`);
  copyFileSync(contender.seeded, file);
  // Or the server's first sync would pay for writing the copy.
  const copy = openSync(file, 'r+');
  fsyncSync(copy);
  closeSync(copy);
  const server = await startServer(contender.args(file));
  await setTimeout(quick ? 0 : 2000);
  const figures = { startSeconds: server.startSeconds, idleMebibytes: server.mebibytes() };
  return { file, server, figures, requests: workload(contender, people) };
}

/** The servers take turns, so that a machine whose speed drifts treats them alike. */
async function measure(name, started) {
  const load = ({ server, requests }, duration) =>
    applyLoad({ port: server.port, seconds: duration, next: requests[name] });
  for (const each of started) await load(each, warmUp);
  const tallies = started.map(({ server }) => ({ answers: 0, taken: 0, cpu: server.cpuSeconds() }));
  for (let turn = 0; turn < seconds / TURN_SECONDS; turn++) {
    for (const [index, tally] of tallies.entries()) {
      const { perSecond, latencies } = await load(started[index], TURN_SECONDS);
      tally.answers += latencies.length;
      tally.taken += latencies.length / perSecond;
    }
  }
  for (const [index, { answers, taken, cpu }] of tallies.entries()) {
    const { figures, server } = started[index];
    figures[name] = answers / taken;
    figures[`${name}CpuMicroseconds`] = ((server.cpuSeconds() - cpu) * 1e6) / answers;
  }
}

const runs = new Map();
for (const contender of contenders)
  runs.set(contender, { people: await contender.seed(contender.seeded), rounds: [] });
for (let round = 0; round < rounds; round++) {
  const started = [];
  for (const [contender, run] of runs) {
    started.push(await start(contender, run.people));
    run.rounds.push(started.at(-1).figures);
  }
  for (const name of OPERATIONS) await measure(name, started);
  for (const { server, file } of started) {
    await server.stop();
    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
  }
}

const median = (values) => Number(percentile(values, 0.5).toFixed(2));
const mapValues = (names, value) => Object.fromEntries(names.map((name) => [name, value(name)]));
const shareOf = (contender) =>
  mapValues(OPERATIONS, (name) =>
    median(
      runs
        .get(contender)
        .rounds.map((figures, round) => figures[name] / runs.get(floor).rounds[round][name]),
    ),
  );
if (json) console.log(JSON.stringify({ shareOfFloor: shareOf(ninefold) }));
else {
  const medians = ({ rounds: all }) =>
    mapValues(Object.keys(all[0]), (name) => median(all.map((figures) => figures[name])));
  console.log('Medians; requests a second unless named otherwise');
  console.log(Object.fromEntries([...runs].map(([{ name }, run]) => [name, medians(run)])));
  console.log("Share of the floor's throughput, the median of the rounds");
  console.table(
    Object.fromEntries(
      contenders.slice(1).map((contender) => [contender.name, shareOf(contender)]),
    ),
  );
}
