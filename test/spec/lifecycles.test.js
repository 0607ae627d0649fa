import { describe, expect, test } from 'vitest';
import { expectMarked, inPart, modelOf, named, tasks, testFaults } from './support.js';

const lifecycleWith = (more) => named(modelOf(tasks(more)).entities, 'Task').lifecycle;
const go = (keys) => tasks({ transition: `go: { from: open, ${keys} }` });
const transitionOf = (keys) =>
  named(named(modelOf(go(keys)).entities, 'Task').lifecycle.transitions, 'go');

describe('states', () => {
  testFaults(inPart('lifecycle'), [
    ['not-for-user', '«User»: { initial: a, states: { a: {} } }'],
    ['unknown-entity', '«Projct»: { initial: a, states: { a: {} } }'],
    ['missing-key', '«Project»: { states: { a: {} } }'],
    ['missing-key', '«Project»: { initial: a }'],
    ['misplaced-key', 'Project: { transitions: { go: { «from»: a, «to»: b } } }'],
    [
      'missing-key',
      'Project: { initial: a, states: { a: { final: true } }, transitions: { «go»: {} } }',
    ],
    ['misplaced-key', 'User: { on: { «delete»: [] } }'],
    ['not-in-scope', 'Project: { on: { create: [{ delete: =record, when: «input».sure }] } }'],
    ['unknown-state', 'Project: { initial: «b», states: { a: } }'],
    ['wrong-shape', 'Project: { initial: a, states: «[a, b]» }'],
  ]);
  testFaults(inPart('state'), [
    ['unknown-field unsuitable-field', 'a: { editable: [«titel», «cost»] }'],
    ['invalid-value', 'a: { color: «grey» }', '`gray`'],
  ]);

  test('are editable unless final', () => {
    const state = 'a: { final: true, editable: [notes] }\nb: { editable: false }';
    const { states } = lifecycleWith({ state });
    expect(states.map(({ editable }) => editable)).toEqual([true, false, ['notes'], false]);
  });
});

describe('a transition', () => {
  testFaults(inPart('transition'), [
    ['reserved-name', '«delete»: { from: open }'],
    ['misplaced-key', 'go: { «once»: true }'],
    ['misplaced-key', 'go: { after: 1d, every: 1d, «once»: true }'],
    [
      'taken-as-text',
      'go: { confirm: "Finish {{ record.title }} «{{ record.titel }}»?" }',
      '`title`',
    ],
    ['taken-as-text', 'go: { confirm: "Finish «{{» now?" }'],
    ['not-for-user', 'go: { effects: [{ delete: «=user» }] }'],
    ['unknown-state', 'go: { from: [open, «opne»], to: «dne» }', '`open`'],
    ['unknown-state', 'go:\n  from: «open, done»', '[open, done]'],
  ]);
  testFaults(go, [
    ['misplaced-key', 'to: [{ «when»: record.urgent, state: done }]'],
    ['missing-key', 'to: [{ «state»: done }, { state: open }]'],
    ['not-in-scope', 'input: { n: integer }, when: «input».n > 1'],
    ['misplaced-key', 'input: { n: { type: integer, «compute»: "1" } }'],
    ['invalid-value', 'input: { n: «number» }, set: { hours: =input.n }'],
    ['unsuitable-field', 'set: { «state»: done, «cost»: 1, «createdAt»: =now }'],
    ['unknown-field', 'set: { hours: =input.«n» }'],
    ['type-mismatch', 'set: { hours: =«today» }'],
    ['taken-as-text', 'set: { title: «"For {{ user.name }}"» }'],
    ['missing-value', 'set: { steps: [«{ cost: 1 }»] }'],
  ]);

  test('must give lines that need a row when it creates a record', () => {
    const entity = 'Log: { fields: { rows: { type: lines, min: 1, fields: { what: text } } } }';
    const transition = 'go: { from: open, effects: [{ create: «Log» }] }';
    expectMarked(tasks({ entity, transition }), ['missing-value']);
  });

  test('may leave a final state, and write literals and lists', () => {
    const transition =
      'go: { from: done, to: open, set: { priority: high, due: null, steps: [] } }';
    expect(named(lifecycleWith({ transition }).transitions, 'go').set).toMatchObject([
      { field: 'priority', value: { root: { value: 'high' } } },
      { field: 'due', value: { root: { kind: 'literal', value: null } } },
      { field: 'steps', value: { root: { kind: 'list', items: [] } } },
    ]);
  });
});

