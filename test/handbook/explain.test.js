import { describe, expect, onTestFinished, test } from 'vitest';
import { checkExpression } from '../../src/core/expression/check.ts';
import { contextOf } from '../../src/engine/context.ts';
import { conditionsOf } from '../../src/engine/explain/parts.ts';
import { storeUpload } from '../../src/engine/files/storage.ts';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { startServer } from '../../src/server/server.ts';
import { startApp } from '../support/app.js';
import { httpClient } from '../support/http.js';
import { lineOf, ORDERS } from './orders.js';

const ALL = '/api/records/Order';

async function world({ underDev = true } = {}) {
  const site = await startApp(ORDERS, undefined, { shared: true });
  const dev = { points: [], diagnostics: [], generation: 0, ready: Promise.resolve() };
  const served = { app: site.app, folder: '.', env: {}, ...(underDev && { dev }) };
  const server = await startServer(served, { port: 0 });
  onTestFinished(() => server.close().then(site.close));
  const person = async (name, role) => {
    const found = await site.person(name, [role]);
    return { ...httpClient(server.url, await issueToken(site.app, found.id)), own: found };
  };
  const cleo = await person('Cleo', 'clerk');
  const order = async (values) => {
    const { body } = await cleo.post(ALL, { title: 'Desks', ...values });
    return `${ALL}/${body.id}`;
  };
  const [carl, aud] = [await person('Carl', 'clerk'), await person('Aud', 'auditor')];
  return { site, cleo, carl, aud, order, visitor: httpClient(server.url) };
}

const PLACEABLE = { urgent: true, lines: [{ amount: 50 }] };

/** A reason as lines of text, without the ends of ids. */
function told({ message, position, conditions }) {
  const parts = ({ source, value, parts: inner }, depth) => [
    `${'  '.repeat(depth)}${source} => ${value.replace(/ …\w{4}/g, '')}`,
    ...inner.flatMap((part) => parts(part, depth + 1)),
  ];
  const place = position ? `${position.file}:${position.line} ` : '';
  return [place + message.replace(/ …\w{4}/g, ''), ...conditions.flatMap((it) => parts(it, 1))];
}

const whyOf = ({ body }) => body.errors.flatMap(({ why }) => why.flatMap(told));
const at = (text) => `app.yaml:${lineOf(text)}`;
const CLERK = at('- entity: Order');
const AUDITOR = at('{ entity: Order, can: [read, update');

