import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handbookOf } from '../../src/analysis/handbook/handbook.ts';
import { expectChanges } from '../analysis/changes.js';
import { emptyLocation, folder, Live, ninefold } from '../migration/support.js';
import { load } from '../spec/support.js';
import { faultsOf, modelOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { faultsIn, imports, tryImport } from '../transfer/support.js';

const SHOP = `
entities:
  Org: { fields: { name: text } }
  Team: { within: org, fields: { org: { type: ref, to: Org, required: true } } }
  Desk:
    within: team.org
    fields:
      team: { type: ref, to: Team, required: true }
      name: { type: text, unique: true, ignoreCase: true }
  Customer:
    title: Customer
    unique: [[room, seat]]
    fields:
      code: { type: text, unique: true, ignoreCase: true }
      mail: { type: email, unique: true, ignoreCase: true }
      room: { type: text, ignoreCase: true }
      seat: text
      tags: { type: lines, fields: { tag: { type: text, unique: true, ignoreCase: true } } }
  Order: { fields: { customer: { type: ref, to: Customer } } }
roles:
  clerk:
    grants:
      - { entity: Customer, can: [read, create, import] }
      - { entity: Order, can: [read, create, import] }
  temp:
    grants:
      - { entity: Customer, can: [read], except: [code] }
      - { entity: Order, can: [read, create, import] }
`;

const tags = (keys, { entity = 'Tag', was = '', name = 'name' } = {}) => `
entities:
  ${entity}: { ${was} fields: { ${name}: { unique: true, ${keys} } } }
`;

onEachDatabase((database) => {
  test('values that differ only by case collide, in any script, and are kept as written', async () => {
    const site = await startApp(SHOP, database);
    const create = (values) => site.system.create('Customer', values);
    const collides = async (values) =>
      faultsOf(await site.refuses('DUPLICATE', () => create(values)));
    for (const [code, other] of [
      ['Éclair', 'e\u0301CLAIR'],
      ['ΟΔΟΣ', 'οδος'],
      ['Straẞe', 'straße'],
      ['Жук', 'жУК'],
      ['𐐀', '𐐨'],
    ]) {
      expect((await create({ code })).code).toBe(code);
      expect(await collides({ code: other })).toEqual(['code DUPLICATE']);
    }
    for (const code of ['eclair', 'STRASSE', null, null]) await create({ code });

    const { id } = await create({ code: 'old', mail: 'Ann@Example.com', room: 'Blue', seat: 'a' });
    expect(await collides({ mail: 'ann@example.COM' })).toEqual(['mail DUPLICATE']);
    expect(await collides({ room: 'BLUE', seat: 'a' })).toEqual([
      'room DUPLICATE',
      'seat DUPLICATE',
    ]);
    await create({ room: 'BLUE', seat: 'A' });
    expect(await collides({ tags: [{ tag: 'Ä' }, { tag: 'ä' }] })).toEqual([
      'tags[1].tag DUPLICATE',
    ]);

    expect((await site.system.update('Customer', id, { code: 'OLD' })).code).toBe('OLD');
    await site.system.update('Customer', id, { code: 'New', mail: null });
    await create({ code: 'old', mail: 'ann@example.com' });
    await collides({ code: 'NEW' });

    const racing = ['ärger', 'ÄRGER', 'Ärger', 'äRGER', 'ÄrGer'].map((code) => create({ code }));
    const outcomes = await Promise.all(
      racing.map((it) =>
        it.then(
          () => 'ok',
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes.sort()).toEqual([...Array(4).fill('DUPLICATE'), 'ok']);

    const newTeam = async () =>
      site.system.create('Team', { org: await site.system.create('Org', {}) });
    const [team, elsewhere] = [await newTeam(), await newTeam()];
    await site.system.create('Desk', { team, name: 'Öst' });
    await site.system.create('Desk', { team: elsewhere, name: 'öST' });
    await site.refuses('DUPLICATE', () => site.system.create('Desk', { team, name: 'öST' }));
  });

  test('an import finds records and joins rows in any case, but not by a hidden field', async () => {
    const site = await startApp(SHOP, database);
    const [clerk, temp] = [await site.person('Cy', ['clerk']), await site.person('Tim', ['temp'])];
    await imports(clerk, 'Customer', 'code,seat\nÄcme,1\n', {
      lines: 'code,tag\näCME,a\nÄCME,b\n',
    });
    const [customer] = (await clerk.list('Customer')).items;
    expect(await clerk.get('Customer', customer.id)).toMatchObject({
      code: 'Äcme',
      tags: [{ tag: 'a' }, { tag: 'b' }],
    });
    const orders = 'customer\näcmE\n';
    await imports(clerk, 'Order', orders);
    expect((await clerk.list('Order')).items).toMatchObject([{ customer: { id: customer.id } }]);
    expect(faultsIn(await tryImport(temp, 'Order', orders))).toEqual([
      '2 customer UNKNOWN_REFERENCE',
    ]);
    expect(faultsIn(await tryImport(clerk, 'Customer', 'code\nnew\nNEW\n'))).toEqual([
      '3 code DUPLICATE',
    ]);
  });

  test('a migration is blocked by values that would collide, and a rename and a backup keep it', async () => {
    let live = await Live.start(database, tags('type: text'));
    await live.system.create('Tag', { name: 'Öl@example.com' });
    const { id } = await live.system.create('Tag', { name: 'öL@example.com' });
    expect(await live.refused(tags('type: text, ignoreCase: true'))).toEqual([
      'blocked Tag.name: 2 tags share their `name` with another, but it must be unique, whatever its case.',
    ]);
    await live.system.update('Tag', id, { name: null });
    expect(await live.change(tags('type: text, ignoreCase: true'))).toEqual([
      'safe Tag.name: Now ignores case.',
    ]);
    const renamed = { entity: 'Label', was: 'was: Tag,', name: 'word' };
    await live.change(tags('type: text, ignoreCase: true', { ...renamed, name: 'name' }));
    const source = tags('type: email, ignoreCase: true, was: name', renamed);
    await live.change(source);

    const [spec, file] = ['app.yaml', 'all.backup'].map((name) => join(folder(), name));
    writeFileSync(spec, source);
    const location = await emptyLocation(database);
    await ninefold('backup', spec, file, '--database', live.location);
    expect((await ninefold('restore', spec, file, '--database', location)).status).toBe(0);
    live = await Live.start(database, source, location);
    const twin = () => live.system.create('Label', { word: 'ÖL@example.com' });
    await expect(twin()).rejects.toMatchObject({ code: 'DUPLICATE' });
    await live.change(tags('type: email', renamed));
    expect((await twin()).word).toBe('ÖL@example.com');
  });
});

test('check says where `ignoreCase` does not belong', () => {
  const codes = (keys) =>
    load(`entities:\n  Tag: { fields: { name: { ${keys}, ignoreCase: true } } }`).diagnostics.map(
      ({ severity, code }) => `${severity} ${code}`,
    );
  expect(codes('type: text')).toEqual(['warning unused-key']);
  expect(codes('type: url, unique: true')).toEqual(['error misplaced-key']);
});

test('diff and the handbook tell of it', async () => {
  await expectChanges(tags('type: text'), tags('type: text, ignoreCase: true'), [
    'The `ignoreCase` of the field `name`',
  ]);
  expect(JSON.stringify(handbookOf(modelOf(tags('type: text, ignoreCase: true'))))).toContain(
    'Values that differ only in upper and lower case count as the same.',
  );
});
