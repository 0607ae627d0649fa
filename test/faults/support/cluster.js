import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { POSTGRES_BIN } from '../../support/available.js';
import { temporaryFolder } from '../../support/databases.js';

const run = promisify(execFile);

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A PostgreSQL server of the test's own, which it may crash. It fits where a `DATABASES` item does. */
export function ownCluster() {
  const folder = temporaryFolder();
  // PostgreSQL refuses to run as root.
  const prefix = process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--'] : [];
  function tool(name, ...args) {
    const [command, ...rest] = [...prefix, join(POSTGRES_BIN, name), '-D', 'data', ...args];
    return run(command, rest, { cwd: folder.path });
  }
  let port;
  const cluster = {
    start() {
      const settings = `-p ${port} -k ${folder.path} -c listen_addresses=127.0.0.1`;
      return tool('pg_ctl', '-l', 'log', '-w', '-t', '300', '-o', settings, 'start');
    },
    /** `immediate` is a crash, which needs recovery; `fast` is an orderly shutdown. */
    stop: (mode) => tool('pg_ctl', '-w', '-t', '300', '-m', mode, 'stop'),
    async create() {
      if (prefix.length > 0) await run('chown', ['postgres', folder.path]);
      await tool(
        'initdb',
        '-U',
        'postgres',
        '-A',
        'trust',
        '-E',
        'UTF8',
        '--no-locale',
        '--no-sync',
      );
      port = await freePort();
      await cluster.start();
      return {
        location: `postgres://postgres@127.0.0.1:${port}/postgres`,
        // It is stopped already if the test failed during an outage.
        remove: () => cluster.stop('immediate').then(folder.remove, folder.remove),
      };
    },
  };
  return cluster;
}
