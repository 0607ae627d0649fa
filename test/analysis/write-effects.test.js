import { describe, expect, test } from 'vitest';
import { handbookOf } from '../../src/analysis/handbook/handbook.ts';
import { modelOf } from '../spec/support.js';
import { testChanges } from './changes.js';
import { orders } from './orders.js';
import { testWarnings, transition } from './warnings.js';

const on = (events) => ({ 'lifecycles.Order.on': events });
const notes = (lifecycle) => ({
  'entities.Note': { fields: { size: 'integer', order: { type: 'ref', to: 'Order' } } },
  'entities.Order.fields.note': { type: 'ref', to: 'Note' },
  'lifecycles.Note': lifecycle,
  'roles.boss.grants.1': { entity: 'Note', can: ['read', 'create', 'update'] },
});
const grow = (target, more) => ({ update: target, values: { size: '=record.size + 1' }, ...more });
const newOrder = { create: 'Order', values: { amount: 1 } };

describe('check', () => {
  testWarnings([
    ['a record that creates another', on({ create: [newOrder] }), ['effect-loop create']],
    ['but only sometimes', on({ create: [{ ...newOrder, when: 'record.urgent' }] }), []],
    [
      'through a transition',
      notes({
        on: { create: [{ do: 'copy', on: '=record' }] },
        transitions: { copy: { effects: [{ create: 'Note' }] } },
      }),
      ['effect-loop do'],
      '`Note.create` → `Note.copy` → `Note.create`',
    ],
    [
      'two records that count each other up',
      {
        ...on({ update: [grow('=record.note')] }),
        ...notes({ on: { update: [grow('=record.order')] } }),
      },
      ['effect-loop update'],
    ],
    [
      'two records that copy from each other',
      {
        ...on({ update: [grow('=record.note', { values: { size: '=record.size' } })] }),
        ...notes({ on: { update: [grow('=record.order', { values: { size: '=record.size' } })] } }),
      },
      [],
    ],
    ['an update of the record itself', on({ update: [grow('=record')] }), []],
    ['a walk up a tree', on({ update: [grow('=record.parent')] }), []],
    [
      'an effect that never runs',
      on({ delete: [{ ...newOrder, when: 'record.amount < 0' }] }),
      ['never-true create'],
    ],
    [
      'a transition without states that nobody fires',
      notes({ transitions: { pin: {} } }),
      ['unfireable-transition pin'],
    ],
    [
      'an automatic transition without states that stays due',
      notes({ transitions: { pin: { auto: true, when: 'record.size > 1' } } }),
      ['automatic-loop pin'],
    ],
  ]);
});

describe('diff', () => {
  const timer = { from: 'sent', after: '1d' };
  const pin = { transitions: { pin: { confirm: 'Pin {{ record.size }}?' } } };
  testChanges([
    [
      'on',
      {},
      on({ delete: [{ delete: '=record.parent' }] }),
      '4 changed The `on.delete` of Order',
    ],
    [
      'once and waits',
      transition('remind', timer),
      transition('remind', { ...timer, once: true, waits: true }),
      'The `waits` of the transition `remind`',
      'The `once` of the transition `remind`',
    ],
    ['a transition without states', notes(undefined), notes(pin), '4 added'],
    ['the last one', notes(pin), notes(undefined), '4 removed'],
    [
      'a question',
      notes(pin),
      notes({ transitions: { pin: { confirm: 'Pin {{ record.order }}?' } } }),
      'changes from `Pin {{ record.size }}?` to `Pin {{ record.order }}?`',
    ],
    [
      'the loss of the states',
      notes({ initial: 'open', states: { open: {} } }),
      notes({ transitions: {} }),
      '4 data-loss The states of Note are removed',
    ],
  ]);
});

test('the handbook tells of effects on writes, of steps without states, and of `once`', () => {
  const model = modelOf(
    orders({
      ...on({ delete: [{ delete: '=record.parent' }] }),
      ...transition('remind', { after: '1d', once: true }),
      ...notes({ transitions: { pin: { after: '2d', confirm: 'Pin {{ record.size }}?' } } }),
    }),
  );
  const { blocks } = handbookOf(model).sections[3];
  const rows = blocks.flatMap(({ rows = [] }) => rows.map((row) => row.flat().join(' | ')));
  expect(rows).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^One is deleted \| Also deletes the parent/),
      expect.stringMatching(/^Remind .* Not again if it returns/),
      expect.stringMatching(
        /^Pin \| Automatically, 2 days after it was created \| First asks: Pin \[the size/,
      ),
    ]),
  );
  expect(blocks.filter(({ kind }) => kind === 'diagram')).toHaveLength(1);
});
