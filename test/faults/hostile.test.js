import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { parseDocument } from 'yaml';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { browserAt, PASSWORD, secretIn } from '../identity/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase, temporaryFolder } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { launch } from '../support/process.js';
import { eventually, mailReceiver } from '../support/receivers.js';
import { errorsOf } from './support/bookings.js';
import { exampleText } from './support/examples.js';
import * as hostile from './support/hostile.js';
import { PATIENCE, report, sized, tally } from './support/run.js';

const TICKETS = '/api/records/Ticket';
const SECONDS = sized(3, 60);
const [LONG_TICKETS, UPLOADS] = [sized(4, 200), sized(5, 100)];
const HOLD_MS = sized(1000, 5000);
/** The short run has a lower rate limit, so that bad tokens soon reach it. Other people stay at half of it. */
const REQUESTS_PER_MINUTE = sized(200, 1200);

/** The helpdesk example under a 512 MB heap, with room for 2 MB descriptions and 20 MB attachments. */
async function serveHelpdesk(database) {
  const document = parseDocument(exampleText('helpdesk'));
  document.deleteIn(['entities', 'Ticket', 'fields', 'description', 'max']);
  document.setIn(['entities', 'Ticket', 'fields', 'attachments', 'maxMb'], 25);
  document.setIn(['constants', 'REQUESTS_PER_MINUTE'], REQUESTS_PER_MINUTE);
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  writeFileSync(join(folder.path, 'app.yaml'), String(document));
  const [site, mail] = [await startApp(folder.path, database), await mailReceiver()];
  const tokens = [];
  for (const name of ['Ann', 'Bob', 'Cem', 'Dee'])
    tokens.push(await issueToken(site.app, (await site.person(name, ['customer'])).id));
  const server = launch(['serve', folder.path, '--database', site.location, '--port', '0'], {
    env: {
      NODE_OPTIONS: '--max-old-space-size=512',
      LOG_LEVEL: 'error',
      SMTP_URL: mail.url,
      MAIL_FROM: 'help@example.com',
    },
  });
  const url = await server.address();
  return { server, url, mail, others: tokens.map((token) => httpClient(url, token)) };
}

async function signUp(url, mail) {
  const browser = browserAt(url);
  await browser.post('/api/sign-up', { email: 'mallory@example.com' });
  const token = await eventually(() => secretIn(mail.mails[0].text));
  await browser.post('/api/sign-up/complete', { token, name: 'Mallory', password: PASSWORD });
  const made = await browser.post('/api/me/tokens', { name: 'Script' });
  expect(made.body).toHaveProperty('token');
  return httpClient(url, made.body.token);
}

async function openTicket(http, description) {
  const { status, text, body } = await http.post(TICKETS, { subject: 'Help', description });
  expect(status, text.slice(0, 500)).toBe(201);
  return body.id;
}

/** Starts the other customers. Gives a function that stops them, and gives their answers. */
async function startBystanders(url, clients) {
  const customers = [];
  for (const http of clients)
    customers.push({ token: http.token, ticket: await openTicket(http, 'It is broken.') });
  const thread = new Worker(new URL('./support/bystanders.js', import.meta.url), {
    workerData: { url, customers, pause: (2 * 60_000) / REQUESTS_PER_MINUTE },
    execArgv: [],
  });
  onTestFinished(() => thread.terminate());
  const finished = once(thread, 'message');
  return async () => {
    thread.postMessage('stop');
    return (await finished)[0];
  };
}

/** Linux alone keeps this figure. */
function peakMemory({ pid }) {
  const file = `/proc/${pid}/status`;
  if (!existsSync(file)) return {};
  const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(file, 'utf8'));
  return { "MB, the server's peak resident memory": Math.round(kilobytes / 1024) };
}

onEachDatabase((database) => {
  test('one hostile customer stops neither the server nor other people', PATIENCE, async () => {
    const { server, url, mail, others } = await serveHelpdesk(database);
    const mallory = await signUp(url, mail);
    for (let n = 0; n < LONG_TICKETS; n++) await openTicket(mallory, hostile.LONG_TEXT);

    const stopBystanders = await startBystanders(url, others);
    const end = Date.now() + SECONDS * 1000;
    /** The pauses keep the customer just under the rate limit, which would otherwise end the test early. */
    async function keepUp(pause, attempt, isDone = () => true) {
      const outcomes = [];
      for (let round = 0; Date.now() < end || !isDone(outcomes); round++) {
        const [more] = await Promise.all([attempt(round), setTimeout(pause)]);
        outcomes.push(...more);
      }
      return outcomes;
    }
    const [filters, plans, pages, logs, uploads, reads, tokens] = await Promise.all([
      keepUp(1000, () => hostile.endlessFilters(mallory)),
      keepUp(3000, (round) => hostile.hugePlans(mallory, round)),
      keepUp(1000, () => hostile.hugePages(mallory)),
      keepUp(3000, () => hostile.colouredLog(mallory)),
      keepUp(sized(0, 15_000), () => hostile.unfinishedUploads(mallory, HOLD_MS * 2, UPLOADS)),
      keepUp(0, () => hostile.slowReads(mallory, HOLD_MS)),
      keepUp(
        sized(0, 100),
        () => hostile.badTokens(mallory),
        (seen) => seen.includes('RATE_LIMITED'),
      ),
    ]);
    const answers = await stopBystanders();

    const times = answers.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
    const percentile = (share) => Math.round(times[Math.ceil(times.length * share) - 1]);
    const attempts = {
      filters,
      plans,
      pages,
      logs,
      uploads,
      'slow reads': reads,
      'bad tokens': tokens,
    };
    const outcomes = Object.entries(attempts).flatMap(([name, all]) =>
      all.map((it) => `${name}: ${it}`),
    );
    report(`A hostile customer, ${database.name}`, {
      ...Object.fromEntries(tally(outcomes)),
      'requests of other people': answers.length,
      'ms, their median': percentile(0.5),
      'ms, their 99th percentile': percentile(0.99),
      'ms, their slowest': percentile(1),
      ...peakMemory(server),
    });
    expect(answers.filter(({ status }) => status >= 300)).toEqual([]);
    const kinds = (all) => [...new Set(all)].filter((it) => it !== 'RATE_LIMITED');
    expect([filters, plans, pages, logs, uploads, reads, tokens].map(kinds)).toEqual([
      ['TOO_LARGE'],
      ['TOO_LARGE'],
      [200],
      [201],
      expect.arrayContaining(['hung up']),
      ['hung up'],
      ['UNAUTHENTICATED'],
    ]);

    // It stops even while slow reads are running.
    const running = hostile.slowReads(mallory, HOLD_MS);
    await setTimeout(300);
    expect(await server.stop('SIGTERM')).toBe(0);
    await running;
    expect(errorsOf(server)).toEqual([]);
  });
});
