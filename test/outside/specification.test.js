import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse.ts';
import { diff } from '../../src/analysis/diff/diff.ts';
import { handbookOf } from '../../src/analysis/handbook/handbook.ts';
import { load, modelOf, testFaults } from '../spec/support.js';
import { runCommand } from '../support/process.js';
import { folderWith } from './support.js';

const VERIFY = 'verify: { scheme: bearer, secret: KEY }';
const PAY = 'effects: [{ do: settle, on: "=Bill.find(b, b.id == request.body.bill)" }]';
const ASKED = 'checkout: { http: { url: "https://pay.example.com" } }';

const bills = ({ screens = '', transitions = '', roles = '', calls = '', rules = '' } = {}) => `
screens: { ${screens} }
entities:
  Bill: { fields: { email: email, session: text } }
  Note: { fields: { bill: { type: ref, to: Bill } } }
lifecycles:
  Bill:
    initial: open
    states: { open: {}, paid: { final: true } }
    transitions: { settle: { from: open, to: paid }, ${transitions} }
rules: { Bill: { ${rules} } }
roles:
  { clerk: { grants: [{ entity: Bill, can: [read, create] }] }, ${roles} }
calls: { ${calls} }
`;
const HOOK = `/hooks/in: { endpoint: { ${VERIFY}, when: "request.body.type == 'paid'", ${PAY} } }`;

testFaults(
  (screens) => bills({ screens }),
  [
    ['invalid-route', `«/api/in»: { endpoint: { ${VERIFY}, ${PAY} } }`],
    ['invalid-route', `«/in/*»: { endpoint: { ${VERIFY}, ${PAY} } }`],
    [
      'invalid-value',
      `/in: { endpoint: { ${VERIFY}, once: «request.body.id», ${PAY} } }`,
      '=request.body.id',
    ],
    ['not-in-scope', `/in: { endpoint: { ${VERIFY}, when: «user» != null, ${PAY} } }`],
  ],
);

testFaults(
  (calls) => bills({ calls }),
  [
    ['invalid-value', 'a: { schedule: «nightly», http: { url: "https://a.example.com" } }'],
    ['not-in-scope', 'a: { schedule: "0 2 * * *", notify: { to: =«record».email, subject: Hi } }'],
    [
      'unknown-document',
      'a: { on: Bill.settle, notify: { to: =record.email, subject: Hi, attach: [«print»] } }',
    ],
  ],
);

test.each([
  [
    'an endpoint with effects and no signature',
    { screens: `/in: { endpoint: { ${PAY} } }` },
    /verify/,
  ],
  [
    'a grant by link that is tied to nothing',
    { roles: 'guest: { byLink: { entity: Bill }, grants: [{ entity: Note, can: [read] }] }' },
    /every link's holder/,
  ],
  [
    'a role that includes a link role',
    { roles: 'guest: { byLink: { entity: Bill } }, boss: { includes: [guest] }' },
    /guest/,
  ],
  [
    'a link in a stored value',
    {
      roles: 'guest: { byLink: { entity: Bill } }',
      transitions: `note: { set: { session: "=link(record, 'guest')" } }`,
    },
    /link/,
  ],
  [
    'a timer that asks',
    { transitions: 'pay: { from: open, after: 1d, ask: checkout }', calls: ASKED },
    /ask/,
  ],
  [
    'an effect that runs a transition that asks',
    {
      transitions: 'pay: { ask: checkout }, go: { effects: [{ do: pay, on: =record }] }',
      calls: ASKED,
    },
    /ask/,
  ],
  ['a call that nothing sets off', { calls: ASKED }, /checkout|`on`/],
])('%s is an error', (_, parts, words) => {
  const { model, diagnostics } = load(bills(parts));
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringMatching(words)]);
  expect(model).toBeUndefined();
});

test('`check` knows that an endpoint fires a transition', async () => {
  const codesOf = async (parts) => (await analyse(modelOf(bills(parts)))).map(({ code }) => code);
  expect(await codesOf()).toContain('unfireable-transition');
  expect(await codesOf({ screens: HOOK })).toEqual([]);
});

const NIGHTLY = 'sync: { schedule: "0 2 * * *", http: { url: "https://a.example.com" } }';
const WHOLE = bills({
  screens: HOOK,
  transitions: 'pay: { ask: checkout, open: =response.body.url }',
  calls: `${ASKED}, ${NIGHTLY}`,
});

test.each([
  ["'paid'\"", "'done'\"", /`when` of the endpoint `\/hooks\/in` changes/],
  ['secret: KEY', 'secret: OTHER', /`verify` of the endpoint/],
  ['/hooks/in', '/hooks/pay', /`\/hooks\/pay` is new: whoever has `KEY`/],
  ['0 2 *', '0 3 *', /`schedule` of the call `sync` changes from `0 2/],
  ['a.example.com', 'b.example.com', /`url` of the call `sync`/],
  ['body.url', 'body.page', /`open` of the transition `pay`/],
])('`diff` reports a change of %s', async (old, next, words) => {
  const changes = await diff(modelOf(WHOLE), modelOf(WHOLE.replace(old, next)));
  expect(changes.map(({ message }) => message)).toContainEqual(expect.stringMatching(words));
});

test('the handbook names endpoints, schedules and what a step asks', () => {
  const text = JSON.stringify(handbookOf(modelOf(WHOLE)));
  for (const words of [
    '/hooks/in',
    'setting KEY',
    'when another system reports',
    '0 2 * * *',
    'First makes the call',
  ])
    expect(text).toContain(words);
});

test('a scenario counts the runs of a schedule', async () => {
  const scenario = `
clock: 2026-03-02T09:00:00Z
scenarios:
  nightly: [{ wait: 3d }, { called: sync, times: 3 }, { reply: sync }]`;
  const folder = folderWith({ 'app.yaml': WHOLE, 'nightly.yaml': scenario });
  expect((await runCommand(['test', folder, 'nightly.yaml'])).out).toContain('1 passed, 0 failed');
});

test('`explore` breaks a promise through an endpoint, and its scenario passes', async () => {
  const folder = folderWith({
    'app.yaml': bills({ screens: HOOK, rules: `neverPaid: { never: "record.state == 'paid'" }` }),
  });
  const found = `${folder}/found.yaml`;
  await runCommand(['explore', folder, '--seed', '1', '--steps', '300', '--out', found]);
  expect(readFileSync(found, 'utf8')).toMatch(/receive: "?\/hooks\/in"?, body: .*\$bill1/);
  expect((await runCommand(['test', folder, found])).out).toContain('1 passed, 0 failed');
});
