import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { randomness } from '../support/random.js';

const SPECIFICATION = `
entities:
  User:
    fields: { salary: integer, boss: { type: ref, to: User } }
  Case:
    title: "{{ record.name }} {{ record.secret }} {{ record.parent }}"
    fields:
      name: text
      amount: { type: integer, max: "=coalesce(record.ceiling, 0) + 1000" }
      open: boolean
      owner: { type: ref, to: User }
      parent: { type: ref, to: Case }
      links: { type: refs, to: Case }
      children: { type: related, from: Case.parent }
      followers: { type: related, from: Case.leader }
      private: text
      score: integer
      secret: text
      ceiling: integer
      flagged: boolean
      leader: { type: ref, to: Case }
      costs: { type: lines, fields: { note: text, units: integer } }
lifecycles:
  Case:
    initial: new
    states: { new: {}, seen: {} }
    transitions:
      see: { from: new, to: seen }
      veto: { from: new, to: seen }
      lapse: { from: new, to: seen, at: "addDays(record.createdAt, record.ceiling + 5)" }
rules:
  Case:
    never: { on: [veto], check: "false", error: VETOED }
errors:
  VETOED: { message: "{{ record.secret }} {{ record.private }} {{ record.parent.secret }} {{ record.links.size() }} {{ Case.size() }}" }
calls:
  tell:
    on: [Case.see]
    notify: { to: { role: agent }, subject: "{{ record }} {{ user.salary }}", text: "{{ before.secret }} {{ before.links.size() }} {{ record.children.map(c, c.private) }}" }
roles:
  agent:
    grants:
      - { entity: Case, can: [read, update, see, veto], where: record.owner == user, except: [secret, ceiling, flagged, leader, costs] }
      - { entity: Case, can: [read, veto], where: record.open, except: [private, score, secret, ceiling, flagged, leader, costs] }
  boss:
    grants: [{ entity: Case, can: [read, see], where: record.owner.boss == user }]
constants: { REQUESTS_PER_MINUTE: 0 }
`;

const WORDS = ['alpha', 'beta', 'gamma'];
const MARKER = 'zzmarker';
const CASES = 10;
const TEXTS = ['name', 'private', 'secret', 'owner.name', 'owner.email'];
const NUMBERS = ['amount', 'score', 'ceiling', 'owner.salary'];
const FIELDS = [
  'name',
  'amount',
  'private',
  'score',
  'secret',
  'ceiling',
  'flagged',
  'leader',
  'parent',
  'owner',
];

/** What the agent may read comes from `seed`; everything else from `hiddenSeed` too. */
async function build(database, seed, hiddenSeed) {
  const [shown, hidden] = [randomness(seed), randomness(hiddenSeed)];
  const ids = { shown: 0, hidden: 0, next: 'shown' };
  const newId = () => `${ids.next}-${String(++ids[ids.next]).padStart(4, '0')}`;
  const site = await startApp(SPECIFICATION, database, { now: '2026-03-02T09:00:00Z', newId });
  const other = await site.person('Otto', [], { salary: hidden.below(9) });
  const agent = await site.person('Agnes', ['agent'], {
    salary: hidden.below(9),
    boss: hidden.orNull([other.id, null]),
  });
  const secretText = () => hidden.orNull([...WORDS, MARKER]);
  const [cases, unreadable] = [[], []];
  for (let count = 0; count < CASES; count++) {
    ids.next = 'hidden';
    for (let extra = hidden.below(3); extra > 0; extra--) {
      const values = {
        name: MARKER,
        amount: hidden.below(9),
        private: secretText(),
        parent: hidden.orNull([null, ...cases]),
      };
      unreadable.push(await site.system.create('Case', values));
    }
    const isOwn = shown.chance(0.5);
    const partly = isOwn
      ? { private: shown.orNull(WORDS), score: shown.below(9) }
      : { private: secretText(), score: hidden.below(9) };
    ids.next = 'shown';
    const { id } = await site.system.create('Case', {
      name: shown.orNull(WORDS),
      amount: shown.below(9),
      open: !isOwn,
      owner: isOwn ? agent.id : other.id,
      parent: shown.orNull([null, ...cases]),
      links: [...shown.some(cases), ...hidden.some(unreadable)],
      ...partly,
    });
    ids.next = 'hidden';
    await site.system.update('Case', id, {
      secret: secretText(),
      ceiling: 1 + hidden.below(9),
      flagged: hidden.chance(0.5),
      leader: hidden.orNull([null, ...cases, ...unreadable]),
      costs: hidden.times(hidden.below(3), () => ({ note: secretText(), units: hidden.below(9) })),
    });
    cases.push(id);
  }
  Object.assign(ids, { next: 'shown' });
  return { cases, http: await site.http(agent) };
}

