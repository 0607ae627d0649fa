import { setTimeout } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { httpClient } from '../../support/http.js';

// Customers who list, read and now and then reply, until they are sent a message. They have a thread
// of their own, so that the time which the test spends on its attacks is not taken for the server's.

const { url, customers, pause } = workerData;
let isOver = false;
parentPort.once('message', () => {
  isOver = true;
});

async function workAsUsual({ token, ticket }) {
  const http = httpClient(url, token);
  const answers = [];
  // The first request loads the HTTP client, and is not timed.
  await http.get('/api/me');
  for (let n = 0; n === 0 || !isOver; n++) {
    const start = performance.now();
    const { status } = await (n % 10 === 2
      ? http.post('/api/records/Reply', { ticket, text: 'Any news?' })
      : http.get(`/api/records/Ticket${n % 2 ? `/${ticket}` : ''}`));
    answers.push({ status, milliseconds: performance.now() - start });
    await setTimeout(pause);
  }
  return answers;
}

parentPort.postMessage((await Promise.all(customers.map(workAsUsual))).flat());
