import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { ROOT } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { fileWith, items, ORDERS } from './support.js';

const node = (...args) =>
  spawn(process.execPath, ['--import', 'tsx', ...args], {
    cwd: ROOT,
    env: { ...process.env, DATABASE_URL: '' },
  });

async function ninefold(...args) {
  const child = node('src/cli/main.ts', ...args);
  const [out, err, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, out, err };
}

test('import and export', async () => {
  const { path: spec } = fileWith(items(), 'app.yaml');
  const site = await startApp(spec);
  await site.person('Cleo', ['clerk']);
  const common = ['--as', 'cleo@example.com', '--database', site.location];
  const { path } = fileWith('What,count,Colour\nPen,1,red\nInk,two,blue\n');
  const refused = await ninefold('import', spec, 'Item', path, ...common);
  expect(refused).toEqual({
    status: 1,
    out: `${path}: Columns that match no field: What, Colour.\n`,
    err: `${path}, line 3: WRONG_TYPE: Count must be a whole number, not "two".\n1 row was refused. Nothing was stored.\n`,
  });
  const mapped = ['import', spec, 'Item', path, '--map', 'What=name', '--skip', 'count', ...common];
  const checked = await ninefold(...mapped, '--dry-run', '--json');
  expect([checked.status, JSON.parse(checked.out).outcome]).toEqual([0, 'checked']);
  expect((await ninefold(...mapped)).out).toContain('Imported 2 records.');
  const exported = await ninefold(
    'export',
    spec,
    'Item',
    '--fields',
    'name',
    '--sort',
    'name',
    ...common,
  );
  expect(exported).toEqual({ status: 0, out: 'name\r\nInk\r\nPen\r\n', err: '' });
  expect((await ninefold('export', spec, 'Item')).status).toBe(2);
});

/** Imports in a process that kills itself at its nth statement, or just before or after the commit. */
const KILLED = `
import { contextOf } from './src/engine/context.ts';
import { personByEmail } from './src/engine/people.ts';
import { openStored } from './src/server/application.ts';
import { loadSpecification } from './src/spec/load.ts';
import { PipelinedConnection } from './src/store/postgres/pipeline.ts';
import { SqliteConnection } from './src/store/sqlite/connection.ts';
import { importFile } from './src/transfer/import/import.ts';
const [spec, location, path, moment] = process.argv.slice(1);
const app = await openStored(loadSpecification(spec).model, location, {});
let statements = 0;
const dieAt = (now) => String(now) === moment && process.kill(process.pid, 'SIGKILL');
const writes = [[SqliteConnection, 'run'], [PipelinedConnection, 'send'], [PipelinedConnection, 'commit']];
for (const [{ prototype }, name] of writes) {
  const write = prototype[name];
  prototype[name] = async function (sql = 'COMMIT', parameters) {
    dieAt(sql === 'COMMIT' ? 'before' : ++statements);
    const changed = await write.call(this, sql, parameters);
    if (sql === 'COMMIT') dieAt('after');
    return changed;
  };
}
const person = await personByEmail(contextOf(app, 'system'), 'chi@example.com');
await importFile(contextOf(app, person), { into: 'Order', file: { path, name: path } });
await app.database.close();`;

describe.for(DATABASES.filter(({ skip }) => !skip))('$name', (database) => {
  test('killing an import leaves the state before it or after it', async () => {
    const { path: spec } = fileWith(ORDERS, 'app.yaml');
    const site = await startApp(spec, database);
    await site.person('Chi', ['chief']);
    // More than one batch.
    const rows = Array.from({ length: 1100 }, (_, index) => `R${index % 110},Pen`);
    const { path } = fileWith(`reference,product\n${rows.join('\n')}`);
    const before = await site.dump();
    for (const moment of ['40', '1600', 'before', 'after']) {
      expect(await site.dump(), `on the way to ${moment}`).toBe(before);
      const child = node(
        '--input-type=module',
        '--eval',
        KILLED,
        spec,
        site.location,
        path,
        moment,
      );
      const [err, [, signal]] = await Promise.all([text(child.stderr), once(child, 'close')]);
      expect([signal, err]).toEqual(['SIGKILL', '']);
    }
    const tables = JSON.parse(await site.dump());
    const lines = Object.entries(tables).find(([name]) => /^Order.+lines$/.test(name))[1];
    expect([
      tables.Order.length,
      lines.length,
      tables.nf_timers.length,
      tables.nf_history.length,
    ]).toEqual([110, 1100, 110, 111]);
  });
});

test('an export or a dry run never changes the specification of a database', async () => {
  const site = await startApp(fileWith(items(), 'app.yaml').path);
  await site.person('Cleo', ['clerk']);
  const { path: newer } = fileWith(
    items().replace('note: longtext', 'note: longtext\n      added: text'),
    'app.yaml',
  );
  const common = ['--as', 'cleo@example.com', '--database', site.location];
  expect((await ninefold('export', newer, 'Item', ...common)).status).toBe(1);
  expect(
    (await ninefold('import', newer, 'Item', fileWith('name\na').path, '--dry-run', ...common))
      .status,
  ).toBe(1);
  // Had it changed, this process would be told that it is out of date.
  expect((await site.system.list('Item')).items).toEqual([]);
});