function condition(random, depth) {
  const { pick, below } = random;
  if (depth > 0)
    return pick([
      `!(${condition(random, depth - 1)})`,
      `(${condition(random, depth - 1)} ${pick(['&&', '||'])} ${condition(random, 0)})`,
    ]);
  const test = (subject) =>
    pick([
      `${subject}.${pick(TEXTS)} ${pick(['==', '<', '!='])} '${pick(WORDS)}'`,
      `${subject}.${pick(NUMBERS)} + 1 ${pick(['>', '<='])} ${below(9)}`,
      `${subject}.${pick(NUMBERS)} > ${below(9)}`,
      `${subject}.${pick([...TEXTS, 'leader', 'owner.boss'])} == null`,
      `${subject}.flagged`,
    ]);
  const list = `${pick(['record', 'record.parent'])}.${pick(['children', 'links', 'followers'])}`;
  return pick([
    test('record'),
    test('record'),
    test(pick(['record.parent', 'record.leader'])),
    `${list}.${pick(['exists', 'all'])}(c, ${test('c')})`,
    `${list}.size() > ${below(3)}`,
    `${list}.map(c, c.${pick(NUMBERS)}).sum() > ${below(9)}`,
    `record.costs.exists(l, l.units > ${below(9)})`,
    `user.salary > ${below(9)}`,
    "'agent' in record.owner.roles",
  ]);
}

function requests(random, cases) {
  const { pick, chance } = random;
  const filter = () => ({
    ...(chance(0.8) && { where: condition(random, random.below(3)) }),
    ...(chance(0.25) && { q: pick([...WORDS, MARKER]) }),
  });
  const reads = random.times(60, () => [
    (
      (query) => (http) =>
        http.get('/api/records/Case', query)
    )({ ...filter(), sort: pick(['', '-']) + pick(FIELDS), limit: 4, count: true }),
    (
      (query) => (http) =>
        http.get('/api/totals/Case', query)
    )({ ...filter(), by: pick(FIELDS), measure: 'count,sum(score),max(ceiling)' }),
  ]);
  const perRecord = cases.flatMap((id) => [
    ...['', '/history', '/standing'].map(
      (suffix) => (http) => http.get(`/api/records/Case/${id}${suffix}`),
    ),
    (http) => http.post('/api/preview/Case', { id, values: { name: 'draft' } }),
    (http) =>
      http.patch(`/api/records/Case/${id}`, {
        amount: 5000,
        parent: 'hidden-0001',
        secret: undefined,
      }),
    (http) => http.post(`/api/records/Case/${id}/actions/veto`),
    (http) => http.post(`/api/records/Case/${id}/actions/see`),
  ]);
  const overviews = [
    '/api/home',
    '/api/inbox',
    '/api/app',
    '/api/records/User',
    `/api/search?q=${MARKER}`,
    '/api/search?q=alpha',
  ];
  const picker = (http) => http.post('/api/options/Case', { field: 'parent', q: 'a' });
  return [
    ...reads.flat(),
    ...perRecord,
    picker,
    ...overviews.map((path) => (http) => http.get(path)),
  ];
}

onEachDatabase((database) => {
  test.for([1, 2])(
    'databases that differ only in what is hidden give the same answers (%i)',
    async (seed) => {
      const [one, two] = [
        await build(database, seed, 100 + seed),
        await build(database, seed, 200 + seed),
      ];
      const statuses = new Set();
      for (const request of requests(randomness(seed), one.cases)) {
        const [first, second] = [await request(one.http), await request(two.http)];
        expect(first.body).toEqual(second.body);
        expect(first.text).not.toContain(MARKER);
        statuses.add(first.status);
      }
      expect([...statuses].sort()).toEqual([200, 403, 422]);
    },
  );
});
