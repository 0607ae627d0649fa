import { expect, onTestFinished } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { contextOf } from '../../src/engine/context.ts';
import { openApp } from '../../src/engine/open.ts';
import { personById } from '../../src/engine/people.ts';
import { fireDueTimers, nextTimerAt } from '../../src/engine/timers/fire.ts';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { startServer } from '../../src/server/server.ts';
import { formatDiagnostic } from '../../src/spec/format-diagnostic.ts';
import { loadSources, loadSpecification } from '../../src/spec/load.ts';
import { openDatabase } from '../../src/store/open.ts';
import { DATABASES } from './databases.js';
import { httpClient } from './http.js';

/** From YAML text, or from a path. */
export function modelOf(source) {
  const loaded = source.includes('\n')
    ? loadSources([{ path: 'app.yaml', text: source }])
    : loadSpecification(source);
  if (!loaded.model)
    throw new Error(loaded.diagnostics.map((it) => formatDiagnostic(it)).join('\n\n'));
  return loaded.model;
}

/**
 * An application on a new database, closed when the test ends, or by `close` with `shared: true`.
 * With `now`, its clock stands still until `wait` moves it.
 */
export async function startApp(
  source,
  kind = DATABASES[0],
  { now, shared, env = {}, folder = '.', ...options } = {},
) {
  const model = modelOf(source);
  const { location, remove } = await kind.create();
  const database = await openDatabase(location);
  let [time, server] = [now && Date.parse(now), undefined];
  const app = await openApp(model, database, { ...(now && { clock: () => time }), ...options });
  const system = clientFor(app, () => 'system');

  async function close() {
    await server?.close();
    await database.close();
    await remove();
  }
  if (!shared) onTestFinished(close);

  return {
    app,
    location,
    system,
    visitor: clientFor(app, () => 'visitor'),
    close,
    /** A client for a new person, with their `id`, `email`, `actor` and `context()`. */
    async person(name, roles = [], fields = {}) {
      const email = `${name.toLowerCase()}@example.com`;
      const { id } = await system.create('User', { name, email, roles, ...fields });
      const current = () => personById(contextOf(app, 'system'), id);
      const actor = await current();
      return { ...clientFor(app, current), id, email, actor, context: () => contextOf(app, actor) };
    },
    /** Starts the server and its workers. */
    async serve() {
      server ??= await startServer({ app, folder, env }, { port: 0 });
      return server.url;
    },
    /** An HTTP client with a token for that person, or a visitor's. */
    async http(person, headers) {
      return httpClient(await this.serve(), person && (await issueToken(app, person.id)), headers);
    },
    /** Moves the clock through each due time; with `asleep`, as if no process had been running. */
    async wait(milliseconds, { asleep } = {}) {
      const end = time + milliseconds;
      if (asleep) time = end;
      for (let due = await nextTimerAt(app); due <= end; due = await nextTimerAt(app)) {
        time = Math.max(time, due);
        await fireDueTimers(app);
      }
      time = end;
    },
    /** Every row of every table that holds records, history, timers or calls. */
    async dump() {
      const names = (await database.cells(database.dialect.listTables)).flat().sort();
      const kept = names.filter((name) => !/^nf_(search|lock|meta|credentials)/.test(name));
      const tables = await Promise.all(
        kept.map((name) => database.cells(`SELECT * FROM "${name}" ORDER BY 1, 2`)),
      );
      return JSON.stringify(Object.fromEntries(kept.map((name, index) => [name, tables[index]])));
    },
    /** Asserts the refusal's code, and that nothing changed. Gives the refusal. */
    async refuses(code, attempt) {
      const before = await this.dump();
      const refusal = await attempt().then(
        () => expect.fail(`expected ${code}, but it succeeded`),
        (error) => error,
      );
      if (refusal.name !== 'Refusal') throw refusal;
      expect(refusal.code, refusal.message).toBe(code);
      expect(await this.dump()).toBe(before);
      return refusal;
    },
  };
}

export const faultsOf = (refusal) => refusal.errors.map(({ field, code }) => `${field} ${code}`);
