import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/spec/format-diagnostic.ts';
import { load, tasks } from './support.js';

const RUNS = Number(process.env.MUTATION_RUNS ?? 250);

const RICH = tasks({
  task: 'number: T-{year}-{000}\nunique: [[title, due]]',
  field:
    'late: { type: boolean, compute: record.due < today }\ntags: { type: choices, options: { a: A }, default: [a] }',
  transition: `go:
  from: [open]
  at: record.due
  every: 1mo
  set: { steps: [{ what: A, cost: =LIMIT }] }
  effects:
    - { create: Project, values: { name: =record.title } }
    - { each: record.project.tasks, do: finish, on: =item, input: { why: A } }
    - { update: =record.project, values: { lead: null } }`,
  rule: 'a: { on: [finish], check: input.why != null, error: NO }',
  call: `a:
  on: Task.go
  http: { url: "{{ env.URL }}/{{ record.id }}", headers: { X-A: "{{ LIMIT }}" }, body: [1, =record.cost] }
b: { on: Task.create, code: { module: a.js } }`,
  screen: `/a: { calendar: { entity: Task, start: due } }
/b: { form: { entity: Task, fields: [title], done: "{{ record.title }}" } }
/c: { table: { entity: Task, sort: -due, totals: [hours] } }`,
});

const SAMPLES = [
  ['expenses', 'app.yaml', readFileSync('examples/expenses/app.yaml', 'utf8')],
  ['effects and calls', 'app.yaml', RICH],
  [
    'Markdown',
    'app.md',
    RICH.split(/^(?=\w)/m)
      .map((part) => {
        const [, key, yaml] = /^(\w+):\n(.*)/s.exec(part);
        const number = {
          screens: 2,
          entities: 3,
          lifecycles: 4,
          rules: 5,
          roles: 6,
          calls: 7,
          errors: 8,
          constants: 9,
        }[key];
        return `## ${number}. Point\n\nWords.\n\n\`\`\`yaml\n${yaml}\`\`\`\n`;
      })
      .join('\n'),
  ],
];

const WORDS = `null [] {} [[]] [null] {a:} "" = =null =[] =record =user =now true 0 -1 1e999 1.5 3d
  __proto__ constructor User Task state id lines related ref choice file money *a &a !a`.split(
  /\s+/,
);
const MARKS = [...'\n\t :,-?!&*#|>"\'\\{}[]=.', '{{', '```', '---', '\ud800', '😀', '<!--'];

const share = fc.noBias(fc.nat(9999)).map((n) => n / 10_000);
const pick = (items, at) => items[Math.floor(at * items.length)];

function replaceMatch(text, pattern, at, replace) {
  const matches = [...text.matchAll(pattern)];
  const match = pick(matches, at);
  if (!match) return text;
  const words = matches.map(([word]) => word);
  return (
    text.slice(0, match.index) +
    replace(match[0], words) +
    text.slice(match.index + match[0].length)
  );
}

/** Most edits keep the YAML valid, so that they reach the checks behind it. */
const EDITS = [
  (text, a, b) => replaceMatch(text, /\w+/g, a, (_word, words) => pick(words, b)),
  (text, a, b) => replaceMatch(text, /\w+(?=:)/g, a, (_key, keys) => pick(keys, b)),
  (text, a, b) =>
    replaceMatch(text, /(?<=: )([^,{}[\n]+|\[.*?\]|\{[^{}]*\})/g, a, () => pick(WORDS, b)),
  (text, a, b) => replaceMatch(text, /(?<=: )\S.*/g, a, (_value, values) => pick(values, b)),
  (text, a) => replaceMatch(text, /.+\n/g, a, () => ''),
  (text, a, b) => replaceMatch(text, /./gs, a, (character) => pick(MARKS, b) + character),
];

const edits = fc.array(fc.tuple(fc.noBias(fc.nat(EDITS.length - 1)), share, share), {
  minLength: 1,
  maxLength: 3,
});

test.each(SAMPLES)(
  'damage to %s gives a model or a placed error',
  (_name, path, original) => {
    expect(load(original, path).model).toBeDefined();
    const property = fc.property(edits, (steps) => {
      const text = steps.reduce((current, [kind, a, b]) => EDITS[kind](current, a, b), original);
      const { model, diagnostics } = load(text, path);
      expect(model === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
      for (const diagnostic of diagnostics) {
        expect(diagnostic.excerpt).toBe(text.split('\n')[diagnostic.line - 1]);
        expect(diagnostic.column).toBeLessThanOrEqual(diagnostic.excerpt.length + 1);
        expect(formatDiagnostic(diagnostic)).not.toMatch(/undefined|\[object/);
      }
      // The stand-ins for what was at fault must never reach a model.
      const json = JSON.stringify({ ...model, sources: [] });
      expect(json).not.toMatch(
        /"(state|by|start|role|to)":""|"(from|can|initial|triggers|url)":\[\]/,
      );
    });
    fc.assert(property, { seed: 9, numRuns: RUNS });
  },
  600_000,
);
