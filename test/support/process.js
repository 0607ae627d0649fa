import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from './available.js';
import { eventually } from './receivers.js';

/** Starts the built command. It is killed when the test ends. */
export function launch(args, { env, cwd, bin = join(ROOT, 'bin/ninefold.js') } = {}) {
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...process.env, DATABASE_URL: '', ...env },
  });
  const exited = once(child, 'close').then(([status]) => status);
  const running = {
    out: '',
    err: '',
    pid: child.pid,
    exited,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
    /** The address that `serve` or `dev` prints. */
    address: () =>
      Promise.race([
        eventually(() => /running at (\S+)/i.exec(running.out)[1]),
        exited.then(() => Promise.reject(new Error(`It did not start:\n${running.err}`))),
      ]),
  };
  child.stdout.on('data', (part) => Object.assign(running, { out: running.out + part }));
  child.stderr.on('data', (part) => Object.assign(running, { err: running.err + part }));
  onTestFinished(() => running.stop('SIGKILL'));
  return running;
}

export async function runCommand(args, options) {
  const running = launch(args, options);
  const status = await running.exited;
  return { status, out: running.out, err: running.err };
}
