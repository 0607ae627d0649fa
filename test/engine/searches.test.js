import { expect, test } from 'vitest';
import { entityNamed } from '../../src/engine/context.ts';
import { inWrite, perform } from '../../src/engine/write/write.ts';
import { withSavepoint } from '../../src/store/database.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { randomness } from '../support/random.js';

const SINGLE = '!Contact.exists(c, c != record && c.code == record.code && !c.archived)';
const CONTACTS = `
entities:
  Contact:
    number: C-{000}
    fields:
      code: { type: text, max: 5000 }
      archived: boolean
rules:
  Contact:
    single: { check: "${SINGLE}" }
`;

const PROJECTS = `
entities:
  Project:
    fields:
      isSecret: boolean
      items: { type: related, from: Item.project }
      spent: { type: decimal, compute: "record.items.map(i, i.cost).sum()" }
      lastDay: { type: date, compute: "record.items.map(i, i.day).max()" }
  Item:
    fields:
      project: { type: ref, to: Project }
      cost: decimal
      day: date
      share: { type: decimal, scale: 4, compute: record.cost / record.project.spent }
      isLast: { type: boolean, compute: record.day == record.project.lastDay }
roles:
  clerk:
    grants:
      - { entity: Project, can: [read] }
      - { entity: Item, can: [read], where: "!record.project.isSecret" }
`;

onEachDatabase((database) => {
  test.for([
    SINGLE,
    'Contact.all(c, c == record || c.code != record.code)',
    '!Contact.exists(c, !(c == record || c.code != record.code))',
    'Contact.filter(c, !c.archived).all(c, !(c.code == record.code && c != record))',
  ])('%s has an index, and tells long texts apart by their ends', async (rule) => {
    const started = await startApp(CONTACTS.replace(SINGLE, rule), database);
    const { app, system } = started;
    const random = randomness(3);
    const start = random
      .times(4000, () => String.fromCodePoint(0x4e00 + random.below(9000)))
      .join('');
    await system.create('Contact', { code: `${start}a` });
    await system.create('Contact', { code: `${start}b` });
    await started.refuses('INVALID', () => system.create('Contact', { code: `${start}a` }));

    const plans = [];
    await inWrite(app, 'system', async (writing) => {
      const { transaction } = writing;
      const explain = database.name === 'SQLite' ? 'EXPLAIN QUERY PLAN' : 'EXPLAIN';
      const reader = Object.assign(Object.create(transaction), {
        async cells(sql, parameters) {
          if (sql.includes('EXISTS'))
            plans.push(String(await transaction.cells(`${explain} ${sql}`, parameters)));
          return transaction.cells(sql, parameters);
        },
      });
      const create = { action: 'create', entity: entityNamed(app, 'Contact') };
      await perform({ ...writing, reader }, { ...create, values: { code: 'short' } });
    });
    expect(plans).toEqual([
      expect.stringMatching(/INDEX nf_ix_\w+ \(<expr>=|Index Cond: \(substr/),
    ]);
  });

  test("what a search takes from its record counts towards the write's budget", async () => {
    const site = await startApp(
      `
entities:
  Part: { fields: { n: integer } }
  Note:
    fields:
      body: longtext
      rows:
        type: lines
        fields:
          found: { type: integer, default: "=Part.filter(p, p.n > size(upper(upper(upper(record.body))))).size()" }
`,
      database,
    );
    const create = (length) =>
      site.system.create('Note', { body: 'a'.repeat(90_000), rows: Array(length).fill({}) });
    expect((await create(3)).rows[2].found).toBe(0);
    await site.refuses('TOO_LARGE', () => create(400));
  });

  test('the numbers of one transaction have no gaps, whatever it rolls back', async () => {
    const { app, system } = await startApp(CONTACTS, database);
    await inWrite(app, 'system', async (writing) => {
      const create = () =>
        perform(writing, { action: 'create', entity: entityNamed(app, 'Contact') });
      const part = (work, isKept) => withSavepoint(writing.transaction, work, isKept);
      await part(() => create().then(create), false);
      await part(() => create().then(() => part(create, false)), true);
      await part(() => part(create, true).then(create), false);
      await create().then(create);
    });
    await system.create('Contact', {}, { dryRun: true });
    await system.create('Contact', {});
    const { items } = await system.list('Contact');
    expect(items.map(({ number }) => number)).toEqual(['C-001', 'C-002', 'C-003', 'C-004']);
  });

  test('a long transaction is refused a number that an older record has', async () => {
    const { app, system } = await startApp(CONTACTS, database);
    await system.create('Contact', {});
    await app.database.transaction((it) => it.run(`UPDATE "Contact" SET "number" = 'C-009'`));
    let created = 0;
    const create = { action: 'create', entity: entityNamed(app, 'Contact') };
    const attempt = inWrite(app, 'system', async (writing) => {
      for (; created < 20; created++) await perform(writing, create);
    });
    await expect(attempt).rejects.toMatchObject({ code: 'DUPLICATE' });
    expect(created).toBe(7);
  });

  test("pages show and sort by a parent's roll-up as the single records have it", async () => {
    const { system, person } = await startApp(PROJECTS, database);
    const [random, clerk, projects] = [randomness(4), await person('Clerk', ['clerk']), []];
    for (const isSecret of [false, false, false, true])
      projects.push((await system.create('Project', { isSecret })).id);
    const visible = [];
    for (let count = 0; count < 24; count++) {
      const project = random.orNull(projects);
      const [cost, day] = [String(random.below(50)), `2026-01-0${1 + random.below(3)}`];
      const { id } = await system.create('Item', { project, cost, day });
      if (project !== projects[3]) visible.push(id);
    }
    const singles = await Promise.all(visible.map((id) => clerk.get('Item', id)));
    async function paged(sort) {
      const items = [];
      for (let after; after !== null; ) {
        const page = await clerk.list('Item', { sort, limit: 5, after });
        items.push(...page.items);
        after = page.next;
      }
      return items;
    }
    const ascending = (key) => singles.toSorted((a, b) => key(a) - key(b));
    expect(await paged('createdAt')).toEqual(singles);
    expect(await paged('cost')).toEqual(ascending(({ cost }) => Number(cost)));
    expect(await paged('share')).toEqual(ascending(({ share }) => Number(share ?? 2)));
    expect(await paged('isLast')).toEqual(ascending(({ isLast }) => Number(isLast)));
  });
});
