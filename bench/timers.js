// With 100,000 timers pending: what an idle server costs, and how late a due timer fires.
// Usage: node bench/timers.js [postgres://URL of an empty database]. Needs Linux, for /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { load, open } from '../dist/index.js';

const [PENDING, DUE, IDLE_SECONDS, TICKS_PER_SECOND] = [100_000, 20, 30, 100];

const folder = mkdtempSync(join(tmpdir(), 'ninefold-bench-'));
const database = process.argv[2] ?? join(folder, 'data.db');
writeFileSync(
  join(folder, 'app.yaml'),
  `entities: { Alarm: { fields: { due: datetime } } }
lifecycles:
  Alarm:
    initial: set
    states: { set: {}, rung: { final: true } }
    transitions: { ring: { from: set, to: rung, at: record.due } }
`,
);
const application = await open(load(folder), { database });
const alarmIn = (milliseconds) =>
  application.system.create('Alarm', { due: new Date(Date.now() + milliseconds).toISOString() });
for (let made = 0; made < PENDING; made += 50) {
  await Promise.all(
    Array.from({ length: 50 }, (_, index) => alarmIn(86_400_000 + (made + index) * 1000)),
  );
}

const bin = new URL('../bin/ninefold.js', import.meta.url).pathname;
const server = spawn(
  process.execPath,
  [bin, 'serve', folder, '--database', database, '--port', '0'],
  { stdio: ['ignore', 'pipe', 'inherit'] },
);
await once(server.stdout, 'data');
function ticksUsed() {
  const [user, system] = readFileSync(`/proc/${server.pid}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(11, 13);
  return Number(user) + Number(system);
}
await setTimeout(5000);
const before = ticksUsed();
await setTimeout(IDLE_SECONDS * 1000);
const idlePercentOfCore = ((ticksUsed() - before) / TICKS_PER_SECOND / IDLE_SECONDS) * 100;

// Set by this process, so the server has to find them by itself.
const lateness = [];
for (let count = 0; count < DUE; count++) {
  let alarm = await alarmIn(count * 53);
  for (const giveUp = Date.now() + 30_000; alarm.state !== 'rung'; await setTimeout(10)) {
    if (Date.now() > giveUp) throw new Error('A due timer did not fire.');
    alarm = await application.system.get('Alarm', alarm.id);
  }
  lateness.push(Date.parse(alarm.stateSince) - Date.parse(alarm.due));
}
console.log({
  pending: PENDING,
  idlePercentOfCore: Number(idlePercentOfCore.toFixed(2)),
  latestMilliseconds: Math.max(...lateness),
});

server.kill();
await Promise.all([once(server, 'exit'), application.close()]);
rmSync(folder, { recursive: true });
