import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { allDiagnostics, CHECKS } from '../../src/analysis/analyse.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { field, role, rules, screen, testWarnings, transition } from './warnings.js';

describe('shipped specifications', () => {
  const shared = ['expenses', 'northwind'].map((name) => `../shared/specs/${name}`);
  const examples = readdirSync('examples').map((name) => `examples/${name}`);
  test.each([...examples, ...shared.filter(existsSync)])('%s has no diagnostic', async (path) => {
    expect(await allDiagnostics(loadSpecification(path))).toEqual([]);
  });
});

test('every code is documented', () => {
  const page = readFileSync('docs/diagnostics.md', 'utf8');
  expect(Object.keys(CHECKS).filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});

describe('conditions', () => {
  const call = (on) => ({
    'calls.tell': { on, when: "record.state == 'done'", notify: { to: '=user', subject: 'Hi' } },
  });
  testWarnings([
    [
      'of a transition',
      transition('skip', { from: 'draft', after: '1d', when: "record.state == 'sent'" }),
      ['never-true skip'],
      'in the state `draft`',
    ],
    [
      'of a grant',
      role({ can: 'read', where: 'record.size > 3 && record.size < 4' }),
      ['never-true entity'],
    ],
    ['of a field', field('why', { type: 'text', when: 'record.amount < 0' }), ['never-true why']],
    [
      'of a rule',
      rules({ odd: { check: 'record.amount > 9 && record.amount < 3' } }),
      ['never-true odd'],
    ],
    [
      'of a rule that expects the old state',
      rules({ odd: { on: 'send', check: "record.state == 'draft'" } }),
      ['never-true odd'],
    ],
    [
      'of a rule that reads the old state',
      rules({ odd: { on: 'send', check: "before.state == 'draft'" } }),
      [],
    ],
    [
      'of a rule that reads `before` on create alone',
      rules({ odd: { on: 'create', check: 'record.size >= before.size' } }),
      ['never-true odd'],
      '`before` is null',
    ],
    [
      'of a rule that forgets create',
      rules({ grows: { check: 'record.size >= before.size' } }),
      ['never-true grows'],
      'every `create` is refused',
    ],
    [
      'of a rule that no new record is in the state for',
      rules({ odd: { on: ['create', 'send'], check: "record.state == 'sent'" } }),
      ['never-true odd'],
      'every `create` is refused',
    ],
    [
      'of rules that spare create',
      rules({
        a: { on: 'update', check: 'record.size >= before.size' },
        b: { when: 'before != null', check: 'record.amount >= before.amount' },
      }),
      [],
    ],
    ['of a rule that forbids', rules({ keep: { on: 'delete', check: 'false' } }), []],
    ['of a promise', rules({ safe: { never: 'record.amount < 0' } }), []],
    ['of a call', call(['Order.send']), ['never-true tell']],
    ['of a call with one event that fits', call(['Order.send', 'Order.approve']), []],
    ['that the solver cannot decide', rules({ odd: { check: "record.title.lower() == 'A'" } }), []],
  ]);
});

describe('rules', () => {
  const [high, low] = [{ check: 'record.size > 100' }, { check: 'record.size < 50' }];
  const when = 'record.urgent';
  testWarnings([
    [
      'that contradict',
      rules({ high, titled: { check: "record.title != 'x'" }, low }),
      ['contradictory-rules low'],
      'The rules `high` and `low` of',
    ],
    [
      'that contradict as three',
      rules({
        a: { check: 'record.size > record.amount' },
        b: { check: 'record.amount > 70' },
        low,
      }),
      ['contradictory-rules low'],
      '`a`, `b` and `low`',
    ],
    [
      'that contradict on a transition',
      rules({ high: { ...high, on: 'send' }, low }),
      ['contradictory-rules low'],
      'every `send`',
    ],
    [
      'that contradict where one applies',
      rules({ high: { ...high, when }, low: { ...low, when } }),
      ['contradictory-rules low'],
      when,
    ],
    [
      'on different events',
      rules({ high: { ...high, on: 'send' }, low: { ...low, on: 'create' } }),
      [],
    ],
    [
      'for different cases',
      rules({ high: { ...high, when }, low: { ...low, when: `!${when}` } }),
      [],
    ],
    [
      'of which one is not checked again',
      rules({
        early: { check: 'record.due > today' },
        late: { on: 'approve', check: 'record.due < today' },
      }),
      [],
    ],
  ]);
});

describe('access', () => {
  const reading = { can: 'read', where: "record.state == 'draft'" };
  const doubled = field('twice', { type: 'integer', compute: 'record.size * 2' });
  testWarnings([
    [
      'to act without reading',
      role({ can: ['update', 'approve'] }),
      ['acts-without-reading entity'],
      '`other`',
      '`update` and `approve`',
    ],
    [
      'to act on other records than it reads',
      role(reading, { can: 'approve' }),
      ['acts-without-reading entity'],
    ],
    ['to act on more records than it reads', role(reading, { can: 'update' }), []],
    ['to create without reading', role({ can: 'create' }), []],
    [
      'to act through a role that reads',
      { ...role({ can: 'approve' }), 'roles.boss.includes': 'other' },
      [],
    ],
    [
      'to create without a required field',
      role({ can: 'create', fields: ['title'] }),
      ['unwritable-field amount'],
      '`other`',
    ],
    [
      'to create with two grants',
      role({ can: 'create', fields: ['title'] }, { can: 'create', fields: ['amount'] }),
      [],
    ],
    [
      'to create with a read-only field',
      field('code', { type: 'text', required: true, readonly: true }),
      ['unwritable-field code'],
    ],
    [
      'to create with a default',
      field('code', { type: 'text', required: true, readonly: true, default: 'x' }),
      [],
    ],
    [
      'to create without lines that need a row',
      {
        ...field('rows', { type: 'lines', min: 1, fields: { what: 'text' } }),
        ...role({ can: 'create', except: ['rows'] }),
      },
      ['unwritable-field rows'],
    ],
    [
      'to create through a form that leaves out a required field',
      screen({ form: { entity: 'Order', fields: ['title'] } }),
      ['unwritable-field /list'],
      'the required field `amount`',
    ],
    ['to create through a whole form', screen({ form: { entity: 'Order', fields: 'amount' } }), []],
    [
      'to a result but not its input',
      { ...doubled, ...role({ can: 'read', except: ['size'] }) },
      ['discloses-input twice'],
      '`Order.size`',
    ],
    [
      'to a result on more records than its input',
      { ...doubled, ...role(reading, { can: 'read', except: ['size'] }) },
      ['discloses-input twice'],
      'For example: the order (state: ',
    ],
    ['to neither', { ...doubled, ...role({ can: 'read', except: ['size', 'twice'] }) }, []],
    [
      "to a result of people's names",
      field('by', { type: 'text', compute: 'record.owner.name' }),
      [],
    ],
  ]);
});

describe('a screen', () => {
  const table = (where) => screen({ for: 'other', table: { entity: 'Order', where } });
  const drafts = role({ can: 'read', where: "record.state == 'draft'", except: ['size'] });
  const tiles = [
    { title: 'All', entity: 'Order' },
    { title: 'Size', entity: 'Order', measure: 'sum(size)' },
  ];
  testWarnings([
    ['for a role that reads nothing', { ...role(), ...table() }, ['empty-screen /list'], '`other`'],
    [
      'of other records than its role reads',
      { ...drafts, ...table("record.state == 'sent'") },
      ['empty-screen /list'],
    ],
    [
      'that filters on a hidden field',
      { ...drafts, ...table('record.size > 0') },
      ['empty-screen /list'],
    ],
    [
      'of what its role cannot do',
      { ...drafts, ...table("can('approve')") },
      ['empty-screen /list'],
    ],
    [
      'on which a hidden field is null',
      { ...role({ can: 'read', except: ['amount'] }), ...table('record.amount == null') },
      [],
    ],
    [
      'for a role that cannot create',
      screen({ for: 'boss', form: { entity: 'Order' } }),
      ['empty-screen /list'],
    ],
    [
      'that no role can fill',
      screen({ table: { entity: 'Order', where: 'record.amount < 0' } }),
      ['empty-screen /list'],
      'any role',
    ],
    [
      'with an empty tile',
      { ...drafts, ...screen({ for: 'other', dashboard: tiles }) },
      ['empty-screen /list'],
      '`Size`',
    ],
  ]);
});

describe('names', () => {
  testWarnings([
    [
      'of an unused error',
      { 'errors.NOPE': { message: 'No.' }, 'errors.STALE': { message: 'Late.' } },
      ['unused-error NOPE'],
    ],
    [
      'of an unused constant',
      { 'constants.CAP': 5, 'constants.MAX_PAGE_SIZE': 5 },
      ['unused-constant CAP'],
    ],
    [
      'of a constant that is only quoted',
      { 'constants.CAP': 5, ...rules({ a: { check: "record.title != 'CAP'" } }) },
      ['unused-constant CAP'],
    ],
    [
      'of constants in a list, a negation and an address',
      {
        constants: { SIZES: [1, 2], LOW: 5, SITE: 'https://example.com' },
        ...rules({ a: { check: 'record.size in SIZES || record.size < -LOW' } }),
        'calls.tell': { on: 'Order.send', http: { url: '{{ SITE }}/orders' } },
      },
      [],
    ],
  ]);
});

describe('a required field of User', () => {
  const desk = (keys, more) => ({
    'entities.User.fields': { desk: { type: 'text', required: true, ...keys }, remote: 'boolean' },
    ...more,
  });
  const signUp = { 'roles.clerk.signUp': true };
  const ofClerks = { when: "'clerk' in record.roles" };
  const blocked = ['blocks-newcomers desk'];
  testWarnings([
    ['without a default', desk({}), blocked, 'the first administrator cannot work'],
    [
      'with sign-up',
      desk({}, signUp),
      blocked,
      'administrator and signing up for the role `clerk`',
    ],
    ['with a default', desk({ default: 'none' }, signUp), []],
    ['with a default from the address', desk({ default: '=record.email' }, signUp), []],
    [
      'with a default from whoever acts',
      desk({ default: '=user.desk' }),
      blocked,
      '`user` is null',
    ],
    ['with a fallback', desk({ default: "=coalesce(user.desk, 'none')" }), []],
    ['for a role that is given', desk(ofClerks), []],
    ['for a role that is taken', desk(ofClerks, signUp), blocked, 'so signing up for the role'],
    [
      'for a role that asks for it',
      desk(ofClerks, { 'roles.clerk.signUp': { fields: 'desk' } }),
      [],
    ],
    ['for those who are marked', desk({ when: 'record.remote' }), []],
    ['for those who are not marked', desk({ when: '!record.remote' }), blocked],
    ['that is a boolean', desk({ type: 'boolean' }), []],
    ['that is read-only', desk({ readonly: true }), ['unwritable-field desk']],
  ]);
});
