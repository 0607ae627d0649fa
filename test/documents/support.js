import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../support/available.js';
import { temporaryFolder } from '../support/databases.js';

export const BILLING = join(ROOT, 'test/documents/billing');

/** A copy of the application, for a test that changes its files. */
export function billingCopy() {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  cpSync(BILLING, path, { recursive: true });
  return {
    path,
    write: (name, text) => writeFileSync(join(path, name), text),
    replace(name, old, text) {
      this.write(name, readFileSync(join(path, name), 'utf8').replaceAll(old, text));
    },
  };
}

export const documentPath = ({ id }, name) => `/api/records/Invoice/${id}/documents/${name}`;

/** Gives `{ status, headers, bytes }`, and the `detail` of a refusal. */
export async function download({ url, token }, path) {
  const response = await fetch(url + path, {
    headers: token && { authorization: `Bearer ${token}` },
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const { status, headers } = response;
  return { status, headers, bytes, detail: response.ok ? undefined : JSON.parse(bytes).detail };
}

/** The text of each page, as poppler reads it. */
export function pagesOf({ bytes, detail }) {
  if (detail) throw new Error(detail);
  const text = execFileSync('pdftotext', ['-layout', '-', '-'], { input: bytes }).toString();
  return text
    .split('\f')
    .slice(0, -1)
    .map((page) => page.replace(/\s+/g, ' ').trim());
}

export function qrCodeIn({ bytes }) {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  execFileSync('pdftoppm', ['-r', '150', '-png', '-singlefile', '-', join(path, 'page')], {
    input: bytes,
  });
  const options = ['--quiet', '--raw', '--oneshot', '--nodbus', '-Sbinary'];
  return execFileSync('zbarimg', [...options, join(path, 'page.png')]).toString();
}