describe('timing', () => {
  testFaults(go, [
    ['invalid-literal', 'after: «3 days»', '3d'],
    ['invalid-value', 'after: «-1d»'],
    ['invalid-value', 'every: «0d»'],
    ['misplaced-key', 'after: 1d, «at»: record.due'],
    ['misplaced-key', 'to: done, auto: true, «every»: 1d'],
    ['type-mismatch', 'at: «record.hours»'],
    ['not-in-scope', 'at: «user».createdAt'],
    ['uses-clock', 'at: "addDays(«today», 1)"'],
    ['uses-clock', 'after: =«now» - record.createdAt'],
    ['uses-clock', 'to: done, auto: true, when: record.due < «today»'],
    ['missing-value', 'after: 1d, input: { «why»: { type: text, required: true } }'],
  ]);

  test('an automatic transition cannot reach the clock through a computed field', () => {
    const field = 'late: { type: boolean, compute: record.due < today }';
    const transition = 'go: { from: open, to: done, auto: true, when: record.«late» }';
    expectMarked(tasks({ field, transition }), ['uses-clock']);
  });

  test('an automatic transition needs something that stops it', () => {
    expectMarked(tasks({ transition: '«go»: { from: open, auto: true }' }), ['missing-key']);
  });

  test.each([
    ['after: 3d', { after: { root: { value: 259_200_000 } } }],
    ['every: 2mo, at: record.due', { every: { months: 2 }, at: { source: 'record.due' } }],
    ['every: 12h, when: record.due < today', { every: { milliseconds: 43_200_000 } }],
    ['after: 1d, input: { n: { type: integer, required: true, default: 1 } }', { auto: false }],
  ])('%s', (keys, expected) => {
    expect(transitionOf(keys)).toMatchObject(expected);
  });
});

describe('an effect', () => {
  testFaults(
    (keys) => go(`effects: [{ ${keys} }]`),
    [
      ['missing-key', '«when»: "true"'],
      ['misplaced-key', 'create: Task, «do»: finish'],
      ['misplaced-key', 'create: Task, «input»: {}'],
      ['not-for-user', 'create: «User»'],
      ['missing-value', 'create: «Project», values: { lead: =user }'],
      ['unknown-field', 'create: Project, values: { «nmae»: A }'],
      ['invalid-value', 'create: Project, values: { name: «null» }'],
      ['invalid-value', 'update: «record.project», values: {}', '`=record.project`'],
      ['type-mismatch', 'update: «=record.title», values: {}'],
      ['unsuitable-field', 'update: =user, values: { name: A, «roles»: [admin], «active»: false }'],
      ['unsuitable-field', 'update: =record.project, values: { «tasks»: [] }'],
      ['missing-key', '«do»: finish'],
      ['unknown-transition', 'do: «finish», on: =record.project'],
      ['missing-value', 'do: «finish», on: =record.project.tasks'],
      ['type-mismatch', 'each: «record.title», create: Task, values: { title: =item }'],
      ['not-in-scope', 'create: Task, values: { title: =«item» }'],
    ],
  );

  test('knows the entity of its target, and sees each item', () => {
    const { effects } = transitionOf(`effects: [
          { each: record.project.tasks, when: item != record, do: finish, on: =item, input: { why: All } },
          { update: =record.project, values: { lead: =user } }]`);
    expect(effects).toMatchObject([
      { kind: 'do', entity: 'Task', transition: 'finish', values: [{ field: 'why' }] },
      { kind: 'update', entity: 'Project', target: { source: 'record.project' } },
    ]);
  });
});
