import { expect, test } from 'vitest';
import { faultsOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const SPECIFICATION = `
entities:
  Org: { fields: { name: text } }
  Membership:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      person: { type: ref, to: User, required: true }
      role: { type: choice, options: [owner, recruiter, guest, former] }
  Job:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      title: text
      secret: boolean
      lead: { type: ref, to: User }
      panel: { type: lines, fields: { people: { type: refs, to: User } } }
  Application:
    within: job.org
    fields: { job: { type: ref, to: Job, required: true }, name: text }
lifecycles:
  Job:
    initial: open
    states: { open: {} }
    transitions:
      assign: { from: open, input: { to: { type: ref, to: User } }, set: { lead: =input.to } }
screens:
  /owners: { for: [owner], page: For owners }
  /jobs: { table: { entity: Job } }
calls:
  applied: { on: Application.create, notify: { to: { role: recruiter }, subject: "{{ record.name }}" } }
roles:
  recruiter:
    heldThrough: { entity: Membership, person: person, where: record.role == 'recruiter' }
    grants:
      - { entity: Org, can: [read] }
      - { entity: Job, can: [read, create, update, assign] }
      - { entity: Application, can: [read] }
      - { entity: User, can: [read], fields: [name] }
  owner:
    heldThrough: { entity: Membership, person: person, where: record.role == 'owner' }
    includes: [recruiter]
    grants: [{ entity: Membership, can: [read, create, update] }]
  guest:
    heldThrough: { entity: Membership, person: person, where: record.role == 'guest' }
    grants: [{ entity: Job, can: [read] }]
    denies: [{ entity: Job, can: [read], where: record.secret }]
  operator:
    grants: [{ entity: Job, can: [read, update] }, { entity: Org, can: [read] }]
`;

/** Ann owns Acme and recruits for Bolt. Bob recruits for Acme, Cat for Bolt, and Dan for nobody. */
async function start(kind) {
  const site = await startApp(SPECIFICATION, kind);
  const create = async (entity, values) => (await site.system.create(entity, values)).id;
  const join = (org, { id }, role) => create('Membership', { org, person: id, role });
  const [acme, bolt] = [
    await create('Org', { name: 'Acme' }),
    await create('Org', { name: 'Bolt' }),
  ];
  const people = {};
  for (const name of ['ann', 'bob', 'cat', 'dan']) people[name] = await site.person(name);
  await join(acme, people.ann, 'owner');
  await join(bolt, people.ann, 'recruiter');
  const bobs = await join(acme, people.bob, 'recruiter');
  await join(bolt, people.cat, 'recruiter');
  const cook = await create('Job', { org: acme, title: 'Cook' });
  const pilot = await create('Job', { org: bolt, title: 'Pilot', secret: true });
  await create('Application', { job: cook, name: 'To Acme' });
  await create('Application', { job: pilot, name: 'To Bolt' });
  return { site, ...people, acme, bolt, bobs, cook, pilot, join };
}

async function seen(client, entity, field = 'name') {
  const { items, count } = await client.list(entity, { count: true });
  expect(count).toBe(items.length);
  return items.map((item) => item[field]).sort();
}

onEachDatabase((kind) => {
  test('a member role covers the organisations where it is held, until it is not', async () => {
    const { site, ann, bob, dan, bolt, bobs, cook, pilot } = await start(kind);
    expect(await seen(bob, 'Org')).toEqual(['Acme']);
    expect(await seen(bob, 'Application')).toEqual(['To Acme']);
    expect(await seen(bob, 'User')).toEqual(['ann', 'bob']);
    expect(await seen(ann, 'Job', 'title')).toEqual(['Cook', 'Pilot']);
    expect(await seen(ann, 'User')).toEqual(['ann', 'bob', 'cat']);
    expect(await seen(ann, 'Membership', 'role')).toEqual(['owner', 'recruiter']);
    await site.refuses('NOT_FOUND', () => bob.update('Job', pilot, { title: 'Mine' }));
    await site.refuses('FORBIDDEN', () => bob.create('Job', { org: bolt }));
    await site.refuses('FORBIDDEN', () => ann.create('Membership', { org: bolt, person: ann.id }));
    await site.refuses('FORBIDDEN', () => dan.list('Job'));
    await ann.update('Membership', bobs, { role: 'former' });
    await site.refuses('NOT_FOUND', () => bob.get('Job', cook));
    expect(await seen(ann, 'User')).toEqual(['ann', 'cat']);
  });

  test('its denials bind only there, and beat an ordinary role', async () => {
    const { site, acme, bolt, join } = await start(kind);
    await site.system.create('Job', { org: acme, title: 'Spy', secret: true });
    const eve = await site.person('eve', ['operator']);
    expect(await seen(eve, 'Job', 'title')).toEqual(['Cook', 'Pilot', 'Spy']);
    await join(bolt, eve, 'guest');
    expect(await seen(eve, 'Job', 'title')).toEqual(['Cook', 'Spy']);
  });

  test('a person named under it must be a member there', async () => {
    const { site, ann, bob, cat, acme, bolt, cook, join } = await start(kind);
    for (const [fault, attempt] of [
      ['lead', () => ann.create('Job', { org: acme, lead: cat.id })],
      ['lead', () => ann.update('Job', cook, { lead: cat.id })],
      ['panel[0].people', () => ann.update('Job', cook, { panel: [{ people: [bob.id, cat.id] }] })],
      ['to', () => ann.do('Job', cook, 'assign', { to: cat.id })],
      ['person', () => ann.create('Membership', { org: acme, person: cat.id, role: 'guest' })],
    ])
      expect(faultsOf(await site.refuses('INVALID', attempt))).toEqual([
        `${fault} UNKNOWN_REFERENCE`,
      ]);
    const http = await site.http(ann);
    const offered = async (form) =>
      (await http.post('/api/options/Job', form)).body.items.map(({ title }) => title);
    expect(await offered({ field: 'lead', id: cook })).toEqual(['ann', 'bob']);
    expect(await offered({ field: 'lead', values: { org: bolt } })).toEqual(['ann', 'cat']);
    expect(await offered({ field: 'to', id: cook, transition: 'assign' })).toEqual(['ann', 'bob']);
    await ann.update('Job', cook, { lead: bob.id });
    const eve = await site.person('eve', ['operator']);
    await join(acme, eve, 'recruiter');
    expect((await eve.update('Job', cook, { lead: cat.id })).lead.id).toBe(cat.id);
    // What is there already may stay.
    await bob.update('Job', cook, { title: 'Chef' });
  });

  test('it is not assigned, and screens and mail follow it', async () => {
    const { site, ann, bob, cat, dan } = await start(kind);
    await site.refuses('INVALID', () => site.system.update('User', dan.id, { roles: ['owner'] }));
    const get = async (person, path) => (await (await site.http(person)).get(path)).body;
    const routes = async (person) => (await get(person, '/api/app')).screens.map((it) => it.route);
    expect(await routes(ann)).toEqual(['/owners', '/jobs']);
    expect(await routes(bob)).toEqual(['/jobs']);
    expect(await routes(dan)).toEqual([]);
    expect((await get(dan, '/api/app')).entities.map(({ name }) => name)).toEqual(['User']);
    expect(await get(ann, '/api/me')).toMatchObject({
      roles: [],
      memberRoles: ['recruiter', 'owner'],
    });
    const inbox = async (person) =>
      (await get(person, '/api/inbox')).items.map((it) => it.subject).sort();
    expect(await inbox(ann)).toEqual(['To Acme', 'To Bolt']);
    expect(await inbox(bob)).toEqual(['To Acme']);
    expect(await inbox(cat)).toEqual(['To Bolt']);
    expect(await inbox(dan)).toEqual([]);
  });
});