describe('a refusal under dev names', () => {
  test("the grant whose `where` hides a record that exists, and nothing for one that doesn't", async () => {
    const { carl, order } = await world();
    const path = await order();
    const expected = [
      `${CLERK} This grant of \`clerk\` gives \`read\`, but its \`where\` is false for this record.`,
      "  record.owner == user && record.stage == 'mine' => false",
      '    record.owner == user => false',
      '      record.owner => User "Cleo"',
      '      user => User "Carl"',
      "    record.stage == 'mine' => true",
      '      record.stage => "mine"',
      `${AUDITOR} This grant of \`auditor\` gives \`read\`, but this person does not hold that role.`,
    ];
    const answers = [
      await carl.get(path),
      await carl.get(`${path}/history`),
      await carl.patch(path, { title: 'Mine' }),
      await carl.post('/api/preview/Order', { id: path.split('/').at(-1), values: {} }),
    ];
    for (const answer of answers) {
      expect(answer.status).toBe(404);
      expect(whyOf(answer)).toEqual(expected);
    }
    expect((await carl.get(`${ALL}/nothing`)).body.errors[0]).not.toHaveProperty('why');
  });

  test('the roles held and the roles that would do, where there is no grant', async () => {
    const { cleo, aud, visitor, order } = await world();
    const path = await order();
    const none = (who, action, entity = 'Order') =>
      `${who}. No grant of theirs gives \`${action}\` on \`${entity}\`.`;
    const CLEO = 'Cleo holds the roles `clerk`, `public`';
    expect(whyOf(await aud.post(ALL, { title: 'x' }))).toEqual([
      none('Aud holds the roles `auditor`, `public`', 'create'),
      `${CLERK} This grant of \`clerk\` gives \`create\`, but this person does not hold that role.`,
    ]);
    const firsts = [
      [await cleo.get('/api/records/Budget'), none(CLEO, 'read', 'Budget')],
      [await cleo.post(`${path}/actions/finish`), none(CLEO, 'finish')],
      [await cleo.get(`${path}/comments`), none(CLEO, 'comment')],
      [await cleo.post(`${path}/comments`, { text: 'Hello' }), none(CLEO, 'comment')],
      [await cleo.get('/api/export/Order'), none(CLEO, 'export')],
      [await visitor.get(ALL), none('A visitor holds only the role `public`', 'read')],
    ];
    for (const [answer, first] of firsts) expect(whyOf(answer)[0]).toBe(first);
  });

  test('a field that no grant covers, and a `where` that the change would break', async () => {
    const { cleo, order } = await world();
    const path = await order();
    expect(whyOf(await cleo.patch(path, { margin: 1 }))[0]).toBe(
      `${CLERK} This grant of \`clerk\` gives \`update\`, but it does not cover the field \`margin\`.`,
    );
    const moved = whyOf(await cleo.patch(path, { stage: 'shared' }));
    expect(moved[0]).toMatch(/false for this record as it would be after this change\.$/);
    expect(moved).toContain('      record.stage => "shared"');
  });

  test('the grant that hides a file', async () => {
    const { site, cleo, aud, order } = await world();
    const path = await order();
    const entity = site.app.model.entities.find(({ name }) => name === 'Order');
    const upload = { entity, field: 'scan', name: 'a.txt', content: [Buffer.from('a')] };
    const { id } = await storeUpload(aud.own.context(), upload);
    expect((await aud.patch(path, { scan: id })).status).toBe(200);
    expect(whyOf(await cleo.get(`/api/files/${id}`))[0]).toMatch(/does not cover the field `scan`/);
  });

  test('the state, its `editable`, and the parts of a `when`', async () => {
    const { cleo, order } = await world();
    expect(
      whyOf(await cleo.post(`${await order({ lines: [{ amount: 5 }] })}/actions/place`)),
    ).toEqual([
      `${at('place:')} The \`when\` of \`place\` is false.`,
      '  record.total > 0 && (record.urgent || record.owner.boss.active) => false',
      '    record.total > 0 => true',
      '      record.total => 5.00',
      '        record.lines.map(l, l.amount).sum() => 5.00',
      '          record.lines.map(l, l.amount) => [5.00]',
      '            record.lines => [{ amount: 5.00 }]',
      '    record.urgent || record.owner.boss.active => false',
      '      record.urgent => false',
      '      record.owner.boss.active => null',
      '        record.owner.boss => null',
    ]);
    const path = await order(PLACEABLE);
    await cleo.post(`${path}/actions/place`);
    expect(whyOf(await cleo.post(`${path}/actions/place`))).toEqual([
      `${at('place:')} \`place\` starts from \`draft\`, and this record is in the state \`placed\`.`,
    ]);
    const frozen = `${at('placed: {')} This \`Order\` is in the state \`placed\`, where \`editable\` lists only \`margin\` and so allows no deletion.`;
    expect(whyOf(await cleo.patch(path, { title: 'Late' }))).toEqual([frozen]);
    expect(whyOf(await cleo.delete(path))).toEqual([frozen]);
  });

  test("each field's constraint", async () => {
    const { site, cleo } = await world();
    const supplier = await site.system.create('Supplier', { name: 'Shady' });
    const budget = await site.system.create('Budget', { name: 'Main' });
    const { body } = await cleo.post(ALL, {
      code: 'abc',
      owner: cleo.own.id,
      due: '2019-12-31',
      count: 10,
      reason: 'None',
      supplier: supplier.id,
      budget: budget.id,
      urgent: 'perhaps',
      lines: [{ amount: 2 }, { amount: 0.5 }],
    });
    const field = (name, text) => `${at(` ${name}: { type`)} The field \`${name}\` ${text}.`;
    expect(Object.fromEntries(body.errors.map((it) => [it.field, it.why.flatMap(told)]))).toEqual({
      title: [field('title', 'is `required`')],
      code: [field('code', 'has the pattern `[A-Z]+`, which "abc" does not match')],
      owner: [field('owner', 'is `readonly`: only its default, `set` and effects write it')],
      due: [field('due', 'would be 2019-12-31'), '  "2020-01-01" => 2020-01-01'],
      count: [field('count', 'would be 10'), '  MOST => 9'],
      urgent: [`${at('urgent: boolean')} The field \`urgent\` has the type \`boolean\`.`],
      reason: [
        field('reason', 'does not apply, as its `when` is false'),
        '  record.urgent => false',
      ],
      supplier: [
        field('supplier', 'takes only a `target` for which its `where` is true'),
        '  target.listed => false',
      ],
      budget: [
        field('budget', 'names a `Budget` that this person cannot read'),
        'Cleo holds the roles `clerk`, `public`. No grant of theirs gives `read` on `Budget`.',
        `${at('{ entity: Budget, can')} This grant of \`auditor\` gives \`read\`, but this person does not hold that role.`,
      ],
      'lines[1].amount': [field('amount', 'would be 0.50'), '  1 => 1.00'],
    });
  });

  test('a value that is taken, and the record that holds on to a deleted one', async () => {
    const { cleo, order } = await world();
    const SUPPLIERS = '/api/records/Supplier';
    const { body } = await cleo.post(SUPPLIERS, { name: 'Birch', listed: true });
    expect(whyOf(await cleo.post(SUPPLIERS, { name: 'Birch' }))).toEqual([
      `${at('unique: true')} The field \`name\` is \`unique\`, and would be "Birch".`,
    ]);
    await order({ supplier: body.id });
    expect(whyOf(await cleo.delete(`${SUPPLIERS}/${body.id}`))).toEqual([
      `${at('supplier: {')} The field \`supplier\` of Order "Desks" points here, with \`onDelete: refuse\`.`,
    ]);
  });

  test('the rule and the row that breaks it, in a preview too', async () => {
    const { cleo } = await world();
    const values = { title: 'Gold', lines: [{ amount: 20 }, { amount: 501 }] };
    const expected = [
      `${at('capped:')} The rule \`capped\` does not hold for Order "Gold".`,
      '  record.lines.all(l, l.amount <= CAP) => false',
      '    l => { amount: 501.00 }',
      '    l.amount <= CAP => false',
      '      l.amount => 501.00',
      '      CAP => 500',
    ];
    expect(whyOf(await cleo.post(ALL, values))).toEqual(expected);
    expect(whyOf(await cleo.post('/api/preview/Order', { values }))).toEqual(expected);
  });

  test('the effect, and the values that its rule saw before they were undone', async () => {
    const { site, cleo, order } = await world();
    await site.system.create('Budget', { name: 'Main' });
    const path = await order({ urgent: true, lines: [{ amount: 130 }] });
    const before = await site.dump();
    expect(whyOf(await cleo.post(`${path}/actions/place`))).toEqual([
      `${at('- update: =Budget')} This effect, \`update\` on \`Budget\`, was refused. That undoes the whole write.`,
      `${at('covered:')} The rule \`covered\` does not hold for Budget "Main".`,
      '  record.left >= 0 => false',
      '    record.left => -30.00',
    ]);
    expect(await site.dump()).toBe(before);
  });
});

test('a record tells which fields and actions are kept from a person, and changes nothing', async () => {
  const { site, cleo, aud, order } = await world();
  await site.system.create('Budget', { name: 'Main' });
  const path = (await order({ urgent: true, lines: [{ amount: 130 }] })).replace(
    'records',
    'dev/why',
  );
  const before = await site.dump();
  const kinds = (items) => items.map(({ name, why }) => `${name} ${why.map((it) => it.kind)}`);
  const { body } = await cleo.get(path);
  expect(kinds(body.hidden)).toEqual(['margin grant,grant', 'scan grant,grant']);
  expect(told(body.hidden[0].why[0])[0]).toMatch(`${CLERK} This grant of \`clerk\` gives \`read\``);
  expect(body.locked).toEqual([]);
  expect(kinds(body.actions)).toEqual([
    'comment grant,grant',
    'place effect,rule',
    'finish transition,grant,grant',
  ]);
  expect((await aud.get(path)).body.hidden).toEqual([]);
  expect(await site.dump()).toBe(before);
  const placed = await order({ title: 'Pens', lines: [{ amount: 5 }], urgent: true });
  await cleo.post(`${placed}/actions/place`);
  const later = (await cleo.get(placed.replace('records', 'dev/why'))).body;
  expect(kinds(later.locked)).toContain('title state');
  expect(kinds(later.actions).slice(0, 2)).toEqual(['update state', 'delete state']);
  const calm = (await order({ title: 'Ink' })).replace('records', 'dev/why');
  expect(kinds((await aud.get(calm)).body.hidden)).toEqual(['reason field']);
});

test('a missing page tells why, if there is one', async () => {
  const { carl, order } = await world();
  const id = (await order()).split('/').at(-1);
  const first = async (path) => (await carl.get('/api/dev/why', { path })).body.why[0]?.message;
  expect(await first('/vault')).toMatch('The screen `/vault` is `for` `auditor`. Carl holds');
  expect(await first(`/orders/${id}`)).toMatch('its `where` is false');
  expect(await first(`/_/records/Order/${id}/edit`)).toMatch('its `where` is false');
  expect(await first('/_/records/Budget/new')).toMatch('gives `create` on `Budget`');
  for (const path of ['/orders', '/orders/none', '/_/records/None/1', '', '/_/records/Order/%00'])
    expect(await first(path)).toBeUndefined();
});

test('parts keep their brackets, and one that cannot be worked out says so', async () => {
  const { app } = await startApp(ORDERS);
  const source = `(1 + 2) * (3 - (1)) > 9 && ")" != '(' && size(dates(date(1, 1, 1), today)) > 0`;
  const { entities, constants } = app.model;
  const variables = { today: { kind: 'date' } };
  const { expression } = checkExpression(source, { entities, constants, variables });
  const conditions = await conditionsOf(contextOf(app, 'system'), { when: expression }, {});
  expect(told({ message: '', conditions }).slice(1, 8)).toEqual([
    `  ${source} => false`,
    '    (1 + 2) * (3 - (1)) > 9 => false',
    '      (1 + 2) * (3 - (1)) => 6',
    '        1 + 2 => 3',
    '        3 - (1) => 2',
    `    ")" != '(' => true`,
    '    size(dates(date(1, 1, 1), today)) > 0 => fails: dates() spans at most 36600 days.',
  ]);
});

test('`serve` explains nothing', async () => {
  const { site, cleo, carl, order } = await world({ underDev: false });
  await site.system.create('Budget', { name: 'Main' });
  const path = await order({ urgent: true, lines: [{ amount: 130 }] });
  const overCap = { title: 'Gold', lines: [{ amount: 501 }] };
  const answers = [
    await carl.get(path),
    await cleo.get('/api/records/Budget'),
    await cleo.patch(path, { margin: 1 }),
    await cleo.post(ALL, {}),
    await cleo.post(ALL, overCap),
    await cleo.post('/api/preview/Order', { values: overCap }),
    await cleo.post(`${path}/actions/place`),
    await cleo.get(path.replace('records', 'dev/why')),
    await cleo.get('/api/dev/why', { path: '/vault' }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([
    404, 403, 403, 422, 422, 200, 422, 404, 404,
  ]);
  for (const { body, text } of answers) {
    expect(body.errors).toHaveLength(1);
    expect(text).not.toMatch(/"why"|app\.yaml/);
  }
  expect(answers[0].text).toBe((await carl.get(`${ALL}/nothing`)).text);
});
