import { hash } from 'node:crypto';
import { createRequire } from 'node:module';
import { TICKETS, ticket, USERS } from '../support/tickets.js';

const Database = createRequire(import.meta.url)(
  Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20',
);

export function openPeerDatabase(file) {
  const database = new Database(file);
  for (const pragma of ['journal_mode = WAL', 'synchronous = FULL', 'foreign_keys = ON'])
    database.pragma(pragma);
  return database;
}

export const digest = (token) => hash('sha256', token);

export function seedPeer(file) {
  const database = openPeerDatabase(file);
  database.exec(`
    CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT NOT NULL, token TEXT NOT NULL UNIQUE);
    CREATE TABLE tickets (id INTEGER PRIMARY KEY, title TEXT NOT NULL, body TEXT, priority INTEGER,
      status TEXT NOT NULL, requester INTEGER NOT NULL REFERENCES users, createdAt TEXT NOT NULL);
    CREATE INDEX tickets_list ON tickets (requester, status, createdAt);
    CREATE TABLE history (id INTEGER PRIMARY KEY, ticket INTEGER NOT NULL, person INTEGER, at TEXT, changes TEXT);`);
  const people = Array.from({ length: USERS }, (_, index) => ({
    id: index + 1,
    token: `token-${index}`,
  }));
  const addUser = database.prepare('INSERT INTO users VALUES (?, ?, ?)');
  const addTicket = database.prepare('INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?)');
  database.transaction(() => {
    for (const { id, token } of people) addUser.run(id, `User ${id - 1}`, digest(token));
    for (let index = 0; index < TICKETS; index++) {
      const { title, body, priority, status, user, createdAt } = ticket(index);
      addTicket.run(index + 1, title, body, priority, status, user + 1, createdAt);
    }
  })();
  database.close();
  return people;
}
