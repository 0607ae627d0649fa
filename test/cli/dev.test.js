import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../src/store/open.ts';
import { NOTES_DEMO, notes, notesFolder } from '../support/notes.js';
import { launch, runCommand } from '../support/process.js';
import { eventually } from '../support/receivers.js';

const OUTCOME = /Loaded the specification|keeps running/g;
const MINE = ['From the demo', 'Mine'];
const withPerson = (line) => NOTES_DEMO.replace('setup:', `  ${line}\nsetup:`);

/** The real command, used as the demo's first person. */
async function start(folder) {
  const running = launch(['dev', folder.path, '--port', '0']);
  const url = await running.address();
  let cookie = '';
  async function send(path, body) {
    const headers = { cookie, 'content-type': 'application/json' };
    const method = body ? 'POST' : 'GET';
    const reply = await fetch(`${url}/api${path}`, { method, headers, body: JSON.stringify(body) });
    cookie = reply.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    return { status: reply.status, ...(reply.status === 204 ? {} : await reply.json()) };
  }
  const state = async () => (await send('/app')).dev;
  const signIn = async () => send('/dev/session', { id: (await state()).people[0].id });
  const outcomes = () => running.out.match(OUTCOME).length;
  return {
    running,
    send,
    state,
    signIn,
    backups: async () => (await send('/dev/backups')).items.map(({ name }) => name),
    people: async () => (await state()).people.map(({ name }) => name),
    async values(field = 'text') {
      await signIn();
      return (await send('/records/Note?sort=createdAt')).items.map((note) => note[field]);
    },
    /** Without a text, the file is removed. */
    async save(name, text) {
      const before = outcomes();
      if (text === undefined) rmSync(join(folder.path, name));
      else folder.write(name, text);
      await eventually(() => expect(outcomes()).toBeGreaterThan(before));
      return state();
    },
  };
}

async function inUse() {
  const folder = notesFolder();
  onTestFinished(folder.remove);
  const dev = await start(folder);
  await dev.signIn();
  expect((await dev.send('/records/Note', { title: 'First', text: 'Mine' })).status).toBe(201);
  return { folder, dev, home: join(folder.path, '.ninefold') };
}

test('no edit of the demo costs data, and its new people are added once', async () => {
  const { dev } = await inUse();
  const broken = await dev.save('demo.yaml', NOTES_DEMO.replace('setup', 'setpu'));
  expect(broken.diagnostics).toMatchObject([{ file: 'demo.yaml', severity: 'error' }]);
  const added = await dev.save('demo.yaml', withPerson('bo: { roles: [writer] }'));
  expect([added.diagnostics, added.changedDemo]).toEqual([[], undefined]);
  expect(await dev.people()).toEqual(['Una', 'Bo']);

  const readdressed = await dev.save('demo.yaml', withPerson('bo: { email: b@example.org }'));
  expect(readdressed.changedDemo).toBeDefined();
  const otherSteps = await dev.save('demo.yaml', withPerson('cy: {}').replace('From', 'Of'));
  expect(otherSteps.changedDemo).toBeDefined();
  await dev.save('demo.yaml');
  expect(await dev.people()).toEqual(['Una', 'Bo', 'Cy']);
  expect(await dev.values()).toEqual(MINE);
});

