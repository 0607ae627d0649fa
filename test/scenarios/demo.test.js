import { expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { readComments } from '../../src/engine/comments.ts';
import { contextOf, entityNamed } from '../../src/engine/context.ts';
import { openApp } from '../../src/engine/open.ts';
import { playDemo } from '../../src/scenarios/demo.ts';
import { openScratchDatabase } from '../../src/store/open.ts';
import { folderWith } from '../spec/support.js';
import { MODEL } from './support.js';

const PRESENT = Date.parse('2026-06-20T12:00:00Z');
const MINUTE = 60_000;
const PEOPLE = 'people: { eve: { roles: [worker] } }\nsetup:\n';

async function played(text) {
  const database = await openScratchDatabase();
  onTestFinished(() => database.close());
  const folder = folderWith(text === undefined ? {} : { 'demo.yaml': text });
  const diagnostics = await playDemo(MODEL, database, folder, PRESENT);
  const app = await openApp(MODEL, database);
  const { items } = await clientFor(app, () => 'system').list('Job', { sort: 'createdAt' });
  return { app, diagnostics, jobs: items };
}

test('a demo starts in the past, spaces its steps and ends at the present', async () => {
  const create = '  - { as: eve, create: Job }\n';
  const { diagnostics, jobs } = await played(
    `${PEOPLE}${create}  - { wait: 10d }\n${create}${create}`,
  );
  expect(diagnostics).toEqual([]);
  const [first, second, third] = jobs.map(({ createdAt }) => PRESENT - Date.parse(createdAt));
  expect(Math.round(first / (24 * 60 * MINUTE))).toBe(10);
  expect(second - third).toBeGreaterThan(MINUTE);
  expect(third).toBeGreaterThan(0);
  expect(third).toBeLessThan(5 * MINUTE);
});

test('a comment is stored under its author', async () => {
  const steps = '  - { as: eve, create: Job, name: a }\n  - { as: eve, comment: $a, text: 1.50 }';
  const { app, jobs } = await played(PEOPLE + steps);
  const comments = await readComments(
    contextOf(app, 'system'),
    entityNamed(app, 'Job'),
    jobs[0].id,
    {},
  );
  expect(comments.items).toMatchObject([{ by: { title: 'Eve' }, text: '1.50' }]);
});

test.each([undefined, '', '# Nothing yet\n'])(
  'without steps (%j) nothing happens',
  async (text) => {
    expect(await played(text)).toMatchObject({ diagnostics: [], jobs: [] });
  },
);

test.each([
  ['unexpected-error', 1, '  - { as: eve, create: Job, values: { count: 13 } }'],
  ['invalid-value', 0, '  - { broken: noBargains, on: $job }'],
  ['unknown-entity', 0, '  - { as: eve, create: Jbo }'],
  ['wait-too-long', 0, '  - { wait: 9000000d }'],
  ['unknown-key', 0, 'clock: 2026-01-01T00:00:00Z'],
  ['unknown-key', 0, 'scenarios: {}'],
  ['yaml-syntax', 0, '  - { as: eve'],
])('%s is reported, and leaves %i jobs', async (code, kept, rest) => {
  const { diagnostics, jobs } = await played(
    `${PEOPLE}  - { as: eve, create: Job, name: job }\n${rest}`,
  );
  expect(diagnostics).toMatchObject([{ code, file: 'demo.yaml', line: 4 }]);
  expect(jobs).toHaveLength(kept);
});
