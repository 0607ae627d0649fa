import { expect, test } from 'vitest';
import { Coverage } from '../../src/scenarios/coverage.ts';
import { modelOf } from '../spec/support.js';
import { run } from './support.js';

const MODEL = modelOf(`
entities:
  Job: { fields: { size: integer } }
  Log: { fields: { size: integer } }
lifecycles:
  Job:
    initial: new
    states: { new: {}, running: {}, done: { final: true } }
    transitions:
      start: { from: new, to: running }
      lapse: { from: new, to: done, after: 1d }
      rush: { from: new, effects: [{ do: start, on: =record }, { create: Log, values: { size: 99 } }] }
rules:
  Job:
    small: { check: "!(record.size > 9)" }
    promise: { never: record.size > 9 }
  Log:
    short: { check: record.size < 9 }
roles:
  worker:
    grants: [{ entity: Job, can: [read, create, start, rush] }]
  boss:
    grants:
      - { entity: Job, can: [read], where: record.size > 5 }
      - { entity: Job, can: [export] }
calls:
  tell: { on: [Job.create], notify: { to: { role: boss }, subject: A job } }
`);

async function reportOn(...steps) {
  const coverage = new Coverage(MODEL);
  const text = `people: { eve: { roles: worker }, bob: { roles: boss } }
setup: [{ as: eve, create: Job, name: job, values: { size: 7 } }]
scenarios: { it: [${steps}] }`;
  expect(await run(text, undefined, MODEL, coverage)).toEqual([]);
  return coverage.report();
}

test('gaps are listed with their places, and being notified uses no grant', async () => {
  const { gaps, ...totals } = await reportOn('{ as: eve, do: start, on: $job }');
  expect(totals).toEqual({
    transitions: { exercised: 1, total: 3 },
    rules: { exercised: 0, total: 2 },
    grants: { exercised: 1, total: 2 },
  });
  expect(gaps.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '11 The transition Job.lapse never runs.',
    '12 The transition Job.rush never runs.',
    '15 The rule Job.small never refuses anything.',
    '18 The rule Log.short is never checked.',
    '24 The grant to boss of read on Job is never used.',
  ]);
});

test.each([
  ['{ wait: 1d }', ['lapse']],
  ['{ as: eve, create: Job, values: { size: 10 }, error: INVALID }', ['small']],
  ['{ as: eve, do: rush, on: $job, error: INVALID }', ['short']],
  ['{ as: bob, read: $job }', ['boss']],
  ['{ as: bob, list: Job, count: 1 }', ['boss']],
  ['{ as: bob, list: Job, where: record.size == 1, count: 0 }', []],
  ['{ as: bob, do: start, on: $job, error: FORBIDDEN }', []],
])('%s exercises %j', async (step, exercised) => {
  const missed = (await reportOn(step)).gaps.map(({ name }) => name);
  const all = ['start', 'lapse', 'rush', 'small', 'short', 'boss'];
  expect(all.filter((name) => !missed.includes(name))).toEqual(exercised);
});
