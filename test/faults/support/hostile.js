import { request } from 'node:http';
import { setTimeout } from 'node:timers/promises';

// What one signed-in customer of the helpdesk can do to hold up everybody else. Each function makes
// one attempt and gives its outcomes: an error code, a status, or `hung up`.

const TICKETS = '/api/records/Ticket';
const UPLOAD = '/api/files?entity=Ticket&field=attachments&name=sync.log';
const BYTES = { 'content-type': 'application/octet-stream' };
const MEGABYTE = 1024 * 1024;

export const LONG_TEXT = 'lorem ipsum '.repeat(170_000);
const LOG = Buffer.alloc(20 * MEGABYTE, '\u001b[32mINFO\u001b[0m Synchronised the mailbox\n');
const LATE = "addBusinessTime(d + duration('1h'), duration('800d')) < record.createdAt";

const outcomeOf = ({ status, body }) => body?.code ?? status;
const many = (count, attempt) => Promise.all(Array.from({ length: count }, (_, n) => attempt(n)));
const filter = (http, where) => http.get(TICKETS, { where }).then(outcomeOf);

/** Sends a request, or the start of one, reads no answer, and hangs up after a while. */
async function abandon({ url, token }, milliseconds, path, { headers, start } = {}) {
  const sent = request(url + path, {
    method: start ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, ...headers },
    agent: false,
  });
  let outcome = 'hung up';
  sent.on('error', () => undefined);
  sent.on('response', (response) => {
    outcome = response.on('error', () => undefined).statusCode;
  });
  if (start) sent.write(start);
  else sent.end();
  await setTimeout(milliseconds);
  sent.destroy();
  return outcome;
}

/** Within every budget, but takes seconds for each record. */
export function slowReads(http, milliseconds) {
  const from = 'date(record.createdAt)';
  const where = `dates(${from}, addDays(${from}, 250)).exists(d, ${LATE})`;
  return many(6, () => abandon(http, milliseconds, `${TICKETS}?${new URLSearchParams({ where })}`));
}

export function unfinishedUploads(http, milliseconds, count) {
  const headers = { ...BYTES, 'content-length': 10 * MEGABYTE };
  const start = LOG.subarray(0, 10 * MEGABYTE - 1);
  return many(count, () => abandon(http, milliseconds, UPLOAD, { headers, start }));
}

export const endlessFilters = (http) =>
  Promise.all([
    filter(http, `dates(today, addDays(today, 36000)).exists(d, ${LATE})`),
    filter(
      http,
      `dates(date(2000, 1, 1), date(2098, 1, 1)).exists(d, ${LATE.replace('record.createdAt', "date(2000, 1, 1) + duration('1h')")})`,
    ),
  ]);

/** Each differs from the last, so that each would be kept as a plan of its own. */
export function hugePlans(http, round) {
  const joined = (n) => `dates(date(2000, 1, 1), addDays(date(2099, 1, 1), ${round * 9 + n}))`;
  return many(9, (n) =>
    filter(http, `record.subject == ${joined(n)}.map(d, string(d)).join('${'x'.repeat(1800)}')`),
  );
}

export const hugePages = async (http) => [
  outcomeOf(await http.get(TICKETS, { limit: 200, sort: '-createdAt' })),
  outcomeOf(await http.get(TICKETS, { limit: 200, sort: '-subject' })),
];

export const colouredLog = async (http) => [outcomeOf(await http.post(UPLOAD, LOG, BYTES))];

export const badTokens = (http) =>
  many(20, (n) => http.get(TICKETS, {}, { authorization: `Bearer nf_${n}` }).then(outcomeOf));
