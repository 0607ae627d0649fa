// Run by check-package.sh, in a folder where only Ninefold is installed. A component and a widget must
// load under `dev` and `serve`, and `tsc` must find a wrong field name after `ninefold types`.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { CHROMIUM } from '../test/support/available.js';

const NINEFOLD = 'node_modules/ninefold/bin/ninefold.js';
const TSC = fileURLToPath(new URL('../node_modules/typescript/bin/tsc', import.meta.url));

const component = (heading, field) => `
import { Form, useList } from 'ninefold/react';
export default function Page() {
  const { items } = useList('Note');
  return <><h2>${heading}</h2><p>{items.map((note) => note.${field})}</p><Form entity="Note" /></>;
}`;

const widget = `
import type { WidgetProps } from 'ninefold/react';
export default ({ onChange }: WidgetProps<string>) => <button type="button" onClick={() => onChange('Hello')}>Greet</button>;`;

mkdirSync('own');
writeFileSync(
  'own/app.yaml',
  `screens: { /notes: { for: [public], component: page.tsx } }
entities: { Note: { fields: { text: { type: text, widget: greet.tsx } } } }
roles: { public: { grants: [{ entity: Note, can: [read, create] }] } }`,
);
writeFileSync('own/greet.tsx', widget);
writeFileSync('own/page.tsx', component('First', 'text'));

async function running(command, work) {
  const server = spawn(process.execPath, [NINEFOLD, command, 'own', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    for await (const line of createInterface(server.stdout)) {
      const [, url] = /running at (\S+)/i.exec(line) ?? [];
      if (url) return await work(url);
    }
    assert.fail(`${command} did not start`);
  } finally {
    server.stdout.resume();
    server.kill();
    await closed;
  }
}

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ['--disable-background-networking'],
});
try {
  for (const command of ['dev', 'serve']) {
    await running(command, async (url) => {
      const page = await browser.newPage();
      await page.goto(`${url}/notes`);
      await page.getByRole('button', { name: 'Greet' }).click();
      await page.getByRole('button', { name: 'Create' }).click();
      await page.getByText('Hello').waitFor();
      writeFileSync('own/page.tsx', component('Saved', 'text'));
      await page.getByRole('heading', { name: 'Saved' }).waitFor();
      await page.close();
    });
  }
} finally {
  await browser.close();
}

const run = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });
assert.equal(run(NINEFOLD, 'types', 'own').status, 0);
assert.equal(run(TSC, '-p', 'own').stdout, '');
writeFileSync('own/page.tsx', component('Saved', 'txet'));
assert.match(run(TSC, '-p', 'own').stdout, /error TS\d+: Property 'txet' does not exist/);
console.log('A component and a widget load under dev and serve, and are type-checked.');
