import { expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse.ts';
import { explore } from '../../src/scenarios/explore/explore.ts';
import { openScratchDatabase } from '../../src/store/open.ts';
import { modelOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { CAREERS, careers } from './support.js';

const through = (form) => `/api/records/Application?${new URLSearchParams({ form })}`;
const APPLY = through('/at/acme/J-1/apply');

onEachDatabase((kind) => {
  test('a form sets its values and runs `then`, for a sender who cannot read the result', async () => {
    const { site, visitor, baker, pilot } = await careers(kind);
    const { status, body } = await visitor.post(APPLY, { name: 'Cleo', job: pilot.id });
    expect([status, body._done]).toEqual([201, 'Sent to Acme.']);
    expect(await site.system.get('Application', body.id)).toMatchObject({
      job: { id: baker.id },
      source: 'web',
      state: 'sent',
    });
  });

  test.for([
    ['a rule', APPLY, 'rude', 'RUDE'],
    ['the grant of `then`', APPLY, 'shy', 'FORBIDDEN'],
    ['a job that the sender cannot read', through('/at/acme/J-2/apply'), 'Cleo', 'NOT_FOUND'],
    ['an address with no form', through('/at/acme'), 'Cleo', 'BAD_REQUEST'],
  ])('%s refuses the whole write', async ([, path, name, code]) => {
    const { site, visitor } = await careers(kind);
    const before = await site.dump();
    expect((await visitor.post(path, { name })).body.code).toBe(code);
    expect(await site.dump()).toBe(before);
  });

  test('a repeat stores nothing more, and its key does not serve another address', async () => {
    const { site, visitor } = await careers(kind);
    const send = (path) => visitor.post(path, { name: 'Cleo' }, { 'idempotency-key': 'once' });
    const first = await send(APPLY);
    expect((await send(APPLY)).body).toEqual(first.body);
    expect((await send(through('/at/bolt/J-1/apply'))).body.code).toBe('KEY_REUSED');
    expect((await site.system.list('Application')).items).toHaveLength(1);
  });

  test('a preview has the values, and the faults of `then`', async () => {
    const { visitor } = await careers(kind);
    const form = '/at/acme/J-1/apply';
    const { body } = await visitor.post('/api/preview/Application', {
      form,
      values: { name: 'rude' },
    });
    expect(body).toMatchObject({ values: { source: 'web' }, errors: [{ code: 'RUDE' }] });
  });
});

test('`check` says when the grants refuse what a form does by itself', async () => {
  const warnings = async (text) =>
    (await analyse(modelOf(text))).map(({ code, message }) => `${code}: ${message}`);
  expect(await warnings(CAREERS)).toEqual([]);
  const narrower = CAREERS.replace(
    'can: [create] }',
    'can: [create], fields: [job, name] }',
  ).replace(/.*can: \[submit\].*\n/, '');
  const found = (await warnings(narrower)).filter((it) => it.startsWith('refused-form'));
  expect(found).toEqual([
    expect.stringContaining('sets `source`'),
    expect.stringContaining('runs `submit`'),
  ]);
});

test('`explore` sends forms, and so reaches a state that only `then` leads to', async () => {
  const model = modelOf(`
screens:
  /ask/:topic: { params: { topic: Topic.number }, form: { entity: Question, values: { topic: =params.topic }, then: send } }
entities:
  Topic: { number: "T{0}", fields: { name: text } }
  Question: { fields: { topic: { type: ref, to: Topic } } }
lifecycles:
  Question:
    initial: draft
    states: { draft: {}, sent: { final: true } }
    transitions: { send: { from: draft, to: sent } }
rules:
  Question: { unsent: { never: record.state == 'sent' } }
roles:
  public: { grants: [{ entity: Topic, can: [read, create] }, { entity: Question, can: [create, send] }] }`);
  const { findings } = await explore(model, {
    seed: 1,
    steps: 200,
    openDatabase: openScratchDatabase,
  });
  expect(findings.map(({ scenario }) => scenario).join()).toMatch(/form: "?\/ask\/T1/);
});

const SEATS = `
screens:
  /book/:staff: { for: [clerk], params: { staff: Slot.id }, form: { entity: Booking, values: { slot: =params.staff, source: phone } } }
  /book/:slot:
    params: { slot: Slot.id }
    form: { entity: Booking, values: { slot: =params.slot, source: web }, done: Yours. }
entities:
  Slot: { fields: { bookings: { type: related, from: Booking.slot } } }
  Booking: { fields: { slot: { type: ref, to: Slot }, source: text } }
roles:
  clerk: {}
  public:
    grants:
      - { entity: Slot, can: [read], where: record.bookings.size() == 0 }
      - { entity: Booking, can: [create] }`;

test('the last seat can be taken, through the form that its sender sees', async () => {
  const site = await startApp(SEATS);
  const form = `/book/${(await site.system.create('Slot', {})).id}`;
  const { id, _done } = await site.visitor.create('Booking', {}, { form });
  expect([_done, (await site.system.get('Booking', id)).source]).toEqual(['Yours.', 'web']);
  await site.refuses('NOT_FOUND', () => site.visitor.create('Booking', {}, { form }));
});
