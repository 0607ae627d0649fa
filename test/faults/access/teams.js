import { startApp } from '../../support/app.js';

// Denials, member roles and `history` in the combinations that no example has.

const SPECIFICATION = `
entities:
  Team: { fields: { name: text } }
  Seat:
    within: team
    fields:
      team: { type: ref, to: Team, required: true }
      person: { type: ref, to: User, required: true }
      role: { type: choice, options: [lead, worker, guest, former] }
  Task:
    within: team
    fields:
      team: { type: ref, to: Team, required: true }
      title: text
      about: { type: ref, to: User }
      level: { type: choice, options: [open, inner, secret] }
      brief: file
  Remark:
    within: task.team
    fields: { task: { type: ref, to: Task, required: true }, text: text }
lifecycles:
  Task:
    initial: todo
    states: { todo: {}, done: { final: true } }
    transitions: { finish: { from: todo, to: done } }
roles:
  public:
    grants: [{ entity: Task, can: [read], fields: [title] }]
    denies:
      - { entity: Task, can: [read], where: "user == null && record.level != 'open'" }
      - { entity: Task, can: [read], where: record.about == user }
  guest:
    heldThrough: { entity: Seat, person: person, where: record.role == 'guest' }
    grants:
      - { entity: Task, can: [read, comment], except: [brief], history: false }
      - { entity: Remark, can: [read, export] }
    denies:
      - { entity: Task, can: [read], where: record.level == 'secret' }
      - { entity: Remark, can: [update, export], where: record.task.level != 'open' }
  worker:
    heldThrough: { entity: Seat, person: person, where: record.role == 'worker' }
    grants:
      - { entity: Team, can: [read] }
      - { entity: Task, can: [read, create, update, comment, import, export] }
      - { entity: Remark, can: [read, create, import] }
      - { entity: User, can: [read], fields: [name, email], history: false }
    denies:
      - { entity: Task, can: [create, update, export], where: record.level == 'secret' }
      - { entity: Task, can: [import, comment], where: record.level == 'inner' }
  lead:
    heldThrough: { entity: Seat, person: person, where: record.role == 'lead' }
    includes: [worker]
    grants:
      - { entity: Seat, can: [read, update, delete], where: record.person != user }
      - { entity: Task, can: [finish, delete] }
  auditor:
    grants:
      - { entity: Task, can: [read, update, finish, delete, export] }
      - { entity: Remark, can: [read, update, export], history: false }
  trainee:
    denies:
      - { entity: Task, can: [delete] }
      - { entity: Task, can: [finish], where: record.level != 'open' }
      - { entity: User, can: [read], where: "'auditor' in record.roles && record != user" }
constants: { REQUESTS_PER_MINUTE: 0, VISITOR_WRITES_PER_MINUTE: 1000000 }
`;

/** Each person's assigned roles, and their seats in the two teams. */
const PEOPLE = {
  Ann: [[], 'lead', 'guest'],
  Bob: [[], 'worker'],
  Cat: [['auditor'], 'guest', 'former'],
  Dan: [['auditor', 'trainee'], undefined, 'lead'],
  Eve: [[], 'former', 'worker'],
};

export async function startTeams(kind) {
  const site = await startApp(SPECIFICATION, kind, { now: '2026-06-17T10:00:00Z' });
  const create = async (entity, values) => (await site.system.create(entity, values)).id;
  const teams = [await create('Team', { name: 'Red' }), await create('Team', { name: 'Blue' })];
  const ids = [];
  for (const [name, [roles, ...seats]] of Object.entries(PEOPLE)) {
    const { id: person } = await site.person(name, roles);
    ids.push(person);
    for (const [index, role] of seats.entries())
      if (role) await create('Seat', { team: teams[index], person, role });
  }
  for (const team of teams) {
    for (const level of ['open', 'inner', 'secret']) {
      const task = await create('Task', { team, level, title: level, about: ids.shift() });
      await create('Remark', { task, text: level });
    }
  }
  return site;
}
