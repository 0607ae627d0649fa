import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../src/analysis/diff/diff.ts';
import { checkTemplates } from '../../src/server/documents/check.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { ninefold } from '../migration/support.js';
import { modelOf, startApp } from '../support/app.js';
import { BILLING, billingCopy } from './support.js';

async function faultsIn({ path }) {
  const loaded = loadSpecification(path);
  // All cases share one process of Typst, which belongs to a folder.
  return [...loaded.diagnostics, ...(await checkTemplates({ ...loaded, folder: BILLING }))];
}

test.each([
  ['keptOn: issue', 'keptOn: isue', 'isue'],
  ['template: invoice.typ', 'template: ../invoice.typ', "inside the application's folder"],
  ['template: invoice.typ', 'template: none.typ', 'There is no file `none.typ`'],
  ['start: =record.dueOn', 'start: =record.total', 'Expected a date or a time'],
  ["=record.callAt + duration('30m')", '=record.dueOn', 'as `start` is'],
  ['      reminder:\n', '      reminder:\n        qr: { a: b }\n', 'beside `calendar`'],
  ['      reminder:\n', '      empty: {}\n      reminder:\n', 'no content'],
])('a faulty document is reported: %s, %s', async (old, text, message) => {
  const folder = billingCopy();
  folder.replace('app.yaml', old, text);
  expect(await faultsIn(folder)).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});

test('check tries each template, and points at its fault', async () => {
  const folder = billingCopy();
  expect(await faultsIn(folder)).toEqual([]);
  folder.write('invoice.typ', 'Dear\n#values.custmer');
  expect(
    await ninefold('check', folder.path, '--json').then(({ status, out }) => ({
      status,
      ...JSON.parse(out),
    })),
  ).toMatchObject({
    status: 1,
    diagnostics: [
      { code: 'faulty-template', line: 2, message: expect.stringContaining('custmer') },
    ],
  });
});

test('a template reads the files that it names in its folder, and no others', async () => {
  const [folder, outside] = [billingCopy(), billingCopy()];
  const secret = join(outside.path, 'parts.typ');
  folder.write('.env', 'SECRET=1');
  symlinkSync(secret, join(folder.path, 'link.txt'));
  const reading = (path) => {
    folder.write('invoice.typ', `#read(${path})`);
    return faultsIn(folder);
  };
  expect(await reading('"parts.typ"')).toEqual([]);
  for (const path of [
    '".env"',
    '"link.txt"',
    `"${secret}"`,
    `"../../../../../../..${secret}"`,
    '"app" + ".yaml"',
  ])
    expect(await reading(path), path).toMatchObject([
      { code: 'faulty-template', severity: 'error' },
    ]);
});

test('a package is refused before Typst runs', () => {
  const folder = billingCopy();
  folder.write('parts.typ', '#import "@local/shapes:1.0.0": *');
  expect(loadSpecification(folder.path).diagnostics).toMatchObject([
    { message: expect.stringContaining('templates use no network') },
  ]);
});

test('diff names what changes in a document', async () => {
  const folder = billingCopy();
  folder.write('parts.typ', '#let greeting = "Hello"');
  folder.replace('app.yaml', 'keptOn: issue', 'keptOn: reopen');
  folder.replace('app.yaml', 'note: =record.note', 'note: =record.margin');
  folder.replace('app.yaml', '      call:', '      phone:');
  expect(
    (await diff(modelOf(BILLING), modelOf(folder.path))).map(({ message }) => message).sort(),
  ).toEqual([
    'The `keptOn` of the document `original` of Invoice changes from `issue` to `reopen`.',
    'The `values.note` of the document `copy` of Invoice changes from `record.note` to `record.margin`.',
    'The document `call` of Invoice is removed.',
    'The document `phone` of Invoice is new.',
    'The template of the document `original` of Invoice changes.',
  ]);
});

test('the handbook and OpenAPI name the documents', async () => {
  const site = await startApp(BILLING);
  const clerk = await site.http(await site.person('Clerk', ['clerk']));
  const helper = await site.http(await site.person('Helper', ['helper']));
  expect((await clerk.get('/api/handbook')).text).toContain('It is fixed when “Issue” first runs');
  expect((await clerk.get('/api/handbook')).text).toContain('Margin');
  expect((await helper.get('/api/handbook')).text).not.toContain('Margin');
  const { paths } = (await clerk.get('/api/openapi.json')).body;
  expect(paths['/api/records/Invoice/{id}/documents/{name}'].get.description).toContain(
    '`reminder` (iCalendar)',
  );
  expect(paths['/api/documents/Customer/{name}']).toBeUndefined();
});
