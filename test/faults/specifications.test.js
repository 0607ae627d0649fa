import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { expandRoles } from '../../src/core/access/actor.ts';
import { clientFor } from '../../src/engine/client.ts';
import { openApp } from '../../src/engine/open.ts';
import { openApiDocument } from '../../src/server/openapi/document.ts';
import { formatDiagnostic } from '../../src/spec/format-diagnostic.ts';
import { loadSources } from '../../src/spec/load.ts';
import { openDatabase } from '../../src/store/open.ts';
import { randomness } from '../support/random.js';
import { TEXTS } from './fuzz/values.js';
import { BOOKINGS } from './support/bookings.js';
import { EXAMPLES, exampleText } from './support/examples.js';
import { PATIENCE, report, sized, tally } from './support/run.js';

const COUNT = sized(100, 10_000);
const POINTS = 'purpose screens entities lifecycles rules roles calls errors constants'.split(' ');

const asMarkdown = (text) =>
  text.replace(
    /^(\w+):\n((?:(?: .*)?\n)*)/gm,
    (_, key, yaml) => `## ${POINTS.indexOf(key) + 1}. Point\n\n\`\`\`yaml\n${yaml}\`\`\`\n`,
  );

const SMALL = readFileSync(join(BOOKINGS, 'app.yaml'), 'utf8');
const SAMPLES = [
  ...[...EXAMPLES.map(exampleText), SMALL, SMALL, SMALL].map((text) => ['app.yaml', text]),
  ['app.md', asMarkdown(SMALL)],
];

const MARKS = [...'\n\t :,-?!&*#|>"\'\\{}[]=.(', '{{', '```', '---', '&a ', '*a', '<<: ', '!!set '];
const VALUES = [
  ...TEXTS,
  '=record',
  '=user',
  '=null',
  '=[]',
  '=now',
  '[[]]',
  '{ a: }',
  `=${'('.repeat(3000)}`,
  `=1${' + 1'.repeat(3000)}`,
];

/** What to look for, and what to put in its place; most leave the YAML sound, and meet the checks behind it. */
const EDITS = [
  [/\w+/g, (random, found) => random.pick(found)],
  [/\w+(?=:)/g, (random, found) => random.pick(found)],
  [/(?<=type: )\w+/g, (random, found) => random.pick(found)],
  [/(?<=record\.)\w+/g, (random, found) => random.pick(found)],
  [/(?<=: )\S.*/g, (random, found) => random.pick(found)],
  [/(?<=: )([^,{}[\n]+|\[.*?\]|\{[^{}]*\})/g, (random) => random.pick(VALUES)],
  [/\b\d+\b/g, (random) => random.pick(['0', '-1', '0.5', '99999', '9'.repeat(30)])],
  [/.+\n/g, (random, found) => random.pick(['', random.pick(found)])],
  [/[\s:]/g, (random) => random.pick(MARKS)],
];

function edited(random, text) {
  const [pattern, replacement] = random.pick(EDITS);
  const matches = [...text.matchAll(pattern)];
  const { index, 0: found } = random.pick(matches);
  const put = replacement(
    random,
    matches.map(([match]) => match),
  );
  return text.slice(0, index) + put + text.slice(index + found.length);
}

/** What passes the checks must also run: a refusal is an answer, and any other error a fault. */
async function tryOut(model) {
  const database = await openDatabase(':memory:');
  try {
    const app = await openApp(model, database);
    const roles = expandRoles(
      model,
      model.roles.map(({ name }) => name),
    );
    const person = { id: 'nobody', name: 'Nobody', email: 'nobody@example.com', roles };
    openApiDocument(app, person);
    const [client, system] = [person, 'system'].map((actor) => clientFor(app, () => actor));
    for (const { name } of model.entities) {
      for (const attempt of [() => client.list(name), () => system.create(name, {})])
        await attempt().catch((error) => error.name === 'Refusal' || Promise.reject(error));
    }
  } finally {
    await database.close();
  }
}

async function judge(path, text) {
  const { model, diagnostics } = loadSources([{ path, text }]);
  expect(model === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
  for (const diagnostic of diagnostics) {
    expect(diagnostic.line).toBeGreaterThan(0);
    expect(formatDiagnostic(diagnostic)).not.toMatch(/undefined|\[object/);
  }
  if (model) await tryOut(model);
  return model ? 'still valid, and run' : 'refused with a placed error';
}

test(`${COUNT} damaged specifications are refused with a place, or run`, PATIENCE, async () => {
  const [random, faults, outcomes] = [randomness(4), [], []];
  for (const sample of new Map(SAMPLES)) expect(await judge(...sample)).toMatch('valid');
  for (let n = 0; n < COUNT; n++) {
    const [path, original] = random.pick(SAMPLES);
    const text = random
      .times(random.pick([1, 1, 2, 3]), () => edited)
      .reduce((it, edit) => edit(random, it), original);
    try {
      outcomes.push(await judge(path, text));
    } catch (error) {
      const changed = text.split('\n').filter((line) => !original.includes(`${line}\n`));
      faults.push(`${n}: ${changed.join('\n').slice(0, 500)}\n${error.stack.slice(0, 700)}`);
      console.log(faults.at(-1));
    }
    if (n % 100 === 99) {
      const figures = { specifications: n + 1, faults: faults.length };
      report('Bad specifications', { ...figures, ...Object.fromEntries(tally(outcomes)) });
    }
    await setImmediate();
  }
  expect(faults.length, 'faults, printed above').toBe(0);
});
