import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { onTestFinished } from 'vitest';
import { newSecret, storeLink } from '../../src/engine/links/secrets.ts';
import { inWrite } from '../../src/engine/write/write.ts';
import { temporaryFolder } from '../support/databases.js';
import { httpClient } from '../support/http.js';

export const SECRET = `whsec_${Buffer.from('a secret of some length').toString('base64')}`;

/** An application's folder with these files, removed when the test ends. */
export function folderWith(files) {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return path;
}

/** An HTTP client with a new link to a record. */
export async function holderOf(site, role, record) {
  const secret = newSecret();
  await inWrite(site.app, 'system', (writing) => storeLink(writing, secret, { role, record }));
  return httpClient(await site.serve(), secret);
}

export const secretIn = (text) => /\/_\/link#(nfl_[\w-]+)/.exec(text)[1];

/** Posts a body with the signature that the Standard Webhooks library gives it. */
export function postSigned(url, path, content, { secret = SECRET, at = new Date() } = {}) {
  const body = typeof content === 'string' ? content : JSON.stringify(content);
  return httpClient(url).post(path, body, {
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(Math.floor(at / 1000)),
    'webhook-signature': new Webhook(secret).sign('msg_1', at, body),
  });
}

/** Every cell of every table, with the ones that `dump` leaves out. */
export async function everythingStored({ app: { database } }) {
  const names = (await database.cells(database.dialect.listTables)).flat();
  const tables = await Promise.all(names.map((name) => database.cells(`SELECT * FROM "${name}"`)));
  return tables.flat(2).join('\n');
}
