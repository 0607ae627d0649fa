import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../spec/support.js';
import { POSTGRES_URL, ROOT } from '../support/available.js';
import { APP, fileWith } from './support.js';

function ninefoldTest(...args) {
  const options = { cwd: ROOT, encoding: 'utf8', env: { ...process.env, DATABASE_URL: '' } };
  return spawnSync(
    process.execPath,
    ['--import', 'tsx', 'src/cli/main.ts', 'test', ...args],
    options,
  );
}

const application = () =>
  folderWith({
    'app.yaml': APP,
    'scenarios/bad.yaml': fileWith('{ list: Jbo }'),
    'scenarios/good.yml': fileWith('{ as: eve, list: Job, count: 1 }'),
    'scenarios/wrong.yaml': fileWith('{ as: eve, read: $job, expect: { title: Door } }'),
    'scenarios/notes.txt': 'Not a scenario',
    'data.db': 'Precious',
  });

test('it goes on after a bad file, shows each failure and ends with the score', () => {
  const { status, stdout } = ninefoldTest(application());
  expect(stdout).toContain('bad.yaml:6:15: error unknown-entity');
  expect(stdout).toContain(
    'wrong.yaml:6:7: error wrong-value: `title`: expected "Door", actual "Gate".',
  );
  expect(stdout).toMatch(/\n1 passed, 2 failed\n$/);
  expect(status).toBe(1);
});

test('--json prints one document', () => {
  const folder = application();
  const { status, stdout } = ninefoldTest(
    folder,
    join(folder, 'scenarios'),
    'absent.yaml',
    '--json',
  );
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 1,
    failed: 3,
    scenarios: [
      { name: 'it', line: 5, passed: true, failures: [] },
      { passed: false, failures: [{ line: 6, expected: '"Door"', actual: '"Gate"' }] },
    ],
    diagnostics: [{ code: 'unknown-entity' }, { code: 'file-not-found' }],
  });
  expect(status).toBe(1);
});

test('a SQLite file that is named is left as it is', () => {
  const folder = application();
  const database = join(folder, 'data.db');
  const { status, stdout } = ninefoldTest(folder, 'scenarios/good.yml', '--database', database);
  expect([status, stdout]).toEqual([0, 'pass  it\n1 passed, 0 failed\n']);
  expect(readFileSync(database, 'utf8')).toBe('Precious');
});

test('a faulty specification fails', () => {
  const { status, stdout } = ninefoldTest(folderWith({ 'app.yaml': 'entites: {}' }), '--json');
  expect(JSON.parse(stdout)).toMatchObject({ failed: 1, diagnostics: [{ code: 'unknown-key' }] });
  expect(status).toBe(1);
});

test.skipIf(!POSTGRES_URL)('it runs on the PostgreSQL that is named', () => {
  const run = (url) => ninefoldTest('examples/expenses', '--database', url);
  expect(run(POSTGRES_URL)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\n6 passed, 0 failed\n$/),
  });
  const absent = Object.assign(new URL(POSTGRES_URL), { pathname: '/no_such_database' });
  const { status, stderr } = run(absent.href);
  expect(stderr).toContain('no_such_database');
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
});
