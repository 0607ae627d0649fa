import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { diff } from '../../src/analysis/diff/diff.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { modelOf } from '../spec/support.js';
import { expectChanges, field, reading, testChanges } from './changes.js';
import { orders } from './orders.js';

test.each(readdirSync('examples'))('%s does not differ from itself', async (name) => {
  const load = () => loadSpecification(`examples/${name}`).model;
  expect(await diff(load(), load())).toEqual([]);
});

describe('a rename', () => {
  const base = {
    ...reading(
      "record.kind == 'goods' && record.parent.state == 'draft' && 'boss' in record.owner.roles",
    ),
    ...field('isGoods', { type: 'boolean', compute: "record.kind == 'goods'" }),
    'screens./all': {
      title: 'All',
      for: 'boss',
      table: { entity: 'Order', columns: ['kind'], sort: '-kind' },
    },
    'rules.Order.sized': { when: 'record.isGoods', check: 'record.size > 0', field: 'kind' },
  };
  test.each([
    ['an entity', /Order/g, 'Purchase', { 'entities.Order.was': 'FORMER' }, '3 renamed'],
    ['a field', /kind/g, 'category', { 'entities.Order.fields.kind.was': 'FORMER' }, '3 renamed'],
    ['a state', /draft/g, 'fresh', { 'lifecycles.Order.states.draft.was': 'FORMER' }, '4 renamed'],
    [
      'an option',
      /goods/g,
      'wares',
      { 'entities.Order.fields.kind.options': { goods: { was: 'FORMER' }, service: 'Service' } },
      '3 renamed',
    ],
    ['a role', /boss/g, 'chief', { 'roles.boss.was': 'FORMER' }, '6 renamed'],
  ])('of %s changes nothing else', async (_, name, now, was, expected) => {
    const old = orders(base);
    const next = orders({ ...base, ...was })
      .replace(name, now)
      .replace('FORMER', name.source);
    const changes = await diff(modelOf(old), modelOf(next));
    expect(changes.map(({ point, kind }) => `${point} ${kind}`)).toEqual([expected]);
  });

  test('that merges two states gives the records of one to the readers of the other', () => {
    const held = { 'lifecycles.Order.states.held': {}, ...reading("record.state == 'sent'") };
    const merged = {
      'lifecycles.Order.states.sent': { was: 'held' },
      ...reading("record.state == 'sent'"),
    };
    return expectChanges(orders(held), orders(merged), [
      '4 renamed The state `held` of Order becomes `sent`.',
      '6 access-widened The role `other` can now read more orders in the state `sent`. For example: the order (state (formerly): Held, state: Sent).',
    ]);
  });
});

describe('data', () => {
  testChanges([
    [
      'of a removed field is lost',
      {},
      field('due', undefined),
      '3 data-loss The field `due` of Order is removed',
    ],
    [
      'of a removed entity is lost',
      { 'entities.Note': { fields: { text: 'text' } } },
      { 'entities.Note': undefined },
      '3 data-loss The entity `Note`',
    ],
    [
      'of a removed cell is lost',
      field('lines', { type: 'lines', fields: { a: 'text', b: 'text' } }),
      field('lines.fields.b', undefined),
      '3 data-loss The field `b` of Order.lines',
    ],
    [
      'of a removed option is lost',
      {},
      field('kind.options', ['goods']),
      '3 data-loss The option `service`',
    ],
    [
      'of a removed state is lost',
      { 'lifecycles.Order.states.held': {} },
      { 'lifecycles.Order.states.held': undefined },
      '4 data-loss The state `held`',
    ],
    [
      'that does not fit is lost',
      {},
      field('due', 'integer'),
      '3 data-loss The field `due` of Order changes from `date` to `integer`.',
    ],
    [
      'that is now computed is lost',
      {},
      field('size', { type: 'integer', compute: '1' }),
      '3 data-loss',
      '3 changed The `compute`',
    ],
    [
      'fits a wider type',
      {},
      field('size', 'decimal'),
      '3 changed The field `size` of Order changes from `integer` to `decimal` with 2 places.',
    ],
    [
      'of a computed field is none',
      field('one', { type: 'integer', compute: '1' }),
      field('one', undefined),
      '3 removed',
    ],
    [
      'of a new field is no change of access',
      {},
      field('note', 'text'),
      '3 added The field `note` of Order is new: `text`.',
    ],
  ]);
});

describe('the other points', () => {
  const approve = (key, value) => ({ [`lifecycles.Order.transitions.approve.${key}`]: value });
  const fork = (when) => approve('to', [{ when, state: 'draft' }, { state: 'done' }]);
  const rule = (keys) => ({ 'rules.Order.sized': keys });
  const call = {
    'calls.tell': {
      on: 'Order.send',
      http: { url: 'https://example.com/a', body: { size: '=record.size' } },
    },
  };
  const table = (where) => ({ 'screens./all': { table: { entity: 'Order', where } } });
  testChanges([
    [
      'a time zone',
      {},
      { 'purpose.timezone': 'Asia/Tokyo' },
      '1 changed The `timezone` of the application changes from `UTC` to `Asia/Tokyo`.',
    ],
    [
      'a screen',
      table("can('send')"),
      table("can('approve')"),
      '2 changed The `where` of the screen `/all`',
    ],
    ['a rewritten screen', table('record.size > 1'), table('record.size >= 2')],
    [
      'a required field',
      {},
      field('size', { type: 'integer', required: true }),
      '3 changed The field `size` of Order is now required.',
    ],
    [
      'a condition',
      {},
      approve('when', 'record.urgent'),
      '4 changed The transition `approve` of Order is available in fewer cases',
    ],
    [
      'a target',
      {},
      approve('to', 'draft'),
      '4 changed The transition `approve` of Order now leads to `draft`, instead of `done`.',
    ],
    [
      'a branch',
      fork('record.size > 5'),
      fork('record.size > 4'),
      'leads to `draft` in more cases',
    ],
    [
      'swapped branches',
      fork('record.urgent'),
      approve('to', [{ when: '!record.urgent', state: 'done' }, { state: 'draft' }]),
    ],
    [
      'a value that is set',
      approve('set', { size: 1 }),
      approve('set', { size: 2 }),
      '4 changed The `set.size`',
    ],
    [
      'a new rule',
      {},
      rule({ check: 'record.size > 0' }),
      '5 added The rule `sized` of Order is new: `record.size > 0` must hold.',
    ],
    [
      'a stricter rule',
      rule({ check: 'record.size > 0' }),
      rule({ check: 'record.size > 1' }),
      '5 changed The rule `sized` of Order refuses what it accepted',
    ],
    [
      'a rewritten rule',
      rule({ when: 'record.urgent', check: 'record.size > 0' }),
      rule({ check: '!record.urgent || record.size > 0' }),
    ],
    [
      'an address',
      call,
      { 'calls.tell.http.url': 'https://example.org/a' },
      '7 changed The `url` of the call `tell` changes from `https://example.com/a` to `https://example.org/a`.',
    ],
    ['a body', call, { 'calls.tell.http.body.size': '=record.amount' }, '7 changed The `body`'],
    [
      'a message',
      { 'errors.NO': { message: 'No.' } },
      { 'errors.NO': { message: 'Never.' } },
      '8 changed The `message` of the error `NO`',
    ],
  ]);
});
