import { describe, expect, test } from 'vitest';
import { inPart, modelOf, tasks, testFaults } from './support.js';

const screenOf = (text) => modelOf(tasks({ screen: text })).screens[0];

describe('a route', () => {
  testFaults(inPart('screen'), [
    ...[
      'tasks',
      '/api',
      '/api/x',
      '/_/x',
      '/healthz',
      '/a/',
      '/a b',
      '/a/../b',
      '//a',
      '/a/:id',
    ].map((route) => ['invalid-route', `«${route}»: { page: Hello }`]),
    ['invalid-route', '«/tasks»: { record: { entity: Task } }', '/tasks/:id'],
  ]);

  test.each([
    ['/', 'Home'],
    ['/apiary', 'Apiary'],
    ['/help/getting-started', 'Getting started'],
  ])('%s gives the title %s', (route, title) => {
    expect(screenOf(`${route}: { page: Hello }`)).toMatchObject({
      route,
      title,
      markdown: 'Hello',
    });
  });
});

describe('a screen', () => {
  testFaults(inPart('screen'), [['missing-key', '«/a»: { title: A }']]);
  testFaults(
    (keys) => tasks({ screen: `/a: { ${keys} }` }),
    [
      ['unknown-role', 'page: A, for: [«boss»]'],
      ['misplaced-key', 'page: A, «table»: { entity: Task }'],
      ['unknown-entity', 'table: { entity: «Tsk», columns: [title] }'],
      ['unknown-field', 'table: { entity: Task, columns: [«titel»], filters: [«ownr»] }'],
      ['unknown-field unsuitable-field', 'table: { entity: Task, sort: "due, -«huors»,«steps»" }'],
      ['too-large', 'table: { entity: Task, «sort»: [due, hours, title, urgent, "owner,cost"] }'],
      ['too-large', `table: { entity: Task, «totals»: [${Array(50).fill('hours')}] }`],
      ['unsuitable-field', 'table: { entity: Task, totals: [«title», avg(«due»)] }'],
      ['viewer-limit', 'table: { entity: Task, where: «Project.size() > 0» }'],
      ['unsuitable-field', 'board: { entity: Task, by: «owner» }'],
      ['unknown-field', '«board»: { entity: Project }'],
      ['unsuitable-field', 'calendar: { entity: Task, start: «title» }'],
      ['unsuitable-field', 'form: { entity: Task, fields: [title, «state»] }'],
      ['unknown-field', 'form: { entity: Task, done: "Got {{ record.«number» }}" }'],
      ['invalid-value', 'dashboard: [{ entity: Task, measure: «median(hours)» }]'],
      ['unknown-field', 'dashboard: [{ entity: Task, measure: sum(«hour») }]'],
      ['misplaced-key', 'dashboard: [{ entity: Task, by: owner, «per»: day }]'],
      ['misplaced-key', 'dashboard: [{ entity: Task, «by»: owner, chart: number }]'],
      ['missing-key', 'dashboard: [{ «entity»: Task, chart: bar }]'],
    ],
  );

  test('a table is normalised', () => {
    const keys = `where: "can('finish')", sort: [-due, title], totals: [hours, max(due), count]`;
    expect(screenOf(`/a: { table: { entity: Task, ${keys} } }`)).toMatchObject({
      title: 'Tasks',
      sort: '-due,title',
      filters: [],
      totals: [{ of: 'sum', field: 'hours' }, { of: 'max', field: 'due' }, { of: 'count' }],
    });
  });

  test('a tile is drawn as its grouping suggests', () => {
    const tiles = '{ entity: Task }, { entity: Task, by: owner }, { entity: Task, by: due }';
    expect(screenOf(`/a: { dashboard: [${tiles}] }`).tiles).toMatchObject([
      { chart: 'number', measure: { of: 'count' } },
      { chart: 'bar' },
      { chart: 'line', per: 'month' },
    ]);
  });
});
