import { startApp } from '../support/app.js';

export const CAREERS = `
purpose: { name: Careers, locale: en-GB, timezone: Europe/Berlin }
screens:
  /at/:org:
    title: "Jobs at {{ params.org.name }}"
    description: "{{ params.org.name }} is hiring. {{ params.org.secret }}"
    for: [public]
    params: { org: Org.slug }
    color: =params.org.color
    embed: [https://www.example.com]
    cards: { entity: Job, where: "record.org == params.org && record.title != 'params.org'" }
  /at/:org/about:
    for: [public]
    params: { org: Org.slug }
    page: "# {{ params.org.name }}\\n{{ params.org.about }}"
  /at/:org/:number:
    description: "{{ record.title }} {{ record.salary }}"
    params: { org: Org.slug }
    record: { entity: Job }
  /at/:org/:job/apply:
    params: { org: Org.slug, job: Job.number }
    form:
      entity: Application
      fields: [name]
      values: { job: =params.job, source: web }
      then: submit
      done: "Sent to {{ params.org.name }}."
  /at/:org/dates:
    params: { org: Org.slug }
    for: [member]
    calendar: { entity: Job, start: createdAt, where: record.org == params.org }
  /inside/:number: { for: [member], record: { entity: Job } }
entities:
  Org:
    fields:
      name: text
      slug: { type: text, unique: true, ignoreCase: true }
      about: longtext
      color: text
      secret: text
  Seat:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      person: { type: ref, to: User, required: true }
  Job:
    within: org
    number: J-{0}
    title: "{{ record.title }}"
    fields: { org: { type: ref, to: Org, required: true }, title: text, salary: integer, listed: boolean }
  Application:
    within: job.org
    fields:
      job: { type: ref, to: Job, required: true }
      name: { type: text, required: true }
      source: text
lifecycles:
  Application:
    initial: draft
    states: { draft: {}, sent: { final: true } }
    transitions: { submit: { from: draft, to: sent } }
rules:
  Application:
    polite: { on: [submit], check: record.name != 'rude', error: RUDE }
roles:
  public:
    grants:
      - { entity: Org, can: [read], fields: [name, slug, about, color] }
      - { entity: Job, can: [read], where: record.listed, except: [salary] }
      - { entity: Application, can: [create] }
      - { entity: Application, can: [submit], where: record.name != 'shy' }
  member:
    heldThrough: { entity: Seat, person: person }
    grants: [{ entity: Org, can: [read] }, { entity: Job, can: [read] }]
errors:
  RUDE: { message: Please be polite. }
`;

/** Two organisations, each with a listed job J-1. Acme also has an unlisted J-2, and a member. */
export async function careers(kind, text = CAREERS) {
  const site = await startApp(text, kind);
  const { system } = site;
  const acme = await system.create('Org', {
    name: 'Acme',
    slug: 'acme',
    color: 'teal',
    secret: 'Broke.',
  });
  const bolt = await system.create('Org', { name: 'Bolt', slug: 'bolt', color: 'url(x)' });
  const job = (org, title, listed = true) =>
    system.create('Job', { org: org.id, title, listed, salary: 77_000 });
  const jobs = {
    baker: await job(acme, 'Baker'),
    spy: await job(acme, 'Spy', false),
    pilot: await job(bolt, 'Pilot'),
  };
  const ann = await site.person('Ann');
  await system.create('Seat', { org: acme.id, person: ann.id });
  return { site, acme, bolt, ...jobs, visitor: await site.http(), member: await site.http(ann) };
}
