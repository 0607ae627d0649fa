// Times documents over HTTP, and the start of `serve` with and without them.
// Run `npm run build` first. Usage: node bench/documents.js
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { percentile, scratch, serveArguments, startServer } from './support/processes.js';

const STARTS = 7;

const PLAIN = `ninefold: 1
constants: { VISITOR_WRITES_PER_MINUTE: 1000 }
roles:
  public: { grants: [{ entity: Invoice, can: [read, create] }] }
entities:
  Invoice:
    fields:
      customer: text
      lines: { type: lines, fields: { description: text, price: { type: money, currency: EUR } } }
`;
const WITH_DOCUMENTS = `${PLAIN}    documents:
      print:
        values: { customer: =record.customer, lines: =record.lines }
        qr: { pay: =record.customer }
`;

function serve(name, specification) {
  const folder = join(scratch, name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'app.yaml'), specification);
  return startServer(serveArguments(folder, join(folder, 'data.db')));
}

const starts = { without: [], with: [] };
for (let round = 0; round < STARTS; round++) {
  for (const [name, specification] of [
    ['without', PLAIN],
    ['with', WITH_DOCUMENTS],
  ]) {
    const server = await serve(name, specification);
    starts[name].push(server.startSeconds);
    await server.stop();
  }
}
for (const [name, seconds] of Object.entries(starts))
  console.log(`Start ${name} documents: median ${percentile(seconds, 0.5).toFixed(2)} s`);

const server = await serve('with', WITH_DOCUMENTS);

/** Each record differs from the last, so that Typst cannot reuse its pages. */
async function time(count, rounds) {
  const ids = [];
  for (let round = 0; round < rounds; round++) {
    const lines = Array.from({ length: count }, (_, at) => ({
      description: `Item ${round}-${at}`,
      price: `${round + at}.50`,
    }));
    const made = await fetch(`${server.url}/api/records/Invoice`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ customer: `Customer ${round}`, lines }),
    });
    ids.push((await made.json()).id);
  }
  const times = [];
  for (const id of ids) {
    const start = performance.now();
    const response = await fetch(`${server.url}/api/records/Invoice/${id}/documents/print`);
    const body = await response.text();
    if (!response.ok) throw new Error(body);
    times.push(performance.now() - start);
  }
  return `median ${percentile(times, 0.5).toFixed(0)} ms, slowest ${Math.max(...times).toFixed(0)} ms`;
}

console.log(`The first document: ${await time(10, 1)}`);
console.log(`One page, 10 lines and a QR code: ${await time(10, 40)}`);
console.log(`200 lines: ${await time(200, 5)}`);
await server.stop();
