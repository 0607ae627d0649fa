import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { onTestFinished, vi } from 'vitest';

/** Polls until `check` stops throwing. The patience is for a busy machine, and asserts nothing. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** An HTTP server on loopback. `answer(request, response)` may be replaced, and may leave it open. */
export async function httpReceiver(answer = (_, response) => response.end('{}')) {
  const receiver = { requests: [], answer };
  const server = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
      at: Date.now(),
    };
    receiver.requests.push(request);
    receiver.answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}` });
}

/** An SMTP server on loopback. `answer(done)` may be replaced, to refuse or to stall. */
export async function mailReceiver() {
  const receiver = { mails: [], answer: (done) => done() };
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    async onData(stream, session, done) {
      const recipients = session.envelope.rcptTo.map(({ address }) => address);
      receiver.mails.push(Object.assign(await simpleParser(stream), { recipients }));
      receiver.answer(done);
    },
  });
  // A sender that is killed resets its connection.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return Object.assign(receiver, { url: `smtp://127.0.0.1:${server.server.address().port}` });
}
