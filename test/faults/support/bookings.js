import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { clientFor } from '../../../src/engine/client.ts';
import { appOf, openApp } from '../../../src/engine/open.ts';
import { issueToken } from '../../../src/server/identity/accounts.ts';
import { openDatabase } from '../../../src/store/open.ts';
import { modelOf } from '../../support/app.js';
import { ROOT } from '../../support/available.js';
import { launch } from '../../support/process.js';
import { httpReceiver } from '../../support/receivers.js';

export const BOOKINGS = join(ROOT, 'test/faults/bookings');

/**
 * The bookings application on a new database, with two rooms, a clerk and a receiver of its calls.
 * This process keeps no connection open, as that would spare SQLite its recovery after a kill.
 */
export async function prepareBookings(kind) {
  const { location, remove } = await kind.create();
  onTestFinished(remove);
  const [model, receiver] = [modelOf(BOOKINGS), await httpReceiver()];
  async function inspect(work, open = appOf) {
    const database = await openDatabase(location);
    try {
      return await work(await open(model, database));
    } finally {
      await database.close();
    }
  }
  const { rooms, token } = await inspect(async (app) => {
    const system = clientFor(app, () => 'system');
    const clerk = { name: 'Cleo Example', email: 'cleo@example.com', roles: ['clerk'] };
    const room = async (name) => (await system.create('Room', { name })).id;
    return {
      rooms: [await room('North'), await room('South')],
      token: await issueToken(app, (await system.create('User', clerk)).id),
    };
  }, openApp);

  async function serve() {
    const running = launch(['serve', BOOKINGS, '--database', location, '--port', '0'], {
      env: { RECEIVER_URL: receiver.url, LOG_LEVEL: 'error' },
    });
    return Object.assign(running, { url: await running.address() });
  }
  return { rooms, token, receiver, inspect, serve };
}

/** What a server has logged at the level `error`. */
export const errorsOf = ({ err }) => err.split('\n').filter((line) => /"level":"error"/.test(line));
