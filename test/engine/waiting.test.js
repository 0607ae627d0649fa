import { expect, test } from 'vitest';
import { waitingStepsOf } from '../../src/core/model/waiting.ts';
import { readHome } from '../../src/engine/read/overview.ts';
import { modelOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

function stepsOf(source, name) {
  const model = modelOf(source);
  const entity = model.entities.find((it) => it.name === name);
  return waitingStepsOf(model, entity).map((it) => `${it.transition.name} ${it.states}`);
}

test.each([
  [
    'expenses',
    'Claim',
    [
      'submit draft',
      'approve submitted',
      'countersign financeReview',
      'pay approved',
      'payByHand payoutFailed',
    ],
  ],
  [
    'leave',
    'Request',
    [
      'submit draft',
      'approve pending',
      'recordSickness pending',
      'begin approved',
      'finish onLeave',
    ],
  ],
])('in %s, a %s waits only for steps forward', (example, entity, expected) => {
  expect(stepsOf(`examples/${example}`, entity)).toEqual(expected);
});

test('a step that stays in its state waits if an automatic one follows from it', () => {
  expect(stepsOf('examples/purchasing', 'Order')).toContain('approve pending');
  expect(stepsOf('examples/helpdesk', 'Ticket')).toContain('take new');
});

const reviews = (waits = {}) =>
  `
entities:
  Paper:
    fields:
      author: { type: ref, to: User }
      pinned: boolean
  Memo: { fields: { seen: boolean } }
lifecycles:
  Paper:
    initial: review
    states: { review: {}, returned: {}, print: {}, dropped: { final: true }, out: { final: true } }
    transitions:
      accept: { from: review, to: print, waits: ${waits.accept ?? ''} }
      sendBack: { from: [review, print], to: returned, waits: ${waits.sendBack ?? ''} }
      resubmit: { from: returned, to: review }
      publish: { from: print, to: out }
      drop: { to: dropped }
      pin: { set: { pinned: true } }
  Memo:
    transitions:
      see: { when: "!record.seen", set: { seen: true }, waits: true }
      forward: {}
roles:
  editor:
    grants: [{ entity: Paper, can: [read, accept, sendBack, drop, pin] }]
  printer:
    grants:
      - { entity: Paper, can: [read, publish] }
      - { entity: Memo, can: [read, see, forward] }
  author:
    external: true
    grants: [{ entity: Paper, can: [read, resubmit], where: record.author == user }]
`.replaceAll(', waits:  }', ' }');

test('a detour and a way out do not wait, the way back from a detour does, and `waits` overrules', () => {
  expect(stepsOf(reviews(), 'Paper')).toEqual([
    'accept review',
    'resubmit returned',
    'publish print',
  ]);
  expect(stepsOf(reviews({ accept: false, sendBack: true }), 'Paper')).toEqual([
    'sendBack review,print',
    'resubmit returned',
    'publish print',
  ]);
});

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(reviews(), database);
    const { system } = site;
    const author = await site.person('Al', ['author']);
    for (let count = 0; count < 12; count++) {
      const { id } = await system.create('Paper', { author: count === 0 ? author.id : null });
      if (count < 2) await system.do('Paper', id, 'accept');
    }
    for (const seen of [true, false]) await system.create('Memo', { seen });
    return { site, author };
  }
  const counts = (sections) => sections.map(({ entity, count }) => `${entity} ${count}`);

  test('the home page counts what waits, and shows an outsider what is theirs', async () => {
    const { site, author } = await start();
    const editor = await site.person('Ed', ['editor']);
    const { waiting } = await readHome(editor.context());
    expect([counts(waiting), waiting[0].items.length]).toEqual([['Paper 10'], 8]);
    expect((await editor.list('Paper', { where: waiting[0].where })).items).toHaveLength(10);
    const printer = await site.person('Pia', ['printer']);
    expect(counts((await readHome(printer.context())).waiting)).toEqual(['Paper 2', 'Memo 1']);
    expect(await readHome(author.context())).toMatchObject({
      waiting: [],
      mine: [{ items: [{ state: 'print' }] }],
    });
  });

  test("a customer's home has their open ticket, though they cannot read whose it is", async () => {
    const site = await startApp('examples/helpdesk', database);
    const [cal, other] = [
      await site.person('Cal', ['customer']),
      await site.person('Oz', ['customer']),
    ];
    const ticket = await cal.create('Ticket', { subject: 'Broken', description: 'It is.' });
    expect(ticket).not.toHaveProperty('customer');
    expect((await readHome(cal.context())).mine).toMatchObject([{ items: [{ id: ticket.id }] }]);
    expect((await readHome(other.context())).mine).toEqual([]);
  });

  test('an administrator learns what waits for a person, and what would not without a role', async () => {
    const { site } = await start();
    const { id } = await site.person('Bo', ['editor', 'printer']);
    const admin = await site.http(await site.person('Ada', ['admin']));
    const waiting = async (query) =>
      counts((await admin.get(`/api/people/${id}/work${query}`)).body.waiting);
    expect(await waiting('')).toEqual(['Paper 12', 'Memo 1']);
    expect(await waiting('?keeping=editor')).toEqual(['Paper 2', 'Memo 1']);
    expect(await waiting('?keeping=public')).toEqual(['Paper 12', 'Memo 1']);
    expect(await waiting('?keeping=editor,printer')).toEqual([]);
  });
});
