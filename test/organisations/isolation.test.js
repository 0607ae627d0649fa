import { expect, test } from 'vitest';
import { WORK_EVENT } from '../../src/engine/change-events.ts';
import { drained } from '../identity/support.js';
import { mcpClient } from '../integration/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { listen } from '../support/http.js';
import { randomness } from '../support/random.js';
import { eventually, mailReceiver } from '../support/receivers.js';
import { HIRING } from './support.js';

// Whatever another organisation holds, a member's answers within their own are identical. The same
// seeded requests are made in two worlds. In both, one of our members owns another organisation. In
// one world that is empty, and in the other it is busy with the same names, codes and addresses.

const ROUNDS = 2;
const WRITES = 14;
const WORDS = ['cook', 'pilot', 'nurse'];
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const NOWHERE = '00000000-0000-7000-8000-000000000000';
const BYTES = { 'content-type': 'application/octet-stream' };
const records = (...path) => `/api/records/${path.join('/')}`;

/** An organisation, with the ids of what its members have made. */
async function found({ system }, name, members) {
  const { id } = await system.create('Org', { name });
  const held = { id, Job: [], Application: [], files: [], User: [], Membership: [] };
  for (const [person, role] of members) {
    held.User.push(person.id);
    held.Membership.push(
      (await system.create('Membership', { org: id, person: person.id, role })).id,
    );
  }
  return held;
}

/** Makes one write in `own`. Some name a record of `other`, or in the empty world one that is not there. */
async function writeSomething(random, http, own, other) {
  const ours = (kind) => random.pick(own[kind]) ?? NOWHERE;
  const any = (kind) => (random.chance(0.2) ? (other[kind].at(-1) ?? NOWHERE) : ours(kind));
  const word = () => random.pick(WORDS);
  const create = async (entity, values) => {
    const answer = await http.post(records(entity), values);
    if (answer.status === 201) own[entity].push(answer.body.id);
    return answer;
  };
  const newJob = () =>
    create('Job', {
      org: own.id,
      name: word(),
      code: random.orNull(WORDS),
      lead: any('User'),
      similar: own.Job.length > 0 ? [any('Job')] : [],
    });
  async function apply() {
    const path = '/api/files?entity=Application&field=resume&name=cv.txt';
    const { body: file } = await http.post(path, Buffer.from(word()), BYTES);
    own.files.push(file.id);
    return create('Application', {
      job: any('Job'),
      name: word(),
      email: random.orNull(WORDS.map((name) => `${name}@example.org`)),
      score: random.below(10),
      resume: random.chance(0.1) ? (other.files.at(-1) ?? NOWHERE) : file.id,
    });
  }
  if (own.Job.length === 0) return newJob();
  if (own.Application.length === 0) return apply();
  const one = records('Application', any('Application'));
  return random.pick([
    newJob,
    apply,
    apply,
    () => http.patch(records('Job', any('Job')), { code: word(), org: any('Org') }),
    () => http.patch(one, { wishes: [{ job: any('Job') }], score: random.below(10) }),
    () => http.post(`${one}/actions/offer`),
    () => http.post(`${one}/actions/offer`),
    () => http.post(`${one}/actions/transfer`, { job: any('Job') }),
    () => http.post(`${one}/comments`, { text: word() }),
    () => http.delete(one),
  ])();
}

/** Every way to read, about the own records and about the other's. */
function questions(random, own, other) {
  const q = random.pick(WORDS);
  const targets = (kind) => [random.pick(own[kind]) ?? NOWHERE, other[kind].at(-1) ?? NOWHERE];
  const gets = [
    ...['Job', 'Application', 'Membership', 'User'].map((entity) => [
      records(entity),
      { count: true, limit: 3, sort: random.pick(['-createdAt', 'updatedAt', '-id']) },
    ]),
    [
      records('Job'),
      { where: 'record.applicants > 1 || record.number == "JOB-001"', sort: 'number' },
    ],
    [records('Application'), { where: `record.job.code == '${q}'`, count: true }],
    [records('Application'), { q, count: true }],
    ['/api/search', { q: random.pick([q, 'app', 'zed']) }],
    ['/api/totals/Application', { measure: 'count,sum(score)', by: 'job' }],
    ['/api/totals/Job', { measure: 'count', by: 'lead' }],
    ['/api/export/Application', { format: 'csv' }],
    ['/api/home'],
    ...targets('User').map((id) => [records('User', id)]),
    ...targets('files').map((id) => [`/api/files/${id}`]),
    ...targets('Application').flatMap((id) =>
      ['', '/history', '/comments', '/standing', '/readers'].map((part) => [
        records('Application', id) + part,
      ]),
    ),
  ];
  const posts = [
    ['/api/options/Application', { field: 'job', q }],
    ['/api/options/Job', { field: 'similar', values: { org: own.id } }],
    ['/api/options/Job', { field: 'lead', values: { org: own.id } }],
    ['/api/preview/Job', { values: { org: own.id, name: q, code: q } }],
  ];
  const tools = [
    ['listApplication', { q, count: true }],
    ...targets('Job').map((id) => ['readJob', { id }]),
  ];
  return { gets, posts, tools };
}

async function ask({ http, agent, within }, { gets, posts, tools }) {
  return Promise.all([
    ...gets.map(async (get) => [get[0], await http.get(...get)]),
    ...posts.map(async (post) => [post[0], await http.post(...post)]),
    ...tools.map(async ([name, given]) => [
      name,
      { text: JSON.stringify(await agent.use(name, { ...given, within }).catch(String)) },
    ]),
  ]);
}

/** Mail waits a while for more to the same person. */
async function sendMail(site) {
  await site.wait(3_600_000);
  site.app.database.publish(WORK_EVENT);
  await drained(site);
}

