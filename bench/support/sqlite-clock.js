// Loaded into a server with `--import`. It adds up the time that the main thread spends in SQLite, syncs
// included, and writes the seconds to a file that is named for the process whenever it gets SIGUSR2.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPeerDatabase } from '../peers/database.js';

const statements = Object.getPrototypeOf(openPeerDatabase(':memory:').prepare('SELECT 1'));
let milliseconds = 0;

for (const name of ['run', 'get', 'all']) {
  const original = statements[name];
  statements[name] = function (...parameters) {
    const start = performance.now();
    try {
      return original.apply(this, parameters);
    } finally {
      milliseconds += performance.now() - start;
    }
  };
}

process.on('SIGUSR2', () => {
  const file = join(process.env.CLOCK_FOLDER, String(process.pid));
  writeFileSync(`${file}.new`, String(milliseconds / 1000));
  renameSync(`${file}.new`, file);
});
