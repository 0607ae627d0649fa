import { copyFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Secret, TOTP } from 'otpauth';
import { describe, expect, onTestFinished, test } from 'vitest';
import { contextOf } from '../../src/engine/context.ts';
import { inWrite } from '../../src/engine/write/write.ts';
import { signIn, signOut } from '../../src/server/identity/accounts.ts';
import { holderOf } from '../../src/server/identity/credentials.ts';
import { hashPassword, storePassword } from '../../src/server/identity/passwords.ts';
import { beginEnrolment, confirmSecondFactor } from '../../src/server/identity/second-factor.ts';
import { openDatabase } from '../../src/store/open.ts';
import { PrivateCopy } from '../../src/store/private-copy.ts';
import { loadDriver } from '../../src/store/sqlite/driver.ts';
import { importFile } from '../../src/transfer/import/import.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase, temporaryFolder } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { eventually } from '../support/receivers.js';

const SPECIFICATION = `
entities:
  Item:
    number: I-{000}
    fields:
      code: { type: text, unique: true }
      size: { type: integer, default: 1 }
      parts: { type: lines, fields: { of: { type: ref, to: Tag } } }
  Tag: { fields: { name: text } }
lifecycles:
  Item:
    initial: draft
    states: { draft: {}, sent: {} }
    transitions:
      send: { from: draft, to: sent }
      forget: { from: draft, effects: [{ erase: =record }] }
rules:
  Item:
    small: { on: [send], check: record.size < 10, error: TOO_BIG }
errors:
  TOO_BIG: { message: That is too big. }
roles:
  clerk:
    grants:
      - { entity: Item, can: [read, create, import, update, delete, send, forget] }
      - { entity: Tag, can: [read, delete] }
`;
const PASSWORD = 'three plain words';
const hash = await hashPassword(PASSWORD);

function scratchFolder() {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  return path;
}

async function prepare(database) {
  const site = await startApp(SPECIFICATION, database);
  const [ann, bob] = [
    await site.person('Ann', ['clerk', 'admin']),
    await site.person('Bob', ['clerk']),
  ];
  await inWrite(site.app, 'system', ({ transaction }) => storePassword(transaction, bob.id, hash));
  const item = await ann.create('Item', { code: 'old', size: 50 });
  const enter = async () => {
    const { secret } = await signIn(site.app, bob.email, PASSWORD, '192.0.2.1');
    return { kind: 'session', secret };
  };
  const events = async (from = site.app.database) =>
    (await from.cells("SELECT event FROM nf_audit WHERE event LIKE 'sign%' ORDER BY id")).flat();
  return { site, ann, bob, item, enter, events };
}

/** Starts an import, and holds it after its first row. `isApart` gives it connections of its own, as a command has. */
async function heldImport({ site, ann }, rows, { isApart, ...request } = {}) {
  const database = isApart ? await openDatabase(site.location) : site.app.database;
  const file = { path: join(scratchFolder(), 'items.csv'), name: 'items.csv' };
  writeFileSync(file.path, rows.join('\n'));
  let [reached, release] = [];
  const hasReached = new Promise((resolve) => (reached = resolve));
  const isReleased = new Promise((resolve) => (release = resolve));
  let steps = 0;
  async function afterStep() {
    if (++steps !== 2) return;
    reached();
    await isReleased;
  }
  const context = contextOf({ ...site.app, database, afterStep }, ann.actor);
  const report = importFile(context, { into: 'Item', file, ...request }).finally(
    () => isApart && database.close(),
  );
  function finish() {
    release();
    return report;
  }
  onTestFinished(() => finish().catch(() => undefined));
  await Promise.race([hasReached, report.then((it) => expect.fail(JSON.stringify(it)))]);
  return finish;
}

const ROWS = ['code', 'a', 'b', 'c'];

/** Renames two people, and then deactivates Bob. */
async function heldUpdateOfPeople(world, isApart, more = []) {
  const rows = ['email,name,active'];
  for (const name of ['Cy', 'Di'])
    rows.push(`${(await world.site.person(name)).email},${name}a,yes`);
  rows.push(`${world.bob.email},Bob,no`, ...more);
  return heldImport(world, rows, { isApart, into: 'User', update: true });
}

