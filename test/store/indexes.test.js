import { expect, onTestFinished, test, vi } from 'vitest';
import { entityNamed } from '../../src/engine/context.ts';
import { audiencesOf, seenBy } from '../../src/engine/live/audience.ts';
import { startApp } from '../support/app.js';

const specification = (moreRoles = '') => `
screens:
  /jobs:
    table: { entity: Job, filters: [kind] }
entities:
  Site:
    fields:
      jobs: { type: related, from: Job.site }
  Job:
    fields:
      kind: { type: choice, options: [repair, survey] }
      site: { type: ref, to: Site }
      owner: { type: ref, to: User, default: =user }
roles:
  worker:
    grants:
      - { entity: Site, can: [read] }
      - { entity: Job, can: [read, create], where: "record.owner == user && record.kind != null" }
${moreRoles}`;

const AUDITOR = `  auditor:
    grants: [{ entity: Job, can: [read] }]
`;

/** How SQLite finds the second page of jobs. */
async function planOf(site, client, request) {
  const { database } = site.app;
  const { next: after } = await client.list('Job', { ...request, limit: 1 });
  const spy = vi.spyOn(database, 'firstRows');
  onTestFinished(() => spy.mockRestore());
  await client.list('Job', { ...request, after });
  const [sql, parameters] = spy.mock.calls.findLast(([text]) => text.includes('FROM "Job"'));
  const steps = await database.cells(`EXPLAIN QUERY PLAN ${sql}`, parameters);
  return steps.map((step) => step[3].replace(/^SEARCH \w+ USING INDEX \w+ /, ''));
}

test('a page starts at its cursor in an index, and nothing is sorted', async () => {
  const site = await startApp(specification(AUDITOR));
  const [worker, auditor] = [
    await site.person('W', ['worker']),
    await site.person('A', ['auditor', 'worker']),
  ];
  const { id } = await site.system.create('Site', {});
  for (const _ of [1, 2]) await worker.create('Job', { kind: 'repair', site: id });
  for (const [client, request, seek] of [
    [worker, {}, '(owner=? AND (createdAt,id)>(?,?))'],
    [worker, { sort: '-updatedAt' }, '(owner=? AND (updatedAt,id)<(?,?))'],
    [
      worker,
      { where: "record.kind == 'repair'", sort: '-createdAt' },
      '(owner=? AND kind=? AND (createdAt,id)<(?,?))',
    ],
    [auditor, {}, '((createdAt,id)>(?,?))'],
    [auditor, { sort: '-updatedAt' }, '((updatedAt,id)<(?,?))'],
    [
      auditor,
      { where: `record.site.id == '${id}'`, sort: '-createdAt' },
      '(site=? AND (createdAt,id)<(?,?))',
    ],
  ]) {
    const plan = await planOf(site, client, request);
    expect(plan, JSON.stringify(request)).toContain(seek);
    expect(plan.join()).not.toMatch(/SCAN|TEMP B-TREE/);
  }
});

test('an entity that is read only through owners has no index that nobody would use', async () => {
  const { app } = await startApp(specification());
  const rows = await app.database.cells(
    "SELECT sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'Job' AND sql IS NOT NULL",
  );
  expect(rows.map(([sql]) => /\((.*)\)/.exec(sql)[1].replaceAll('"', '')).sort()).toEqual([
    'createdAt, id',
    'owner, createdAt, id',
    'owner, kind, createdAt, id',
    'owner, updatedAt, id',
    'site, createdAt, id',
    'site, id',
  ]);
});

const VISITS = (screens = '') => `
screens:
  /visits: { calendar: { entity: Visit, start: day } }
${screens}
entities:
  Visit:
    unique: [[guest, ticket], [site, ticket]]
    fields:
      guest: { type: ref, to: User, required: true }
      site: { type: text, required: true }
      ticket: text
      day: date
      closedBy: { type: ref, to: User, readonly: true }
roles:
  clerk: { grants: [{ entity: Visit, can: [read] }] }
`;

async function partialIndexes(source) {
  const { app } = await startApp(source);
  const rows = await app.database.cells(
    "SELECT sql FROM sqlite_schema WHERE tbl_name = 'Visit' AND sql LIKE '%IS NOT NULL'",
  );
  return rows.map(([sql]) => sql.slice(sql.indexOf('(')).replaceAll('"', '')).sort();
}

test('an index leaves out empty values, unless a screen may ask for them', async () => {
  const unique = '(guest, ticket) WHERE ticket IS NOT NULL';
  expect(await partialIndexes(VISITS())).toEqual([
    '(closedBy, createdAt, id) WHERE closedBy IS NOT NULL',
    '(day, id) WHERE day IS NOT NULL',
    unique,
  ]);
  const table = '  /open: { table: { entity: Visit, where: record.closedBy == null, sort: day } }';
  expect(await partialIndexes(VISITS(table))).toEqual([unique]);
});

test('records that are asked for by their ids are found by them, whatever index a grant has', async () => {
  const site = await startApp(`
entities:
  Job: { fields: { owner: { type: ref, to: User } } }
lifecycles:
  Job: { initial: open, states: { open: {}, done: {} }, transitions: { close: { from: open, to: done } } }
roles:
  worker:
    grants:
      - { entity: Job, can: [read], where: record.owner == user }
      - { entity: Job, can: [read], where: record.state == 'done' }
`);
  const worker = await site.person('W', ['worker']);
  const { id } = await site.system.create('Job', { owner: worker.id });
  const { app } = site;
  const spy = vi.spyOn(app.database, 'cells');
  const [audience] = audiencesOf(app, [worker.actor]);
  const seen = await seenBy(audience, 'test', entityNamed(app, 'Job'), [id], () => () => true);
  expect([...seen.get(worker.id).keys()]).toEqual([id]);
  const [sql, parameters] = spy.mock.lastCall;
  const plan = (await app.database.cells(`EXPLAIN QUERY PLAN ${sql}`, parameters)).join();
  expect(plan).toMatch(/SEARCH t\d+ USING INDEX sqlite_autoindex_Job_1 \(id=\?\)/);
});
