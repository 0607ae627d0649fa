import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readAudit } from '../../src/engine/audit.ts';
import { clientFor } from '../../src/engine/client.ts';
import { editConstants, readConstants } from '../../src/engine/constants/edit.ts';
import { contextOf } from '../../src/engine/context.ts';
import { openApp } from '../../src/engine/open.ts';
import { personById } from '../../src/engine/people.ts';
import { explore } from '../../src/scenarios/explore/explore.ts';
import { openDatabase, openScratchDatabase } from '../../src/store/open.ts';
import { testChanges } from '../analysis/changes.js';
import { testWarnings, transition } from '../analysis/warnings.js';
import { emptyLocation, Live, ninefold } from '../migration/support.js';
import { run } from '../scenarios/support.js';
import { folderWith, testFaults } from '../spec/support.js';
import { faultsOf, modelOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const HOUR = 3_600_000;

const shop = (limit = '{ value: 10, editableBy: [boss], min: 1, max: 50 }') => `
entities:
  Order:
    fields:
      size: { type: integer, required: true }
      reminded: { type: boolean, readonly: true }
lifecycles:
  Order:
    initial: open
    states: { open: {} }
    transitions: { remind: { after: =WAIT, set: { reminded: true } } }
rules:
  Order:
    small: { check: record.size <= LIMIT }
    neverHuge: { never: record.size > 20 }
roles:
  boss: { grants: [{ entity: Order, can: [read, create] }] }
  clerk: { grants: [{ entity: Order, can: read, where: record.size <= LIMIT }] }
constants:
  LIMIT: ${limit}
  WAIT: { value: 2h, editableBy: [boss] }
  NOTE: { value: Hello, editableBy: [clerk] }
`;

onEachDatabase((database) => {
  test('an edit lets a transition pass that the old value held up', async () => {
    const site = await startApp(
      `
entities: { Order: { fields: { size: integer } } }
lifecycles:
  Order:
    initial: open
    states: { open: {}, placed: {} }
    transitions: { place: { from: open, to: placed, auto: true, when: record.size > 0 } }
rules: { Order: { small: { on: [place], check: record.size <= LIMIT } } }
constants: { LIMIT: { value: 10, editableBy: [admin] } }
`,
      database,
    );
    const { actor } = await site.person('Ada', ['admin']);
    for (const size of [15, 30]) await site.system.create('Order', { size });
    await editConstants(site.app, actor, { LIMIT: '20' });
    const [small, large] = (await site.system.list('Order', { sort: 'size' })).items;
    expect([small.state, large.state]).toEqual(['placed', 'open']);
    expect((await site.system.get('Order', large.id))._heldUp).toHaveLength(1);
  });

  test('its editors change a constant within its bounds, for every process and in the audit log', async () => {
    const site = await startApp(shop(), database);
    const [boss, clerk] = [
      await site.person('Boss', ['boss']),
      await site.person('Clerk', ['clerk']),
    ];
    const second = await openDatabase(site.location);
    onTestFinished(() => second.close());
    const elsewhere = await openApp(site.app.model, second);
    const [bossThere, clerkThere] = [boss, clerk].map(({ actor }) =>
      clientFor(elsewhere, () => actor),
    );
    const edit = (person, values) => editConstants(site.app, person.actor, values);

    await bossThere.create('Order', { size: 8 });
    await site.refuses('INVALID', () => bossThere.create('Order', { size: 15 }));
    expect((await clerkThere.list('Order')).items).toHaveLength(1);
    await site.refuses('FORBIDDEN', () => edit(clerk, { LIMIT: 20 }));
    await site.refuses('FORBIDDEN', () => editConstants(site.app, 'visitor', { LIMIT: 20 }));
    const refused = await site.refuses('INVALID', () =>
      edit(boss, { LIMIT: 51, WAIT: '1h', NO: 1 }),
    );
    expect(faultsOf(refused)).toEqual(['LIMIT OUT_OF_RANGE', 'NO UNKNOWN_FIELD']);
    for (const LIMIT of [0, null, '1.5', 'many'])
      await site.refuses('INVALID', () => edit(boss, { LIMIT }));

    const http = await site.http(boss);
    expect((await http.patch('/api/constants', { LIMIT: 20 })).body).toEqual({
      LIMIT: 20,
      WAIT: expect.any(String),
    });
    await bossThere.create('Order', { size: 15 });
    await edit(boss, { LIMIT: 5 });
    expect((await clerkThere.list('Order')).items).toEqual([]);
    const { items } = await readAudit(boss.context(), undefined, { limit: 2 });
    expect(items).toMatchObject([
      {
        event: 'constantsChanged',
        by: { id: boss.id },
        changes: { LIMIT: { from: '20', to: '5' } },
      },
      { event: 'constantsChanged', changes: { LIMIT: { from: '10', to: '20' } } },
    ]);
  });

  test('a timer that is set stays as it is, and a new one takes the edited value', async () => {
    const site = await startApp(shop(), database, { now: '2026-03-02T09:00:00Z' });
    const boss = await site.person('Boss', ['boss']);
    const early = await boss.create('Order', { size: 1 });
    await editConstants(site.app, boss.actor, { WAIT: '1h' });
    await site.system.update('Order', early.id, { size: 2 });
    await boss.create('Order', { size: 3 });
    for (const expected of [
      [false, true],
      [true, true],
    ]) {
      await site.wait(HOUR);
      const { items } = await boss.list('Order', { sort: 'size' });
      expect(items.map(({ reminded }) => reminded)).toEqual(expected);
    }
  });

  test('an edited value survives a migration and a restore, and blocks bounds that it breaks', async () => {
    const live = await Live.start(database, shop());
    const { id } = await live.system.create('User', {
      name: 'Boss',
      email: 'boss@example.com',
      roles: ['boss'],
    });
    const boss = await personById(contextOf(live.app, 'system'), id);
    async function limitOf({ app, system }) {
      await system.list('Order');
      return readConstants(contextOf(app, boss)).LIMIT;
    }
    await editConstants(live.app, boss, { LIMIT: 40 });
    expect(await live.refused(shop('{ value: 10, editableBy: [boss], max: 30 }'))).toEqual([
      expect.stringMatching(/^blocked LIMIT: Its edited value, 40,/),
    ]);
    const next = shop('{ value: 12, editableBy: [boss], max: 40 }');
    await live.change(next);
    expect(await limitOf(live)).toBe(40);

    const folder = folderWith({ 'app.yaml': next });
    const [file, location] = [join(folder, 'all.backup'), await emptyLocation(database)];
    expect((await ninefold('backup', folder, file, '--database', live.location)).status).toBe(0);
    expect((await ninefold('restore', folder, file, '--database', location)).status).toBe(0);
    expect(await limitOf(await Live.start(database, next, location))).toBe(40);

    await live.change(shop('10'));
    await live.change(next);
    expect(await limitOf(live)).toBe(12);
  });
});

describe('check', () => {
  const editable = (keys = '') => `N: { value: 3, editableBy: [boss]${keys} }`;
  testFaults(
    (text) => `
entities:
  Team: { fields: { name: text } }
  Member:
    within: team
    fields: { team: { type: ref, to: Team, required: true }, person: { type: ref, to: User, required: true } }
${text}
roles:
  boss: { grants: [{ entity: Team, can: read }] }
  member: { heldThrough: { entity: Member, person: person }, grants: [{ entity: Team, can: read }] }
`,
    [
      [
        'not-in-scope',
        `  Sum: { fields: { n: { type: integer, compute: «N + 1» } } }\nconstants: { ${editable()} }`,
        'default: =N',
      ],
      ['invalid-value', 'constants: { N: { value: 3, editableBy: [«public»] } }'],
      ['invalid-value', 'constants: { N: { value: 3, editableBy: [«member»] } }'],
      ['unknown-role', 'constants: { N: { value: 3, editableBy: [«nobody»] } }'],
      ['invalid-value', 'constants: { N: { value: «3», editableBy: [boss], min: 4 } }'],
      ['misplaced-key', 'constants: { N: { value: 3, «max»: 4 } }'],
      ['misplaced-key', 'constants: { MAX_UPLOAD_MB: { value: 3, «editableBy»: [boss] } }'],
      [
        'invalid-url',
        `calls: { tell: { on: Team.create, http: { url: «"https://{{ HOST }}/teams"» } } }
constants: { HOST: { value: example.com, editableBy: [boss] } }`,
      ],
    ],
  );

  const limit = (bounds) => ({ 'constants.MOST': { value: 5, editableBy: ['boss'], ...bounds } });
  const large = transition('approve.when', 'MOST > 10');
  testWarnings([
    [
      'a condition that holds for some value within the bounds',
      { ...limit({ max: 11 }), ...large },
      [],
    ],
    [
      'one that holds for none',
      { ...limit({ max: 10 }), ...large },
      ['dead-end sent', 'never-true approve', 'unreachable-state done'],
    ],
  ]);
  testChanges([['wider bounds', { ...limit({ max: 11 }), ...large }, limit({ max: 12 }), 'MOST']]);
});

test('a scenario changes a constant as one of its editors', async () => {
  const scenario = `
people: { ann: { roles: [boss] }, bob: { roles: [clerk] } }
scenarios:
  raising the limit:
    - { as: ann, create: Order, values: { size: 15 }, error: INVALID }
    - { as: bob, setConstant: LIMIT, value: 20, error: FORBIDDEN }
    - { as: ann, setConstant: LIMIT, value: 51, error: INVALID }
    - { as: ann, setConstant: LIMIT, value: 20 }
    - { as: ann, create: Order, values: { size: 15 } }
`;
  expect(await run(scenario, undefined, modelOf(shop()))).toEqual([]);
});

test('explore finds a promise that only an edit breaks', async () => {
  const model = modelOf(shop());
  const { findings } = await explore(model, {
    seed: 1,
    steps: 600,
    openDatabase: openScratchDatabase,
  });
  expect(findings).toMatchObject([
    { code: 'broken-promise', scenario: expect.stringContaining('setConstant: LIMIT') },
  ]);
  expect(await run(findings[0].scenario, undefined, model)).toEqual([]);
});