onEachDatabase((database) => {
  describe.each([
    ['in the server', false],
    ['in a command', true],
  ])('an import %s', (_, isApart) => {
    test('holds up no sign-in, form or record page, and shows them none of its rows', async () => {
      const world = await prepare(database);
      const { site, ann, bob, item, enter, events } = world;
      const [http, earlier] = [await site.http(ann), await enter()];
      const finish = await heldImport(world, ROWS, { isApart });
      const waiting = Array.from({ length: 8 }, () => ann.create('Item', {}));

      const errorsOf = async (values) =>
        (await http.post('/api/preview/Item', { values })).body.errors.map(({ field }) => field);
      expect(await errorsOf({ code: 'a' })).toEqual([]);
      expect(await errorsOf({ code: 'a' })).toEqual([]);
      expect(await errorsOf({ code: 'old' })).toEqual(['code']);
      const { body } = await http.get(`/api/records/Item/${item.id}/standing`);
      expect(body.transitions[0].blocked).toEqual({ reason: 'rule', message: 'That is too big.' });

      const session = await enter();
      await expect(signIn(site.app, bob.email, 'wrong', '')).rejects.toThrow();
      await signOut(site.app, earlier);
      const holders = async () => [
        await holderOf(site.app, session),
        await holderOf(site.app, earlier),
      ];
      expect(await holders()).toMatchObject([{ id: bob.id }, undefined]);

      expect(await finish()).toMatchObject({ outcome: 'stored', records: 3 });
      const numbers = (await Promise.all(waiting)).map(({ number }) => number).sort();
      expect([numbers[0], numbers.at(-1)]).toEqual(['I-005', 'I-012']);
      expect(await errorsOf({ code: 'a' })).toEqual(['code']);
      expect(await holders()).toMatchObject([{ id: bob.id }, undefined]);
      expect(await events()).toEqual(['signedIn', 'signedIn', 'signInFailed']);
      expect(existsSync(`${site.location}-signins`)).toBe(false);
    });

    test('that deactivates a person also ends the session that they began meanwhile', async () => {
      const world = await prepare(database);
      const { site, bob, enter, events } = world;
      const finish = await heldUpdateOfPeople(world, isApart);
      const session = await enter();
      expect((await finish()).outcome).toBe('stored');
      await site.system.update('User', bob.id, { active: true });
      expect(await holderOf(site.app, session)).toBeUndefined();
      expect(await events()).toEqual(['signedIn']);
    });

    test('that is refused leaves the sign-ins, whatever it did to them', async () => {
      const world = await prepare(database);
      const { site, bob, enter, events } = world;
      const finish = await heldUpdateOfPeople(world, isApart, [`${world.ann.email},Ann,perhaps`]);
      const session = await enter();
      expect((await finish()).outcome).toBe('refused');
      expect(await holderOf(site.app, session)).toMatchObject({ id: bob.id });
      await site.system.create('Tag', {});
      expect(await holderOf(site.app, session)).toMatchObject({ id: bob.id });
      expect(await events()).toEqual(['signedIn']);
    });

    test('as a dry run delays no write, stores nothing and reports what an import would', async () => {
      const world = await prepare(database);
      const { site, ann, item } = world;
      const rows = [...ROWS, 'a', 'old', 'e'];
      const finish = await heldImport(world, rows, { isApart, dryRun: true });
      expect((await ann.create('Item', { code: 'z' })).number).toBe('I-002');
      await ann.update('Item', item.id, { size: 2 });
      const before = await site.dump();
      const report = await finish();
      expect(report.refused.map(({ line }) => line)).toEqual([5, 6]);
      expect(await site.dump()).toBe(before);
      expect(await (await heldImport(world, rows))()).toEqual(report);
    });

    test('as a dry run is ended by an erasure, of which its copy may hold the data', async () => {
      const world = await prepare(database);
      const finish = await heldImport(world, ROWS, { isApart, dryRun: true });
      const copies = async () =>
        world.site.app.database.cells(
          'SELECT 1 FROM pg_locks WHERE relation = \'"Item"\'::regclass AND pid <> pg_backend_pid()',
        );
      await world.ann.do('Item', world.item.id, 'forget');
      if (database.scratchUrl) await eventually(async () => expect(await copies()).toEqual([]));
      await expect(finish()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    });
  });

  test('a code is asked for during an import, and counts only once', async () => {
    const world = await prepare(database);
    const { site, bob } = world;
    const { secret } = await inWrite(site.app, 'system', async (writing) => {
      const enrolment = await beginEnrolment(writing, bob.actor);
      await confirmSecondFactor(writing, bob.id);
      return enrolment;
    });
    const url = await site.serve();
    const code = TOTP.generate({ secret: Secret.fromBase32(secret) });
    async function attempt() {
      const visitor = httpClient(url, undefined, { origin: url });
      const first = await visitor.post('/api/session', { email: bob.email, password: PASSWORD });
      const [cookie] = first.headers.get('set-cookie').split(';');
      const second = await visitor.post('/api/session/second-factor', { code }, { cookie });
      return second.body.code ?? second.body.id;
    }
    const finish = await heldImport(world, ROWS);
    expect(await attempt()).toBe(bob.id);
    const refused = await attempt();
    expect(refused).not.toBe(bob.id);
    await finish();
    expect(await attempt()).toBe(refused);
  });

  test('a preview on a copy has each table copied once, and leaves nothing behind', async () => {
    const { site } = await prepare(database);
    const copied = [];
    const work = (connection) => {
      const copy = new PrivateCopy({ connection, copyTable: async (name) => copied.push(name) });
      return copy.tryOut((it) => it.run('UPDATE "Item" SET "code" = $1', ['new']));
    };
    expect(await site.app.database.transaction(work)).toBe(1);
    expect(copied).toEqual(['Item']);
    expect(await site.app.database.cells('SELECT "code" FROM "Item"')).toEqual([['old']]);
  });

  test("on a copy, a record's lines are deleted with it", async () => {
    const world = await prepare(database);
    const { site, ann } = world;
    const tag = await site.system.create('Tag', {});
    const { id } = await ann.create('Item', { parts: [{ of: tag.id }] });
    const left = await site.app.database.transaction(
      async (copy) => {
        await copy.run('DELETE FROM "Item" WHERE id = $1', [id]);
        return copy.cells('SELECT id FROM "Item__parts"');
      },
      { purpose: 'dryRun' },
    );
    expect(left).toEqual([]);
    expect((await ann.get('Item', id)).parts).toHaveLength(1);
  });

  if (!database.scratchUrl)
    test('sign-ins hold when an import starts a new log', async () => {
      const { site, bob, enter } = await prepare(database);
      const earlier = await enter();
      // After a large write the log has been copied back, and the next page to spill starts it anew.
      const other = new (loadDriver())(site.location);
      other.pragma('wal_checkpoint(FULL)');
      other.close();
      const importing = async (transaction) => {
        const session = await enter();
        await signOut(site.app, earlier);
        await transaction.run('PRAGMA cache_size = 10');
        await transaction.run('CREATE TABLE spilt AS SELECT randomblob(1000000)');
        return [await holderOf(site.app, session), await holderOf(site.app, earlier)];
      };
      const holders = await site.app.database.transaction(importing, { purpose: 'import' });
      expect(holders).toMatchObject([{ id: bob.id }, undefined]);
    });

  if (!database.scratchUrl)
    test('a sign-in during an import outlasts a crash', async () => {
      const world = await prepare(database);
      const { site, bob, enter, events } = world;
      await heldImport(world, ROWS, { isApart: true });
      const session = await enter();
      expect(statSync(`${site.location}-signins`).mode & 0o777).toBe(0o600);
      // The files as a crash at this moment would leave them.
      const location = join(scratchFolder(), 'data.db');
      for (const end of ['', '-wal', '-signins']) copyFileSync(site.location + end, location + end);
      const restarted = await openDatabase(location);
      onTestFinished(() => restarted.close());
      const holder = () => holderOf({ ...site.app, database: restarted }, session);
      expect(await holder()).toMatchObject({ id: bob.id });
      await eventually(() => expect(existsSync(`${location}-signins`)).toBe(false));
      expect(await holder()).toMatchObject({ id: bob.id });
      expect(await events(restarted)).toEqual(['signedIn']);
      expect(await restarted.cells('SELECT code FROM "Item"')).toEqual([['old']]);
    });
});
