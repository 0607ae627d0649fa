import { startApp } from '../support/app.js';

export const HIRING = `
purpose: { name: Hiring }
entities:
  Org:
    fields: { name: { type: text, required: true } }
  Membership:
    within: org
    fields:
      org: { type: ref, to: Org, required: true }
      person: { type: ref, to: User, required: true, unique: true }
      role: { type: choice, options: [owner, recruiter], required: true }
  Job:
    within: org
    number: JOB-{000}
    title: "{{ record.name }}"
    fields:
      org: { type: ref, to: Org, required: true }
      name: { type: text, required: true }
      code: { type: text, unique: true }
      lead: { type: ref, to: User }
      similar: { type: refs, to: Job }
      place: { type: integer, readonly: true, default: =Job.size() + 1 }
      applicants: { type: integer, compute: Application.size() }
  Application:
    within: job.org
    number: APP-{000}
    fields:
      job: { type: ref, to: Job, required: true }
      name: text
      email: { type: email, unique: true }
      score: integer
      resume: file
      wishes: { type: lines, fields: { job: { type: ref, to: Job } } }
lifecycles:
  Application:
    initial: new
    states: { new: {}, offered: {} }
    transitions:
      offer: { from: new, to: offered }
      transfer:
        from: new
        input: { job: { type: ref, to: Job, required: true } }
        set: { job: =input.job }
rules:
  Application:
    fewOffers: { on: [offer], check: "Application.filter(a, a.state == 'offered').size() <= 2" }
roles:
  recruiter:
    heldThrough: { entity: Membership, person: person, where: record.role == 'recruiter' }
    grants:
      - { entity: Org, can: [read] }
      - { entity: User, can: [read], fields: [name] }
      - { entity: Job, can: [read, create, update, import, export] }
      - entity: Application
        can: [read, create, update, delete, comment, offer, transfer, import, export]
  owner:
    heldThrough: { entity: Membership, person: person, where: record.role == 'owner' }
    includes: [recruiter]
    grants:
      - { entity: Membership, can: [read, update, delete] }
      - { entity: User, can: [read], fields: [name, email] }
  staff:
    grants:
      - { entity: Org, can: [read, create] }
      - { entity: Job, can: [read, create, update, import, export, adopt] }
      - { entity: Application, can: [read, create, update, transfer, import, export, adopt] }
calls:
  applied:
    on: [Application.create]
    notify:
      to: { role: recruiter }
      subject: "{{ record.number }} for {{ record.job.name }}"
      text: "That makes {{ Application.size() }}."
`;

/** Two organisations with a job each. Ann recruits for Acme, and Sam of the staff works for both. */
export async function startHiring(database, source = HIRING) {
  const site = await startApp(source, database);
  const { system } = site;
  const [ann, sam] = [await site.person('Ann'), await site.person('Sam', ['staff'])];
  const [acme, bolt] = [
    (await system.create('Org', { name: 'Acme' })).id,
    (await system.create('Org', { name: 'Bolt' })).id,
  ];
  await system.create('Membership', { org: acme, person: ann.id, role: 'recruiter' });
  const cook = await system.create('Job', { org: acme, name: 'Cook', code: 'A' });
  const pilot = await system.create('Job', { org: bolt, name: 'Pilot', code: 'A' });
  return { site, system, ann, sam, acme, bolt, cook, pilot };
}
