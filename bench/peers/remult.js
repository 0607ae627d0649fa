// The workload on Remult. It keeps no history.
import Fastify from 'fastify';
import { describeClass, Entity, Fields, remult, SqlDatabase } from 'remult';
import { BetterSqlite3DataProvider } from 'remult/remult-better-sqlite3';
import { remultApi } from 'remult/remult-fastify';
import { digest, openPeerDatabase } from './database.js';

const [file, port] = process.argv.slice(2);
const database = openPeerDatabase(file);
const userOf = database.prepare('SELECT id FROM users WHERE token = ?');

class Ticket {}
describeClass(
  Ticket,
  Entity('tickets', {
    allowApiCrud: () => remult.authenticated(),
    apiPrefilter: () => ({ requester: remult.user?.id ?? 0 }),
    saving(ticket, { isNew }) {
      if (isNew)
        Object.assign(ticket, {
          requester: remult.user.id,
          status: 'open',
          createdAt: new Date().toISOString(),
        });
    },
  }),
  {
    id: Fields.autoIncrement(),
    title: Fields.string({ required: true, maxLength: 255 }),
    body: Fields.string(),
    priority: Fields.integer(),
    status: Fields.string(),
    requester: Fields.integer({ allowApiUpdate: false }),
    requesterName: Fields.string({
      sqlExpression: '(SELECT name FROM users WHERE users.id = requester)',
    }),
    createdAt: Fields.string({ allowApiUpdate: false }),
  },
);

const server = Fastify();
server.get('/healthz', async () => ({ status: 'ok' }));
await server.register(
  remultApi({
    rootPath: '',
    entities: [Ticket],
    dataProvider: new SqlDatabase(new BetterSqlite3DataProvider(database)),
    ensureSchema: false,
    logApiEndPoints: false,
    getUser: async (request) => userOf.get(digest(request.headers.authorization?.slice(7) ?? '')),
  }),
);
await server.listen({ port: Number(port), host: '127.0.0.1' });
