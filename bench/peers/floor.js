// The workload by hand: prepared statements, a token lookup, a row rule and a history row for each write.
import Fastify from 'fastify';
import { digest, openPeerDatabase } from './database.js';

const [file, port] = process.argv.slice(2);
const database = openPeerDatabase(file);
const SELECT =
  'SELECT t.*, u.name AS requesterName FROM tickets t JOIN users u ON u.id = t.requester WHERE t.requester = ?';
const userOf = database.prepare('SELECT id FROM users WHERE token = ?');
const list = database.prepare(`${SELECT} AND t.status = ? ORDER BY t.createdAt DESC LIMIT 50`);
const read = database.prepare(`${SELECT} AND t.id = ?`);
const insert = database.prepare(
  "INSERT INTO tickets (title, body, priority, status, requester, createdAt) VALUES (?, ?, ?, 'open', ?, ?)",
);
const setStatus = database.prepare('UPDATE tickets SET status = ? WHERE requester = ? AND id = ?');
const addHistory = database.prepare(
  'INSERT INTO history (ticket, person, at, changes) VALUES (?, ?, ?, ?)',
);

const create = database.transaction((user, values) => {
  const now = new Date().toISOString();
  const id = insert.run(values.title, values.body, values.priority, user, now).lastInsertRowid;
  addHistory.run(id, user, now, JSON.stringify(values));
  return read.get(user, id);
});
const update = database.transaction((user, id, values) => {
  if (setStatus.run(values.status, user, id).changes === 0) return undefined;
  addHistory.run(id, user, new Date().toISOString(), JSON.stringify(values));
  return read.get(user, id);
});

const server = Fastify().decorateRequest('user', 0);
server.get('/healthz', async () => ({ status: 'ok' }));
const onRequest = async (request, reply) => {
  request.user = userOf.get(digest(request.headers.authorization?.slice(7) ?? ''))?.id;
  if (!request.user) return reply.code(401).send();
};
const body = (properties, required) => ({
  onRequest,
  schema: { body: { type: 'object', properties, required } },
});
const fields = {
  title: { type: 'string', maxLength: 255 },
  body: { type: 'string' },
  priority: { type: 'integer', minimum: 1, maximum: 4 },
};
const status = { enum: ['open', 'pending', 'solved', 'closed'] };
server.get('/tickets', { onRequest }, async ({ user, query }) => list.all(user, query.status));
server.get(
  '/tickets/:id',
  { onRequest },
  async ({ user, params }, reply) => read.get(user, params.id) ?? reply.code(404).send(),
);
server.post('/tickets', body(fields, ['title']), async (request, reply) =>
  reply.code(201).send(create.immediate(request.user, request.body)),
);
server.patch(
  '/tickets/:id',
  body({ status }, ['status']),
  async (request, reply) =>
    update.immediate(request.user, request.params.id, request.body) ?? reply.code(404).send(),
);
await server.listen({ port: Number(port), host: '127.0.0.1' });
