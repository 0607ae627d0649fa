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
    ['unsuitable-field', '«/tasks/:title»: { record: { entity: Task } }'],
    ['unsuitable-field', '/p/:p: { page: A, params: { p: Project.«name» } }'],
    ['invalid-value', '/p/:p: { page: A, params: { p: «Project» } }', 'Project.id'],
    ['invalid-route', '/p: { page: A, params: { «p»: Project.id } }'],
    ['invalid-route', '«/p/:p/:p»: { page: A, params: { p: Project.id } }'],
    ['unknown-field', '/p/:p: { page: "{{ params.«q».name }}", params: { p: Project.id } }'],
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
      ['unsuitable-field', 'board: { entity: Task, by: «title» }'],
      ['misplaced-key', 'board: { entity: Task, by: priority, «order»: title }'],
      ['unknown-field', 'board: { entity: Task, by: project, order: «title» }'],
      ['unsuitable-field', 'table: { entity: Task, groupBy: «notes» }'],
      ['unsuitable-field', 'cards: { entity: Task, image: «title», show: [«steps»] }'],
      ['invalid-value', 'calendar: { entity: Task, start: due, view: «year» }'],
      ['invalid-value', 'component: «../feed.tsx»'],
      ['invalid-value', 'page: A, logo: «logo.exe», color: «mauve»'],
      ['invalid-value', "page: A, embed: [«www.example.com», «'https://a.example; script-src *'»]"],
      ['misplaced-key', 'page: A, for: [member], «embed»: [https://a.example]'],
      ['misplaced-key', 'form: { entity: Task, «fields»: [title], steps: { One: [due] } }'],
      ['unsuitable-field', 'form: { entity: Task, steps: { One: [due], Two: [«due»] } }'],
      ['unsuitable-field', 'form: { entity: Task, fields: [«title»], values: { title: A } }'],
      ['invalid-value', 'form: { entity: Task, then: «finish» }'],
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

test('a title and a page take braces only on a screen with params', () => {
  const screen = screenOf('/a: { title: "{{ x }}", page: "{{ y }}" }');
  expect(screen).toMatchObject({ title: '{{ x }}', markdown: '{{ y }}' });
  expect([screen.heading, screen.text]).toEqual([undefined, undefined]);
});
