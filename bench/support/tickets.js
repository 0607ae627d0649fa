// The data that every contender starts from.

export const [TICKETS, USERS] = [100_000, 100];
export const STATUSES = ['open', 'pending', 'solved', 'closed'];

const WORDS =
  'printer laptop screen access invoice network badge phone server backup licence meeting password delivery cable update report window office transfer'.split(
    ' ',
  );

export const textOf = (seed, length) =>
  Array.from(
    { length: length / 4 },
    (_, at) => WORDS[(seed * 7 + at * at + (seed % (at + 2))) % WORDS.length],
  )
    .join(' ')
    .slice(0, length);

/** In the shape and order of the ids that Ninefold makes. */
export const idOf = (index) => `01900000-0000-7000-8000-${String(index).padStart(12, '0')}`;

export const timeOf = (index) => new Date(Date.UTC(2025, 0, 1) + index * 30_000).toISOString();

/** Users and tickets count from 0; user `u` has the tickets `u`, `u + USERS`, and so on. */
export const ticket = (index) => ({
  title: `Ticket ${index}`,
  body: textOf(index, 200),
  priority: 1 + (index % 4),
  status: STATUSES[Math.floor(index / USERS) % 4],
  user: index % USERS,
  createdAt: timeOf(index),
});
