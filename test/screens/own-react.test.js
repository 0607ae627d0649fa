import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleComponents } from '../../src/server/components/bundle.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { folderWith } from '../spec/support.js';
import { ROOT } from '../support/available.js';
import { runCommand } from '../support/process.js';

const APP = 'screens:\n  /: { for: [public], component: page.tsx }\n';

test.for([
  [
    'a syntax error',
    "const größe = 1;\nexport default () => <p title='ü'>{größe +}</p>;",
    'page.tsx:2:43',
  ],
  ['a missing import', "import './gone.ts';\nexport default () => null;", 'page.tsx:1:8'],
  [
    'a hook that does not exist',
    "import { useLists } from 'ninefold/react';\nexport default useLists;",
    'page.tsx:1:10',
  ],
  [
    "the server's library",
    "import { open } from 'ninefold';\nexport default open;",
    'page.tsx:1:22',
  ],
  ['no default export', 'export const Page = () => null;', 'page.tsx:1:1'],
])('%s is a diagnostic', async ([, source, place]) => {
  const folder = folderWith({ 'app.yaml': APP, 'page.tsx': source });
  const { bundles, diagnostics } = await bundleComponents(loadSpecification(folder));
  expect(bundles).toBeUndefined();
  expect(
    diagnostics.map(({ code, file, line, column }) => `${code} ${file}:${line}:${column}`),
  ).toEqual([`faulty-component ${place}`]);
});

test('`check` fails on one, and `serve` stops before it touches the database', async () => {
  const folder = folderWith({ 'app.yaml': APP, 'page.tsx': 'export default <' });
  expect(await runCommand(['check', folder])).toMatchObject({
    status: 1,
    out: expect.stringContaining('faulty-component'),
  });
  expect(await runCommand(['serve', folder, '--port', '0'])).toMatchObject({
    status: 1,
    err: expect.stringContaining('page.tsx:1'),
  });
  expect(existsSync(join(folder, '.ninefold'))).toBe(false);
});

/** A copy of an example, with the packages that installing Ninefold would put beside it. */
async function typedCopyOf(example) {
  const folder = folderWith();
  cpSync(join(ROOT, 'examples', example), folder, {
    recursive: true,
    filter: (path) => !path.endsWith('.ninefold'),
  });
  mkdirSync(join(folder, 'node_modules/@types'), { recursive: true });
  symlinkSync(ROOT, join(folder, 'node_modules/ninefold'), 'junction');
  symlinkSync(
    join(ROOT, 'node_modules/@types/react'),
    join(folder, 'node_modules/@types/react'),
    'junction',
  );
  expect((await runCommand(['types', folder])).status).toBe(0);
  return folder;
}

function typeErrorsIn(cwd) {
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--pretty', 'false'];
  const { stdout } = spawnSync(process.execPath, tsc, { cwd, encoding: 'utf8' });
  return stdout.split('\n').filter((line) => /error TS/.test(line));
}

test.for(['booking', 'conduit', 'hiring'])('the code of %s fits its types', async (example) => {
  expect(typeErrorsIn(await typedCopyOf(example))).toEqual([]);
});

test('a wrong name or value fails `tsc`, in hooks, components and the library', async () => {
  const folder = await typedCopyOf('booking');
  const mistakes = [
    "useList('Slots');",
    "useList('Slot').items[0]?.fre;",
    "useWrites('Booking').create({ slot: 'a', name: 'b' });",
    "useWrites('Booking').update({ id: 'a' }, { startsAt: 'now' });",
    "useWrites('Booking').do({ id: 'a' }, 'cancle');",
    "useWrites('Booking').do({ id: 'a' }, 'move', { slto: 'b' });",
    '<Table entity="Slot" columns={["fre"]} />;',
    "client.get('Booking', 'a').then((it) => it.state === 'confirmd');",
    "client.create('Voucher', { code: 5, discount: '0.1' });",
  ];
  const head =
    "import { Table, useList, useWrites } from 'ninefold/react'; declare const client: import('ninefold').Client;";
  appendFileSync(join(folder, 'wrong.tsx'), [head, ...mistakes].join('\n'));
  const lines = typeErrorsIn(folder).map((error) => Number(/^wrong.tsx\((\d+)/.exec(error)?.[1]));
  expect(lines).toEqual(mistakes.map((_, index) => index + 2));
});

test('`types` replaces no file that it did not write', async () => {
  const folder = folderWith({
    'app.yaml': 'ninefold: 1\n',
    'mine.d.ts': 'mine',
    'tsconfig.json': '{}',
  });
  expect((await runCommand(['types', folder, '--out', join(folder, 'mine.d.ts')])).status).toBe(1);
  for (const _ of ['first', 'again']) expect((await runCommand(['types', folder])).status).toBe(0);
  expect(
    ['mine.d.ts', 'tsconfig.json'].map((name) => readFileSync(join(folder, name), 'utf8')),
  ).toEqual(['mine', '{}']);
});
