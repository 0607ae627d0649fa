import { expect, test } from 'vitest';
import { handbookOf } from '../../src/analysis/handbook/handbook.ts';
import { expandRoles } from '../../src/core/access/actor.ts';
import { describeEntities, describeScreens } from '../../src/engine/guidance/describe.ts';
import { modelOf, startApp } from '../support/app.js';
import { ORDERS } from './orders.js';

const rowsOf = (handbook, point) =>
  handbook.sections[point - 1].blocks.flatMap(({ rows = [] }) => rows.map((row) => row.flat()));

test("a person's part leaves out what the whole handbook tells", async () => {
  const site = await startApp(ORDERS);
  const { text, body } = await (await site.http(await site.person('Cleo', ['clerk']))).get(
    '/api/handbook',
  );
  const whole = JSON.stringify(handbookOf(site.app.model));
  const secrets = [
    /kickback/i,
    /slush/i,
    /4242/,
    /hush/i,
    /strongroom/i,
    /boss/i,
    /broker/i,
    /greedy/i,
    /scan/i,
  ];
  for (const secret of secrets) {
    expect(whole).toMatch(secret);
    expect(text).not.toMatch(secret);
  }
  expect(text).not.toMatch(/margin/i);
  expect(rowsOf(body, 3)).toContainEqual([
    'Risky',
    'Yes or no',
    'Worked out as a value that you cannot see.',
  ]);
  expect(rowsOf(body, 4)).toContainEqual([
    'Place',
    'From “Draft” to “Placed”.',
    'Clerk',
    'Only if the total is more than €0.00, and (the order is marked “Urgent”, or a condition on data that you cannot see holds).',
  ]);
  expect(rowsOf(body, 5).map(([name]) => name)).toEqual(['Capped']);
  expect(rowsOf(body, 6)).toContainEqual([
    'Read, Create, Change, Delete, Place',
    'If the owner is you, and the stage is “Mine”.',
  ]);
  expect(rowsOf(body, 7)).toEqual([['Order: “Finish”.', 'Notifies the owner.']]);
  expect(rowsOf(body, 9)).toEqual([
    ['Cap', '500'],
    ['Most', '9'],
  ]);
});

test("a person's part gives away no code and no threshold", async () => {
  const site = await startApp(`
entities:
  Entry: { fields: { word: text, pin: integer, amount: integer } }
rules:
  Entry:
    byWord: { check: "record.word in ['sesame', 'mellon']" }
    byStart: { check: "!record.word.startsWith('xyzzy')" }
    byPin: { check: record.pin == 7531 }
    byConstant: { check: record.word != PASS_WORD && record.amount < AUDIT_ABOVE && record.amount != 0 }
roles:
  guest: { grants: [{ entity: Entry, can: [create], where: "'guest' in user.roles" }] }
constants: { PASS_WORD: swordfish, AUDIT_ABOVE: 8642 }
`);
  const guest = await site.http(await site.person('Gus', ['guest']));
  const { text, body } = await guest.get('/api/handbook');
  const secrets = /sesame|xyzzy|7531|swordfish|8642/g;
  expect(new Set(JSON.stringify(handbookOf(site.app.model)).match(secrets)).size).toBe(5);
  expect(text).not.toMatch(secrets);
  expect(rowsOf(body, 5).map(([, condition]) => condition)).toEqual([
    'The word is not the pass word, and the amount is less than the audit above, and the amount is not 0.',
  ]);
  expect(rowsOf(body, 6)).toContainEqual(['Create', 'If you have the role “Guest”.']);
});

test('not even the whole handbook holds what may be a secret of a call', () => {
  const handbook = handbookOf(modelOf(ORDERS));
  expect(rowsOf(handbook, 7)[0]).toContain('Sends a POST request to broker.example.com.');
  expect(JSON.stringify(handbook)).not.toMatch(/T0PSECRET|hunter2|BROKER_KEY|X-Key/i);
});

test('a visitor gets none, and a diagram needs a grant', async () => {
  const site = await startApp(ORDERS);
  const [visitor, nobody] = [await site.http(), await site.http(await site.person('Nat'))];
  const clerk = await site.http(await site.person('Cleo', ['clerk']));
  expect((await visitor.get('/api/handbook')).status).toBe(401);
  const { body, text } = await nobody.get('/api/handbook');
  expect(body.sections[2].blocks).toEqual([
    { kind: 'paragraph', text: 'Nothing here concerns you.' },
  ]);
  expect(text).not.toMatch(/supplier|placed/i);
  expect((await nobody.get('/api/handbook/states/Order')).status).toBe(404);
  expect((await clerk.get('/api/handbook/states/Supplier')).status).toBe(404);
  expect((await clerk.get('/api/handbook/states/Order')).body.description).toEqual([
    'Starts in “Draft”.',
    'Place: from “Draft” to “Placed”.',
    'Finish: from “Placed” to “Done”.',
    'Final: “Done”.',
  ]);
});

test.each(['expenses', 'helpdesk', 'leave', 'purchasing'])(
  'in %s, the part of each role names exactly the fields that it is told of',
  (example) => {
    const model = structuredClone(modelOf(`examples/${example}`));
    const mark = (entity, field) => `§${entity.name}.${field.name}§`;
    const own = (entity) => entity.fields.filter(({ builtIn }) => !builtIn);
    for (const entity of model.entities)
      for (const field of own(entity)) field.label = mark(entity, field);
    for (const role of model.roles) {
      const person = { id: '1', name: '', email: '', roles: expandRoles(model, [role.name]) };
      const [entities, screens] = [describeEntities(model, person), describeScreens(model, person)];
      const handbook = handbookOf(model, { person, entities, screens });
      // Boxes and arrows hold labels in pieces; their description holds them whole.
      const text = JSON.stringify(handbook, (key, value) =>
        ['boxes', 'arrows'].includes(key) ? [] : value,
      );
      const known = entities.flatMap((entity) => own(entity).map((field) => mark(entity, field)));
      expect(new Set(text.match(/§\w+\.\w+§/g)), role.name).toEqual(new Set(known));
    }
  },
);
