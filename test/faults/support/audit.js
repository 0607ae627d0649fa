import { isDeepStrictEqual } from 'node:util';
import { expect, vi } from 'vitest';
import { contextOf, entityNamed } from '../../../src/engine/context.ts';
import { listRecords } from '../../../src/engine/read/list.ts';
import { IS_LONG, tally } from './run.js';

// Each audit gives, in words, what is wrong with the books of the bookings application.

const REPLAYED = ['number', 'mark', 'slot', 'guests', 'heads', 'charged', 'reminders', 'receipts'];

async function everyRecord(context, name) {
  const records = [];
  for (let after = ''; after !== null; ) {
    const page = await listRecords(context, entityNamed(context.app, name), { after, limit: 200 });
    records.push(...page.items);
    after = page.next;
  }
  return records;
}

/** All as of one moment. */
export const readBooks = (app) =>
  app.database.transaction(
    async (transaction) => {
      const context = contextOf(app, 'system', transaction);
      const history = await transaction.rows(
        "SELECT * FROM nf_history WHERE entity = 'Booking' ORDER BY record, version",
      );
      return {
        bookings: await everyRecord(context, 'Booking'),
        rooms: await everyRecord(context, 'Room'),
        history: history.map((entry) => ({ ...entry, changes: JSON.parse(entry.changes) })),
        outbox: await transaction.rows('SELECT id, payload, status FROM nf_outbox'),
      };
    },
    { exclusive: true },
  );

const stepOf = ({ id, version }) => `${id} version ${version}`;
const stepOfCall = ({ payload }) => stepOf(JSON.parse(JSON.parse(payload).body));
const repeated = (keys) => [...tally(keys)].filter(([, count]) => count > 1).map(([key]) => key);

function historiesOf({ history }) {
  const histories = new Map();
  for (const entry of history)
    histories.set(entry.record, [...(histories.get(entry.record) ?? []), entry]);
  return histories;
}

function* recordsAgainstHistory(books) {
  const histories = historiesOf(books);
  for (const booking of books.bookings) {
    const entries = histories.get(booking.id) ?? [];
    histories.delete(booking.id);
    if (entries.length !== booking.version || entries.some(({ version }, n) => version !== n + 1))
      yield `${stepOf(booking)} has the history ${entries.map(({ version }) => version)}`;
    for (const field of REPLAYED) {
      const last = entries.findLast(({ changes }) => changes[field])?.changes[field].to ?? [];
      if (!isDeepStrictEqual(last, booking[field]))
        yield `${field} of ${stepOf(booking)} is not what its history says`;
    }
  }
  for (const id of histories.keys()) yield `${id} has a history but no record`;
}

function* outboxAgainstHistory({ history, outbox }) {
  const calls = tally(outbox.map(stepOfCall));
  for (const { record, version, action } of history) {
    const step = stepOf({ id: record, version });
    if (action !== 'acknowledge' && calls.get(step) !== 1)
      yield `${step} queued ${calls.get(step) ?? 0} calls`;
    calls.delete(step);
  }
  for (const step of calls.keys()) yield `${step} has a call but no history`;
}

function* promises({ bookings, rooms }) {
  for (const slot of repeated(bookings.map(({ room, slot }) => `${room.title} ${slot}`)))
    yield `${slot} is booked twice`;
  const numbers = bookings.map(({ number }) => Number(number.slice(2))).sort((a, b) => a - b);
  const astray = numbers.find((number, n) => number !== n + 1);
  if (astray) yield `the series repeats or skips at ${astray}`;
  for (const booking of bookings) {
    if (booking.reminders > 1) yield `the timer of ${booking.id} fired twice`;
    if (booking.receipts > 1) yield `the reply for ${booking.id} was applied twice`;
  }
  for (const { id, name, takings } of rooms) {
    const own = bookings.filter(({ room }) => room.id === id);
    if (takings !== own.reduce((sum, { charged }) => sum + charged, 0))
      yield `the takings of ${name} are not the sum of its charges`;
  }
}

function* writesAgainstHistory({ history }, writes) {
  const marked = history.filter(({ changes }) => changes.mark);
  const counts = tally(marked.map(({ changes }) => changes.mark.to));
  const entries = new Map(marked.map((entry) => [entry.changes.mark.to, entry]));
  for (const { mark, outcome, record } of writes) {
    const entry = entries.get(mark);
    if (counts.get(mark) > 1) yield `${mark} was doubled`;
    else if (outcome === 'refused' && entry) yield `${mark} was refused but stored`;
    else if (outcome !== 'acknowledged') continue;
    else if (!entry) yield `${mark} was acknowledged but lost`;
    else if (entry.record !== record.id || entry.version !== record.version)
      yield `${mark} was acknowledged as another step`;
  }
}

/** What must hold at any moment. `writes` must have been noted before the books were read. */
export const audit = (books, writes) => [
  ...recordsAgainstHistory(books),
  ...outboxAgainstHistory(books),
  ...promises(books),
  ...writesAgainstHistory(books, writes),
];

/** What must hold once all timers and calls have had their turn. */
export function* auditAtRest({ bookings, outbox }, requests) {
  for (const { id, reminders, receipts } of bookings) {
    if (reminders === 0) yield `the timer of ${id} never fired`;
    if (receipts === 0) yield `the reply for ${id} was never applied`;
  }
  const queued = new Set(outbox.map((call) => `${call.id} for ${stepOfCall(call)}`));
  const received = new Set(
    requests.map(({ headers, body }) => `${headers['webhook-id']} for ${stepOf(JSON.parse(body))}`),
  );
  for (const call of queued) if (!received.has(call)) yield `the call ${call} never arrived`;
  for (const call of received) if (!queued.has(call)) yield `the call ${call} was never committed`;
}

/** Waits until a running server has no work left, audits everything, and gives the figures. */
export async function finalAudit({ inspect, receiver }, writes) {
  const books = await inspect(async (app) => {
    const { database } = app;
    // The short run does not sit out the leases and the backoff of the dead.
    if (!IS_LONG)
      await database.transaction((transaction) =>
        transaction.run('UPDATE nf_outbox SET due_at = created_at WHERE due_at IS NOT NULL'),
      );
    const waiting = (table) => `SELECT id FROM ${table} WHERE due_at IS NOT NULL`;
    const sql = `${waiting('nf_timers')} UNION ALL ${waiting('nf_outbox')}`;
    await vi.waitFor(async () => expect(await database.cells(sql)).toEqual([]), {
      timeout: IS_LONG ? 900_000 : 120_000,
      interval: 200,
    });
    return readBooks(app);
  });
  expect([...audit(books, writes), ...auditAtRest(books, receiver.requests)]).toEqual([]);
  return {
    books,
    figures: {
      ...Object.fromEntries(tally(writes.map(({ outcome }) => `writes ${outcome}`))),
      'writes repeated under their key': writes.filter(({ attempts }) => attempts > 1).length,
      'bookings, each with one timer': books.bookings.length,
      'history entries': books.history.length,
      calls: books.outbox.length,
      'calls sent again under their id': receiver.requests.length - books.outbox.length,
    },
  };
}