async function startWorld(database) {
  const smtp = await mailReceiver();
  const site = await startApp(HIRING, database, {
    now: '2026-03-02T09:00:00Z',
    env: { SMTP_URL: smtp.url },
    sendsMail: true,
  });
  const people = [];
  for (const name of ['Ann', 'Dua', 'Oli', 'Zed']) people.push(await site.person(name));
  return { site, smtp, people };
}

async function connect(site, person, within) {
  const http = await site.http(person, within && { 'ninefold-within': within });
  const agent = await mcpClient(http);
  return { person, http, agent, within, stream: await listen(http, within && { within }) };
}

/** Gives all that the members of Acme are told, with ids numbered as they appear. */
async function play(database, isBusy) {
  const { site, smtp, people } = await startWorld(database);
  const [ann, dua, oli, zed] = people;
  const acme = await found(site, 'Acme', [
    [ann, 'recruiter'],
    [dua, 'recruiter'],
    [oli, 'owner'],
  ]);
  const bolt = await found(site, 'Bolt', [[dua, 'owner'], ...(isBusy ? [[zed, 'owner']] : [])]);
  [acme.Org, bolt.Org, bolt.User] = [[acme.id], [bolt.id], [zed.id]];
  // Ann and Oli are in one organisation, so they need no header. Dua does.
  const members = [
    await connect(site, ann),
    await connect(site, dua, acme.id),
    await connect(site, oli),
  ];
  const rival = await site.http(zed);
  const [random, noise] = [randomness(1), randomness(2)];
  const told = [];
  const tell = (what, { status, text }) =>
    told.push(`${what.replace(UUID, 'ID')} ${status} ${text}`);

  /** Events keep their order, so all earlier ones have come once that of this write has. */
  async function heard() {
    const { id } = await site.system.create('Job', { org: acme.id, name: 'marker' });
    const idsOf = ({ stream }) => new Set(stream.events().map((event) => event.id ?? event.entity));
    await eventually(() => expect(members.every((it) => idsOf(it).has(id))).toBe(true));
    return members.map((it) => [...idsOf(it)].filter(Boolean));
  }

  for (let round = 0; round < ROUNDS; round++) {
    for (let count = 0; count < WRITES; count++) {
      for (let times = isBusy ? 1 + noise.below(2) : 0; times > 0; times--)
        await writeSomething(noise, rival, bolt, acme);
      tell('write', await writeSomething(random, random.pick(members).http, acme, bolt));
    }
    for (const member of members)
      for (const [what, answer] of await ask(member, questions(random, acme, bolt)))
        tell(what, answer);
    await heard();
  }
  const events = await heard();
  await sendMail(site);
  const mails = smtp.mails.filter(({ recipients }) => recipients.includes(ann.email));
  tell('inbox', await members[0].http.get('/api/inbox'));

  const numbers = new Map();
  const numbered = (id) => numbers.get(id) ?? numbers.set(id, `#${numbers.size}`).get(id);
  const plain = (text) =>
    text
      .replace(UUID, numbered)
      .replace(/"next":"[^"]+"/g, '"next":true')
      .replaceAll(site.app.origin, '');
  return {
    site,
    acme,
    bolt,
    members,
    smtp,
    random,
    heard,
    seen: {
      answers: told.map(plain),
      // Whether a change is reported by itself depends on timing, but no id may be another's.
      strangeEvents: events.flat().filter((id) => Object.values(bolt).flat().includes(id)),
      mails: [
        ...new Set(
          mails.flatMap(({ subject, text }) =>
            `${subject} ${text}`.match(/APP-\d+ for \w+|That makes \d+/g),
          ),
        ),
      ].sort(),
    },
  };
}

onEachDatabase((database) => {
  test('another organisation changes nothing that a member is told, and a removed member loses all', async () => {
    const [quiet, busy] = await Promise.all([play(database, false), play(database, true)]);
    expect(busy.seen).toEqual(quiet.seen);
    expect(busy.seen.strangeEvents).toEqual([]);
    const { site, acme, bolt, members, smtp, random, heard } = busy;
    expect(bolt.Application.length).toBeGreaterThan(2);
    expect(busy.seen.mails.length).toBeGreaterThan(1);
    expect(busy.seen.answers.join()).toMatch(/DUPLICATE/);
    expect(busy.seen.answers.join()).toMatch(/UNKNOWN_REFERENCE/);

    // Ann is then in no organisation, and Dua still owns the other.
    const removed = members.splice(0, 2);
    for (const id of acme.Membership.slice(0, 2))
      expect((await members[0].http.delete(records('Membership', id))).status).toBe(204);
    // Both are told to load the application again, although Dua keeps her roles elsewhere.
    for (const { stream } of removed)
      await eventually(() => expect(stream.events()).toContainEqual({ kind: 'reload' }));
    const secrets = [...acme.Job, ...acme.Application, members[0].person.id];
    for (const member of removed) {
      for (const [what, { status, text }] of await ask(member, questions(random, acme, bolt))) {
        expect(
          secrets.filter((id) => text.includes(id)),
          what,
        ).toEqual([]);
        if (what.startsWith('/api/files')) expect(status, what).not.toBe(200);
      }
      const job = await member.http.post(records('Job'), { org: acme.id, name: 'late' });
      expect(job.status).toBe(403);
    }
    const sent = smtp.mails.length;
    const { id } = await site.system.create('Application', { job: acme.Job[0] });
    await heard();
    await sendMail(site);
    expect(smtp.mails.slice(sent).flatMap(({ recipients }) => recipients)).toEqual([
      members[0].person.email,
    ]);
    expect(JSON.stringify(removed.map(({ stream }) => stream.events()))).not.toContain(id);
  });
});
