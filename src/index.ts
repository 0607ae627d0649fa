import type { Diagnostic } from './core/diagnostic.ts';
import { refusal } from './core/errors.ts';
import type { Model } from './core/model/model.ts';
import { type Client, clientFor } from './engine/client.ts';
import { contextOf } from './engine/context.ts';
import { personByEmail } from './engine/people.ts';
import { databaseLocation, openStored } from './server/application.ts';
import { type RunningServer, startServer } from './server/server.ts';
import { ask } from './server/workers/ask.ts';
import { formatDiagnostic } from './spec/format-diagnostic.ts';
import { loadSpecification } from './spec/load.ts';

export type { FileInfo, RecordView, Reference } from './core/api/records.ts';
export type { RecordOf } from './core/api/typed.ts';
export { Refusal } from './core/errors.ts';
export type { EndpointFunction } from './server/endpoints/module.ts';
export type { CallFunction } from './server/workers/code.ts';
export type { Client, Diagnostic };

export interface Specification {
  /** False if any diagnostic is an error. */
  readonly valid: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Application {
  /** Acts as the active person with this email address. */
  as(email: string): Client;
  readonly visitor: Client;
  /** Needs no grant and reads everything. Rules, states and read-only fields bind it all the same. */
  readonly system: Client;
  /** Starts the HTTP server, the timers and the deliveries, and gives the server's URL. */
  serve(options?: { port?: number; host?: string }): Promise<string>;
  close(): Promise<void>;
}

/** The model is no part of the API, so it is kept out of reach. */
const loaded = new WeakMap<Specification, { model: Model; folder: string }>();

/** Reads and checks an application's folder or file. Its faults are diagnostics, not exceptions. */
export function load(path: string): Specification {
  const { model, folder, diagnostics } = loadSpecification(path);
  const specification = { valid: model !== undefined, diagnostics };
  if (model) loaded.set(specification, { model, folder });
  return specification;
}

/** Opens or creates the database, as `ninefold serve` does. `env` stands in for `process.env`. */
export async function open(
  specification: Specification,
  {
    database,
    env = process.env,
  }: { database?: string; env?: Record<string, string | undefined> } = {},
): Promise<Application> {
  const found = loaded.get(specification);
  if (!found)
    throw new Error(
      [
        '`open` needs a valid result of `load`.',
        ...(specification.diagnostics ?? []).map((it) => formatDiagnostic(it)),
      ].join('\n\n'),
    );
  const { model, folder } = found;
  const app = await openStored(model, databaseLocation(folder, database, env), env);
  const site = { app, folder, env };
  app.ask = (question) => ask(site, question);
  const servers: RunningServer[] = [];
  return {
    as: (email) =>
      clientFor(app, async () => {
        const person = await personByEmail(contextOf(app, 'system'), email);
        if (!person) throw refusal('UNAUTHENTICATED', (m) => m.accounts.noSuchAddress(email));
        return person;
      }),
    visitor: clientFor(app, () => 'visitor'),
    system: clientFor(app, () => 'system'),
    async serve(options) {
      const server = await startServer(site, options);
      servers.push(server);
      return server.url;
    },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
      await app.database.close();
    },
  };
}
