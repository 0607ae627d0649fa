import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { load, open, Refusal } from '../../src/index.ts';
import { openDatabase } from '../../src/store/open.ts';
import { onEachDatabase, temporaryFolder } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { launch, runCommand } from '../support/process.js';

function copyOfExpenses() {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  cpSync('examples/expenses/app.yaml', join(path, 'app.yaml'));
  return path;
}

onEachDatabase((kind) => {
  async function start() {
    const { location, remove } = await kind.create();
    onTestFinished(remove);
    const folder = copyOfExpenses();
    const args = (command, more) => [
      ...command.split(' '),
      folder,
      '--database',
      location,
      ...more,
    ];
    return {
      folder,
      location,
      run: (command, ...more) => runCommand(args(command, more)),
      serve: () => launch(args('serve', ['--port', '0'])),
    };
  }

  test('people are added, work with a token, and find their records after a restart', async () => {
    const { run, serve } = await start();
    const add = (name, ...more) =>
      run('user add', '--name', name, '--email', `${name}@example.com`, '--json', ...more);
    expect(JSON.parse((await add('mia', '--role', 'manager')).out)).toEqual({
      id: expect.any(String),
      token: null,
    });
    const first = serve();
    const url = await first.address();
    expect(first.out).toMatch(`${url}/_/setup#`);
    const { token } = JSON.parse(
      (await add('eve', '--role', 'employee', '--set', 'manager=mia@example.com', '--token')).out,
    );
    expect(
      (await httpClient(url, token).post('/api/records/Claim', { purpose: 'Trip' })).status,
    ).toBe(201);
    expect(await add('eve')).toMatchObject({
      status: 1,
      out: '',
      err: expect.stringContaining('DUPLICATE'),
    });
    expect(await add('tom', '--role', 'finanse')).toMatchObject({
      status: 1,
      err: expect.stringContaining('`finance`'),
    });
    expect(await add('tom', '--set', 'manager=nobody')).toMatchObject({
      status: 1,
      err: expect.stringContaining('does not exist'),
    });
    const link = /#(\S+)/.exec((await run('user link', '--email', 'eve@example.com')).out)[1];
    expect(
      (
        await httpClient(url).post('/api/password/reset', {
          token: link,
          password: 'a good password',
        })
      ).body.name,
    ).toBe('eve');
    expect(await first.stop()).toBe(0);
    expect(
      (await httpClient(await serve().address(), token).get('/api/records/Claim')).body.items,
    ).toHaveLength(1);
  });

  test('a newer specification makes the older process unavailable', async () => {
    const { folder, serve } = await start();
    const older = httpClient(await serve().address());
    writeFileSync(
      join(folder, 'app.yaml'),
      readFileSync(join(folder, 'app.yaml'), 'utf8').replace('60.00', '70.00'),
    );
    const newer = httpClient(await serve().address());
    expect([(await newer.get('/healthz')).status, (await older.get('/healthz')).status]).toEqual([
      200, 503,
    ]);
    expect((await older.get('/api/app')).body.code).toBe('UNAVAILABLE');
  });

  test('a database from a later release is left alone', async () => {
    const { location, run } = await start();
    await run('user add', '--name', 'Ada', '--email', 'ada@example.com');
    const database = await openDatabase(location);
    await database.transaction((transaction) =>
      transaction.run("UPDATE nf_meta SET value = '999' WHERE name = 'format'"),
    );
    await database.close();
    expect(await run('serve', '--port', '0')).toMatchObject({
      status: 1,
      err: expect.stringContaining('newer Ninefold'),
    });
  });

  test('a program loads, serves, reads and writes as an actor', async () => {
    const { folder, location } = await start();
    const application = await open(load(folder), { database: location, env: {} });
    await application.system.create('User', {
      name: 'Eve',
      email: 'eve@example.com',
      roles: ['employee'],
    });
    const eve = application.as('eve@example.com');
    const { id } = await eve.create('Claim', { purpose: 'Trip' });
    await expect(eve.do('Claim', id, 'submit')).rejects.toMatchObject({
      code: 'EMPTY_CLAIM',
      status: 422,
    });
    await expect(application.visitor.get('Claim', id)).rejects.toBeInstanceOf(Refusal);
    await expect(application.as('nobody@example.com').list('Claim')).rejects.toMatchObject({
      code: 'UNAUTHENTICATED',
    });
    expect((await fetch(`${await application.serve({ port: 0 })}/healthz`)).status).toBe(200);
    await application.close();
    await expect(open(load(join(folder, 'nothing')))).rejects.toThrow('file-not-found');
  });
});

test('what stops a server from starting is said without a stack', async () => {
  const folder = copyOfExpenses();
  writeFileSync(
    join(folder, 'notes.txt'),
    'These are not records, but they are long enough to be read as a header.',
  );
  mkdirSync(join(folder, 'folder.db'));
  const { port } = new URL(await launch(['serve', folder, '--port', '0']).address());
  expect(existsSync(join(folder, '.ninefold/data.db'))).toBe(true);
  for (const [status, cause, args, env] of [
    [1, 'in use', ['--port', port]],
    [2, '--port', ['--port', '70000']],
    [1, 'not a SQLite database', ['--database', join(folder, 'notes.txt')]],
    [1, 'Cannot open', ['--database', join(folder, 'folder.db')]],
    [1, 'SQLite file or a postgres:// URL', ['--database', 'mysql://localhost/records']],
    [1, 'PUBLIC_URL', [], { PUBLIC_URL: 'example.com' }],
    [1, 'SMTP_URL', [], { SMTP_URL: 'hunter2@mail' }],
  ]) {
    const result = await runCommand(['serve', folder, ...args], { env });
    expect(result, cause).toMatchObject({ status, err: expect.stringContaining(cause) });
    expect(result.err).not.toMatch(/^\s+at |hunter2/m);
  }
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toMatch(/^These are not records/);
});

test('where the link could not make an administrator, serve names the command that can', async () => {
  const folder = copyOfExpenses();
  const entities = 'entities: { User: { fields: { desk: { type: text, required: true } } } }';
  writeFileSync(join(folder, 'app.yaml'), entities);
  const server = launch(['serve', folder, '--port', '0']);
  await server.address();
  expect(server.out).toContain('--role admin --set desk=VALUE');
  expect(server.out).not.toContain('/_/setup');
  const person = ['--email', 'ada@example.com', '--name', 'Ada', '--role', 'admin'];
  expect((await runCommand(['user', 'add', folder, ...person, '--set', 'desk=4'])).status).toBe(0);
});

test.each([
  ['user link', '--email', 'eve@example.com'],
  ['export', 'Claim', '--as', 'eve@example.com'],
  ['import', 'Claim', 'claims.csv', '--as', 'eve@example.com'],
])('%s makes no database at a mistyped path', async (command, ...more) => {
  const folder = copyOfExpenses();
  const typo = join(folder, 'dtaa.db');
  const result = await runCommand([...command.split(' '), folder, ...more, '--database', typo]);
  expect(result).toMatchObject({ status: 1, err: expect.stringContaining('There is no database') });
  expect(existsSync(typo)).toBe(false);
});
