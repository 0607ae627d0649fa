import { Secret, TOTP } from 'otpauth';
import { expect, onTestFinished } from 'vitest';
import { openApp } from '../../src/engine/open.ts';
import { passwordLink } from '../../src/server/identity/accounts.ts';
import { startServer } from '../../src/server/server.ts';
import { openDatabase } from '../../src/store/open.ts';
import { startApp } from '../support/app.js';
import { httpClient } from '../support/http.js';
import { eventually } from '../support/receivers.js';

export const PASSWORD = 'correct horse battery';
export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

export const SPEC = `
purpose: { name: Tasks }
entities:
  User:
    fields:
      manager: { type: ref, to: User }
  Task:
    fields:
      name: text
      owner: { type: ref, to: User }
      watchers: { type: refs, to: User }
      steps: { type: lines, fields: { checker: { type: ref, to: User } } }
  Note:
    fields:
      author: { type: ref, to: User, readonly: true, default: =user }
lifecycles:
  Task:
    initial: open
    states: { open: {}, done: { final: true } }
    transitions:
      finish: { from: open, to: done }
      adoptOwner:
        from: open
        effects: [{ update: =record.owner, values: { manager: =user } }]
roles:
  member:
    signUp: { domains: [staff.example] }
    grants:
      - { entity: Task, can: [read, create, finish, adoptOwner] }
      - { entity: Note, can: [read, create] }
  lead: { includes: [member] }
  guest: { external: true, signUp: { domains: [staff.example, guests.example] } }
`;

export const secretIn = (text) => /#(nf_\S+)/.exec(text)[1];

/** An HTTP client that keeps its cookies and follows no redirect. `url` may be changed. */
export function browserAt(url) {
  const jar = new Map();
  const browser = {
    url,
    jar,
    async send(method, path, body, headers = {}) {
      const response = await fetch(new URL(path, browser.url), {
        method,
        redirect: 'manual',
        headers: {
          cookie: browser.cookie(),
          ...(body && { 'content-type': 'application/json' }),
          ...headers,
        },
        body: body && JSON.stringify(body),
      });
      for (const cookie of response.headers.getSetCookie()) {
        const [, name, value] = /^([^=]+)=([^;]*)/.exec(cookie);
        if (value) jar.set(name, value);
        else jar.delete(name);
      }
      const text = await response.text();
      const isJson = /json/.test(response.headers.get('content-type'));
      return {
        status: response.status,
        headers: response.headers,
        text,
        body: isJson && JSON.parse(text),
      };
    },
    cookie: () => [...jar].map((pair) => pair.join('=')).join('; '),
    get: (path) => browser.send('GET', path),
    post: (path, body = {}) => browser.send('POST', path, body),
    signIn: (email, password = PASSWORD) => browser.post('/api/session', { email, password }),
    me: async () => (await browser.get('/api/me')).status,
  };
  return browser;
}

export async function start(database, { spec = SPEC, ...options } = {}) {
  const site = await startApp(spec, database, { now: '2026-03-02T09:00:00Z', ...options });
  const url = await site.serve();
  const ada = await site.person('Ada', ['admin']);
  const admin = await site.http(ada);
  return {
    site,
    url,
    ada,
    admin,
    stranger: () => browserAt(url),
    /** Gives a person a password, and a browser in which they have just set it. */
    async browserOf({ id }) {
      const browser = browserAt(url);
      const token = secretIn(await passwordLink(site.app, id));
      await browser.post('/api/password/reset', { token, password: PASSWORD });
      return browser;
    },
    /** What an authenticator app shows now. */
    codeOf: (seed) =>
      TOTP.generate({ secret: Secret.fromBase32(seed), timestamp: site.app.clock() }),
    /** Oldest first. */
    async events(person) {
      const items = await admin.all('/api/audit', person && { person: person.id });
      return items.reverse();
    },
    /** Everything that the database holds, as text. */
    async stored() {
      return JSON.stringify([
        await site.app.database.cells('SELECT * FROM nf_credentials'),
        await site.dump(),
      ]);
    },
    /** Another server, with connections of its own to the same database. */
    async sibling(env = options.env ?? {}) {
      const other = await openDatabase(site.location);
      const app = await openApp(site.app.model, other, { clock: site.app.clock });
      const server = await startServer({ app, folder: '.', env }, { port: 0 });
      onTestFinished(() => server.close().then(() => other.close()));
      return server.url;
    },
  };
}

export async function underDev({ app }) {
  const dev = { points: [], diagnostics: [], generation: 0, ready: Promise.resolve() };
  const server = await startServer({ app, folder: '.', env: {}, dev }, { port: 0 });
  onTestFinished(() => server.close());
  return server;
}

export const statusWith = async (url, token) =>
  (await httpClient(url, token).get('/api/me')).status;

/** Waits until the outbox has nothing more to send. */
export const drained = ({ app }) =>
  eventually(async () =>
    expect(await app.database.cells("SELECT id FROM nf_outbox WHERE status = 'pending'")).toEqual(
      [],
    ),
  );
