import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { run as runCommand } from '../../src/cli/run.ts';
import { folderWith } from '../spec/support.js';
import { POSTGRES_URL } from '../support/available.js';
import { APP, fileWith } from './support.js';

async function ninefold(...args) {
  const [out, errors] = [[], []];
  vi.stubEnv('DATABASE_URL', '');
  vi.spyOn(console, 'log').mockImplementation((text = '') => out.push(text, '\n'));
  vi.spyOn(console, 'error').mockImplementation((text) => errors.push(text, '\n'));
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => out.push(text));
  const status = await runCommand(args).finally(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });
  return { status, stdout: out.join(''), stderr: errors.join('') };
}

const ninefoldTest = (...args) => ninefold('test', ...args);

const application = () =>
  folderWith({
    'app.yaml': APP,
    'scenarios/bad.yaml': fileWith('{ list: Jbo }'),
    'scenarios/good.yml': fileWith('{ as: eve, list: Job, count: 1 }'),
    'scenarios/wrong.yaml': fileWith('{ as: eve, read: $job, expect: { title: Door } }'),
    'scenarios/notes.txt': 'Not a scenario',
    'data.db': 'Precious',
  });

test('it goes on after a bad file, shows each failure and ends with the score', async () => {
  const { status, stdout } = await ninefoldTest(application());
  expect(stdout).toContain('bad.yaml:6:15: error unknown-entity');
  expect(stdout).toContain(
    'wrong.yaml:6:7: error wrong-value: `title`: expected "Door", actual "Gate".',
  );
  expect(stdout).toMatch(/\n1 passed, 2 failed\n$/);
  expect(status).toBe(1);
});

test('--json prints one document', async () => {
  const folder = application();
  const { status, stdout } = await ninefoldTest(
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

test('a SQLite file that is named is left as it is', async () => {
  const folder = application();
  const database = join(folder, 'data.db');
  const { status, stdout } = await ninefoldTest(
    folder,
    'scenarios/good.yml',
    '--database',
    database,
  );
  expect([status, stdout]).toEqual([0, 'pass  it\n1 passed, 0 failed\n']);
  expect(readFileSync(database, 'utf8')).toBe('Precious');
});

test('a faulty specification fails', async () => {
  const { status, stdout } = await ninefoldTest(
    folderWith({ 'app.yaml': 'entites: {}' }),
    '--json',
  );
  expect(JSON.parse(stdout)).toMatchObject({ failed: 1, diagnostics: [{ code: 'unknown-key' }] });
  expect(status).toBe(1);
});

test.skipIf(!POSTGRES_URL)('it runs on the PostgreSQL that is named', async () => {
  const run = (url) =>
    ninefoldTest('examples/expenses', 'scenarios/approval.yaml', '--database', url);
  expect(await run(POSTGRES_URL)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\n8 passed, 0 failed\n$/),
  });
  const absent = Object.assign(new URL(POSTGRES_URL), { pathname: '/no_such_database' });
  const { status, stderr } = await run(absent.href);
  expect(stderr).toContain('no_such_database');
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
});

test('--coverage lists what is missing, and fails nothing', async () => {
  const args = [application(), 'scenarios/good.yml', '--coverage'];
  const { status, stdout } = await ninefoldTest(...args);
  expect(stdout).toMatch(/app\.yaml:\d+:7: The transition Job\.start never runs\./);
  expect(stdout).toMatch(
    /0 of 6 transitions, 0 of 2 rules, 2 of 2 grants\.\n\n1 passed, 0 failed\n$/,
  );
  expect(status).toBe(0);
  const { coverage } = JSON.parse((await ninefoldTest(...args, '--json')).stdout);
  expect(coverage.gaps).toHaveLength(8);
  expect(coverage.gaps[0]).toMatchObject({ kind: 'transition', entity: 'Job', name: 'start' });
});

describe('explore', () => {
  const promising = (never) =>
    folderWith({
      'app.yaml': `entities: { Job: { fields: { size: { type: integer, min: 0 } } } }
rules: { Job: { sane: { never: ${never} } } }
roles: { worker: { grants: [{ entity: Job, can: [read, create] }] } }`,
    });

  test('a broken promise exits with 1, and its file passes `test`', async () => {
    const folder = promising('record.size == 13');
    const out = join(folder, 'new/found.yaml');
    const { status, stdout } = await ninefold('explore', folder, '--steps', '500', '--out', out);
    expect(stdout).toContain('app.yaml:2:17: error broken-promise');
    expect(status).toBe(1);
    expect(await ninefoldTest(folder, out)).toMatchObject({
      status: 0,
      stdout: 'pass  the promise sane is broken\n1 passed, 0 failed\n',
    });
  });

  test('--json prints one document, and the file has a default place', async () => {
    const folder = promising('record.size == 13');
    const result = JSON.parse((await ninefold('explore', folder, '--steps=500', '--json')).stdout);
    const scenario = readFileSync(join(folder, '.ninefold/finding.yaml'), 'utf8');
    expect(result).toMatchObject({ seed: 1, diagnostics: [{ code: 'broken-promise', scenario }] });
    expect(readFileSync(result.file, 'utf8')).toBe(scenario);
  });

  test('finding nothing exits with 0, writes nothing and claims no proof', async () => {
    const folder = promising('record.size < 0');
    const { status, stdout } = await ninefold('explore', folder, '--steps', '60');
    expect(stdout).toMatch(/^Tried 60 steps.*not a proof\.\n$/s);
    expect([status, existsSync(join(folder, '.ninefold'))]).toEqual([0, false]);
  });

  test.each([
    ['--seconds', 'soon', 'above 0'],
    ['--seconds', '0', 'above 0'],
    ['--steps', '1.5', 'whole number'],
    ['--seed', 'x', 'whole number'],
    ['--out', 'app.yaml', 'part of the specification'],
    ['--out', '.', 'is a folder'],
  ])('%s %s is wrong usage', async (option, value, complaint) => {
    const folder = promising('record.size == 13');
    const given = option === '--out' ? join(folder, value) : value;
    const { status, stderr } = await ninefold('explore', folder, option, given);
    expect([status, stderr]).toEqual([2, expect.stringContaining(complaint)]);
  });

  test('a file that cannot be written loses no finding', async () => {
    const folder = promising('record.size == 13');
    const result = await ninefold(
      'explore',
      folder,
      '--steps=500',
      '--out',
      join(folder, 'app.yaml/x'),
    );
    expect(result.stdout).toContain('{ broken: sane, on: $job1 }');
    expect([result.status, result.stderr]).toEqual([
      1,
      expect.stringContaining('cannot be written'),
    ]);
  });
});
