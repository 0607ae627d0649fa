import { join } from 'node:path';
import { seedPeer } from '../peers/database.js';
import { pathTo, scratch, serveArguments } from './processes.js';
import { seed } from './seed.js';
import { idOf, TICKETS, ticket, USERS } from './tickets.js';

function peer(name, more) {
  return {
    name,
    seeded: join(scratch, `${name}.db`),
    seed: seedPeer,
    args: (file) => [pathTo(`peers/${name}.js`), file],
    all: '/tickets',
    id: (index) => index + 1,
    update: 'PATCH',
    items: (list) => list,
    requester: (item) => item.requesterName,
    ...more,
  };
}

export const ninefold = {
  name: 'ninefold',
  seeded: join(scratch, 'ninefold.db'),
  seed: (location) =>
    seed({
      specification: pathTo('tickets'),
      location,
      headcount: USERS,
      people: () => ({ roles: ['requester'] }),
      entity: 'Ticket',
      count: TICKETS,
      searched: ['title', 'body', 'priority'],
      row(index, people) {
        const { user, ...values } = ticket(index);
        const { id } = people[user];
        return {
          id: idOf(index),
          version: 1,
          ...values,
          updatedAt: values.createdAt,
          requester: id,
          createdBy: id,
          updatedBy: id,
        };
      },
    }),
  args: (file) => serveArguments(pathTo('tickets'), file),
  all: '/api/records/Ticket',
  list: (status) =>
    `?${new URLSearchParams({ where: `record.status == '${status}'`, sort: '-createdAt', limit: 50 })}`,
  id: idOf,
  update: 'PATCH',
  items: (list) => list.items,
  requester: (item) => item.requester.title,
};

export const floor = peer('floor', { list: (status) => `?status=${status}` });

export const remult = peer('remult', {
  list: (status) => `?status=${status}&_sort=createdAt&_order=desc&_limit=50`,
  update: 'PUT',
});
