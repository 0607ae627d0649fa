import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const pathTo = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'ninefold-bench-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true });
});

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * Starts a Node server, whose last argument is its port, and waits for /healthz. Its log goes to a file.
 * With `timesSqlite`, it can be asked for `sqliteSeconds`. Needs /proc.
 */
export async function startServer(args, { timesSqlite } = {}) {
  const [port, log] = [await freePort(), join(scratch, 'server.log')];
  const url = `http://127.0.0.1:${port}`;
  const start = performance.now();
  const clock = timesSqlite ? ['--import', pathTo('support/sqlite-clock.js')] : [];
  const child = spawn(process.execPath, [...clock, ...args, String(port)], {
    env: { ...process.env, CLOCK_FOLDER: scratch },
    stdio: ['ignore', 'ignore', openSync(log, 'w')],
  });
  children.add(child);
  while (
    !(await fetch(`${url}/healthz`).then(
      (response) => response.ok,
      () => false,
    ))
  ) {
    if (child.exitCode !== null) throw new Error(readFileSync(log, 'utf8'));
    await setTimeout(10);
  }
  return {
    port,
    url,
    startSeconds: (performance.now() - start) / 1000,
    mebibytes: () =>
      Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024,
    cpuSeconds() {
      const [user, system] = readFileSync(`/proc/${child.pid}/stat`, 'utf8')
        .split(') ')[1]
        .split(' ')
        .slice(11, 13);
      return (Number(user) + Number(system)) / 100;
    },
    async sqliteSeconds() {
      const file = join(scratch, String(child.pid));
      rmSync(file, { force: true });
      child.kill('SIGUSR2');
      while (!existsSync(file)) await setTimeout(1);
      return Number(readFileSync(file, 'utf8'));
    },
    async stop() {
      child.kill();
      await once(child, 'exit');
      children.delete(child);
    },
  };
}

export const serveArguments = (specification, database) => [
  pathTo('../bin/ninefold.js'),
  'serve',
  specification,
  '--database',
  database,
  '--port',
];

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

/** The processor time of everything on this machine so far. */
export const machineSeconds = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0) /
  1000;
