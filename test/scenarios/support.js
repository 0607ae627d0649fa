import { expect } from 'vitest';
import { loadScenarios, runScenario } from '../../src/scenarios/run.ts';
import { openScratchDatabase } from '../../src/store/open.ts';
import { folderWith, modelOf } from '../spec/support.js';

export const APP = `
purpose: { timezone: Pacific/Auckland }
entities:
  User:
    fields:
      boss: { type: ref, to: User }
      friends: { type: refs, to: User }
      grade: integer
  Job:
    fields:
      title: text
      price: { type: money, currency: EUR }
      count: integer
      rush: boolean
      due: date
      visit: datetime
      effort: duration
      size: { type: choice, options: [small, large, hidden] }
      tags: { type: choices, options: [wood, metal, glass] }
      owner: { type: ref, to: User, default: =user }
      helpers: { type: refs, to: User }
      photo: { type: file, accept: [text/plain] }
      secret: text
      ticks: { type: integer, default: 0, readonly: true }
      lastTick: { type: datetime, readonly: true }
      parts:
        type: lines
        fields: { part: text, cost: decimal, fitter: { type: ref, to: User }, plan: file }
lifecycles:
  Job:
    initial: new
    states: { new: {}, running: {}, billing: {}, done: { final: true } }
    transitions:
      start: { from: new, to: running, input: { photo: file }, set: { photo: =input.photo } }
      tick: { from: running, every: 1d, set: { ticks: =record.ticks + 1, lastTick: =now } }
      expire: { from: new, to: done, at: record.visit, when: record.rush }
      bill: { from: new, to: billing }
      settle:
        from: billing
        to: done
        input: { price: { type: money, currency: EUR, required: true }, title: text }
        set: { price: =input.price, title: =input.title }
      abandon: { from: billing, to: new }
rules:
  Job:
    notThirteen: { check: record.count != 13, error: UNLUCKY }
    noBargains: { never: record.price < 1 }
    ownersKeepOff: { never: before.title != null && record.title == null && user == record.owner }
    notTooMany: { check: "!(record.count > 12)", error: TOO_MANY }
roles:
  public:
    grants: [{ entity: Job, can: [create], fields: [title] }]
  worker:
    grants:
      - { entity: Job, can: [read, create, update, delete, comment, start, bill], except: [secret] }
calls:
  invoice:
    on: [Job.bill]
    http: { url: "{{ env.BILLING_URL }}/invoices", sign: BILLING_SECRET }
    success: { do: settle, input: { price: =response.body.sum, title: =response.body.ref } }
    failure: { do: abandon }
  tell:
    on: [Job.comment]
    notify: { to: =record.owner, subject: A comment }
errors:
  UNLUCKY: { message: Not thirteen. }
  TOO_MANY: { message: A dozen at most. }
constants:
  GRACE: { type: duration, value: 2d }
  FEE: 2.50
`;

const HEAD = `clock: 2026-03-02T20:00:00Z
people: { eve: { roles: [worker] }, oli: { roles: worker } }
setup: [{ as: eve, create: Job, name: job, values: { title: Gate } }]
scenarios:
  it:
`;

/** A file with two workers, a job and one scenario, whose steps start on line 6. */
export const fileWith = (...steps) => HEAD + steps.map((step) => `    - ${step}\n`).join('');

export const MODEL = modelOf(APP);

export function load(text, model = MODEL) {
  const folder = folderWith({
    'app/it.yaml': text,
    'app/files/a.txt': 'Plain text',
    'b.txt': 'Outside',
  });
  return loadScenarios(model, `${folder}/app`, 'it.yaml');
}

/** The failures of all the scenarios in a file that has no fault. */
export async function run(text, scratchUrl, model = MODEL, coverage = undefined) {
  const { script, diagnostics } = load(text, model);
  expect(diagnostics).toEqual([]);
  const failures = [];
  for (const scenario of script.scenarios) {
    const database = await openScratchDatabase(scratchUrl);
    failures.push(...(await runScenario(model, script, scenario, database, coverage)));
  }
  return failures;
}
