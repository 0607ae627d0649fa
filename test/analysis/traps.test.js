import { describe, expect, test } from 'vitest';
import { allDiagnostics } from '../../src/analysis/analyse.ts';
import { load, tasks, underlined } from '../spec/support.js';
import { orders } from './orders.js';
import { field, screen, state, transition } from './warnings.js';

const marks = async (changes) =>
  (await allDiagnostics(load(orders(changes)))).map((each) => `${each.code} ${underlined(each)}`);

const testMarks = (rows) =>
  test.each(rows)('%s', async (_, changes, expected) => {
    expect(await marks(changes)).toEqual(expected);
  });

describe('a timer for a fixed time', () => {
  const remind = (keys) =>
    transition('remind', { from: ['draft', 'sent'], at: 'record.due', ...keys });
  const sendBack = transition('back', { from: 'sent', to: 'draft', after: '1d' });
  testMarks([
    ['fires again in its second state', remind(), ['repeated-timer remind']],
    [
      'fires again on a return',
      { ...remind({ from: 'sent' }), ...sendBack },
      ['repeated-timer remind'],
    ],
    ['fires once', remind({ once: true }), []],
    ['has one stay', remind({ from: 'sent' }), []],
    ['moves the record on', remind({ to: 'done' }), []],
    ['notes that it has fired', remind({ when: '!record.urgent', set: { urgent: true } }), []],
    ['counts from the stay', remind({ at: "record.stateSince + duration('1d')" }), []],
    [
      'gets a new time with the new stay',
      { ...remind(), 'lifecycles.Order.transitions.send.set': { due: '=addDays(today, 9)' } },
      [],
    ],
  ]);
});

describe('copied rows', () => {
  const copying = (cell) => ({
    ...field('offered', { type: 'lines', fields: { a: 'text' } }),
    ...field('ordered', { type: 'lines', fields: { a: 'text', b: { type: 'text', ...cell } } }),
    'lifecycles.Order.transitions.send.set': { ordered: '=record.offered' },
  });
  testMarks([
    ['lack a required cell', copying({ required: true }), ['unfillable-rows =record.offered']],
    ['lack a cell with a default', copying({ required: true, default: 'x' }), []],
    ['lack an optional cell', copying({}), []],
  ]);
});

describe("a form's closing text", () => {
  const open = (grant) => ({
    'roles.public': { grants: [{ entity: 'Order', can: ['create'] }, ...grant] },
    ...screen({ for: ['public'], form: { entity: 'Order', done: 'Got {{ record.amount }}' } }),
  });
  testMarks([
    ['shows what its sender cannot read', open([]), ['unreadable-text /list']],
    [
      'shows a field that is left out',
      open([{ entity: 'Order', can: ['read'], fields: ['title'] }]),
      ['unreadable-text /list'],
    ],
    ['shows what they read', open([{ entity: 'Order', can: ['read'], fields: ['amount'] }]), []],
  ]);
});

describe('a screen that selects by a field of the viewer', () => {
  const team = (where) => ({
    'entities.User': { fields: { team: 'text' } },
    ...screen({ for: ['boss'], table: { entity: 'Order', where } }),
  });
  const readsOwn = { entity: 'User', can: ['read'], fields: ['team'], where: 'record == user' };
  testMarks([
    ['that they cannot read', team('record.title == user.team'), ['empty-screen /list']],
    [
      'that they read',
      { ...team('record.title == user.team'), 'roles.boss.grants.1': readsOwn },
      [],
    ],
    ['that comes with the request', team('record.title == user.email'), []],
  ]);
});

describe('allow', () => {
  const parked = (keys) => ({
    ...state('parked', keys),
    ...transition('park', { from: 'sent', to: 'parked', after: '9d' }),
  });
  const blind = { grants: [{ entity: 'Order', can: ['delete'] }] };
  testMarks([
    ['silences a warning of analysis', parked({ allow: ['dead-end'] }), []],
    ['is implied by `editable: true`', parked({ editable: true }), []],
    [
      'leaves other codes',
      parked({ allow: 'never-true' }),
      ['dead-end parked', 'unused-allow never-true'],
    ],
    [
      'leaves other definitions',
      { ...parked({}), ...state('sent', { allow: ['dead-end'] }) },
      ['unused-allow dead-end', 'dead-end parked'],
    ],
    [
      'covers the grants of a role',
      { 'roles.other': { ...blind, allow: 'acts-without-reading' } },
      [],
    ],
    ['works on a constant', { 'constants.SPARE': { value: 1, allow: 'unused-constant' } }, []],
    [
      'works on a screen',
      screen({ table: { entity: 'Order', where: 'record.amount < 0' }, allow: 'empty-screen' }),
      [],
    ],
    [
      'silences a warning of the loader',
      field('isBlank', {
        type: 'boolean',
        compute: "record.title == ''",
        allow: 'empty-text-equality',
      }),
      [],
    ],
    [
      'never silences an error',
      field('broken', { type: 'text', compute: 'record.nothing', allow: 'unknown-field' }),
      ['unknown-field nothing'],
    ],
    ['is free as the name of a field', field('allow', 'boolean'), []],
  ]);
});

test.each([
  [{ rule: 'small: { check: record.cost < CEILING }' }, 'add `CEILING: VALUE` under `constants`'],
  [
    { rule: 'small: { check: record.cost < 9, error: TOO_DEAR }' },
    '`TOO_DEAR: { message: … }` under `errors`',
  ],
  [{ task: 'rules: {}' }, '`rules` belongs at the top of the file'],
  [{ task: 'transitions: {}' }, '`transitions` belongs under `lifecycles.*`'],
  [{ task: 'required: true' }, '`required` belongs under `entities.*.fields.*`'],
  [{ screen: '/all: { table: { entity: Task }, columns: [title] }' }, 'under `screens.*.table`'],
])('the hint for %j says where it goes', (more, hint) => {
  expect(load(tasks(more)).diagnostics.map(({ help }) => help)).toEqual([
    expect.stringContaining(hint),
  ]);
});