test('lossy, blocked and broken saves in a row leave the last good version running', async () => {
  const { dev } = await inUse();
  await dev.save('app.yaml', `# Only a comment\n${notes()}`);
  const { refused } = await dev.save('app.yaml', notes('body: text'));
  expect(refused.changes).toContainEqual(
    expect.objectContaining({ effect: 'loss', help: expect.stringContaining('`was: text`') }),
  );
  expect(dev.running.out).toContain('`was: text`');
  const blocked = await dev.save(
    'app.yaml',
    notes().replace('title: text', 'title: { type: text, unique: true }'),
  );
  expect(blocked.refused.changes.map(({ effect }) => effect)).toContain('blocked');
  await dev.save('app.yaml', 'entities: [');
  expect(await dev.send('/dev/start-over', {})).toMatchObject({ code: 'WRONG_STATE' });
  await dev.save('app.yaml', 'ninefold: 1\n');
  expect((await dev.send('/dev/migrate', { allowLossFor: true })).code).toBe('BAD_REQUEST');
  // Consent to the loss of one field is no consent to the loss of everything.
  await dev.send('/dev/migrate', { allowLossFor: refused.revision });
  await dev.save('demo.yaml', withPerson('bo: {}'));
  expect(await dev.values()).toEqual(MINE);
  expect(await dev.people()).toEqual(['Una', 'Bo']);

  const mended = await dev.save('app.yaml', notes('body: { type: text, was: text }'));
  expect([mended.refused, mended.diagnostics]).toEqual([undefined, []]);
  expect(await dev.values('body')).toEqual(MINE);
  expect(await dev.backups()).toEqual([]);
});

test('edits made while it was stopped cost no data either', async () => {
  const { dev, folder } = await inUse();
  await dev.running.stop('SIGKILL');
  folder.write('demo.yaml', 'people: [');
  for (const text of [notes('body: text'), 'entities: [', notes()]) {
    folder.write('app.yaml', text);
    const again = await start(folder);
    expect(await again.values()).toEqual(MINE);
    expect('refused' in (await again.state())).toBe(text.includes('body'));
    expect(await again.running.stop()).toBe(0);
  }
});

test('every start over and every restore leaves a backup of its own', async () => {
  const { dev, folder, home } = await inUse();
  await Promise.all([dev.send('/dev/start-over', {}), dev.send('/dev/start-over', {})]);
  expect(await dev.values()).toEqual(['From the demo']);
  const [, mine] = await dev.backups();
  expect(mine).toMatch(/^before-start-over-\d{8}T\d+Z\.backup$/);

  folder.write('.ninefold/cut.backup', readFileSync(join(home, mine)).subarray(0, -20));
  expect((await dev.send('/dev/restore', { name: 'cut.backup' })).detail).toContain('damaged');
  expect(await dev.send('/dev/restore', { name: '../app.yaml' })).toMatchObject({
    code: 'NOT_FOUND',
  });
  for (const name of [undefined, 7, 'a\0b'])
    expect(await dev.send('/dev/restore', { name })).toMatchObject({ code: 'BAD_REQUEST' });
  rmSync(join(home, 'cut.backup'));
  await dev.signIn();
  await dev.send('/records/Note', { text: 'Later' });
  await dev.send('/dev/restore', { name: mine });
  expect(await dev.values()).toEqual(MINE);
  const backups = await dev.backups();
  expect(backups).toHaveLength(3);
  await dev.send('/dev/restore', { name: backups[0] });
  expect(await dev.values()).toEqual(['From the demo', 'Later']);
});

test('a database that is open elsewhere, or from a newer version, is left alone', async () => {
  const { dev, folder, home } = await inUse();
  const other = await openDatabase(join(home, 'dev.db'));
  await other.cells('SELECT 1 FROM nf_meta');
  expect((await dev.send('/dev/start-over', {})).detail).toContain('Another program');
  expect(await dev.values()).toEqual(MINE);
  await dev.running.stop();
  await other.transaction((it) => it.run("UPDATE nf_meta SET value = '999' WHERE name = 'format'"));
  await other.close();
  cpSync(join(home, 'dev.db'), join(home, 'copy.db'));
  const { status, err } = await runCommand(['dev', folder.path, '--port', '0']);
  expect([status, err]).toEqual([1, expect.stringContaining('newer Ninefold')]);
  expect(readFileSync(join(home, 'dev.db')).equals(readFileSync(join(home, 'copy.db')))).toBe(true);
});

test('a demo that starts out broken is played once it is mended', async () => {
  const folder = notesFolder();
  onTestFinished(folder.remove);
  folder.write('demo.yaml', 'people: [');
  const dev = await start(folder);
  await dev.save('demo.yaml', NOTES_DEMO);
  expect(await dev.values()).toEqual(['From the demo']);
});
