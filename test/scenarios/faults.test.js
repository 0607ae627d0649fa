import fc from 'fast-check';
import { expect, test } from 'vitest';
import { underlined } from '../spec/support.js';
import { fileWith, load, run } from './support.js';

/** Expects one diagnostic, which underlines the «marked» part. */
function expectFault(code, marked, help) {
  const [before, text] = marked.split(/[«»]/);
  const { script, diagnostics } = load(marked.replace(/[«»]/g, ''));
  const found = diagnostics.map((each) => [each.code, each.line, underlined(each)]);
  expect(found).toEqual([[code, before.split('\n').length, text]]);
  expect(script).toBeUndefined();
  if (help) expect(diagnostics[0].help).toContain(help);
}

test.each([
  ['unknown-key', '{ as: eve, read: $job, «expcet»: { title: Gate } }', '`expect`'],
  ['missing-key', '{ «as»: eve }'],
  ['missing-key', '{ «do»: start }', 'on: $name'],
  ['missing-key', '{ «comment»: $job }'],
  ['wrong-shape', '«wait 3d»'],
  ['misplaced-key', '{ read: $job, «delete»: $job }'],
  ['misplaced-key', '{ read: $job, «values»: { title: A } }'],
  ['misplaced-key', '{ do: start, on: $job, «values»: { title: A } }', '`input`'],
  ['misplaced-key', '{ delete: $job, «expect»: { title: A } }'],
  ['misplaced-key', '{ list: Job, «hidden»: [secret] }'],
  ['misplaced-key', '{ wait: 1d, «as»: eve }'],
  ['misplaced-key', '{ called: tell, «count»: 1 }', '`times`'],
  ['misplaced-key', '{ read: $job, error: NOT_FOUND, «expect»: { title: A } }'],
  ['misplaced-key', '{ create: Job, error: FORBIDDEN, «name»: a }'],
  ['missing-key', '{ «find»: Job }', 'name'],
  ['missing-key', '{ «broken»: noBargains }', 'on: $name'],
  ['unknown-promise', '{ broken: «noBargain», on: $job }', '`noBargains`'],
  ['unknown-promise', '{ broken: «notThirteen», on: $job }'],
  ['wrong-shape', '{ update: $job, values: { photo: «{ name: a.txt }» } }'],
  ['wrong-shape', '{ update: $job, values: { photo: «{ name: a.txt, text: a, base64: YQ== }» } }'],
  ['invalid-value', '{ update: $job, values: { photo: «{ name: a.txt, base64: "*" }» } }'],
  ['unknown-person', '{ as: «eva», read: $job }', '`eve`'],
  ['unknown-person', '{ as: «job», read: $job }'],
  ['unknown-entity', '{ list: «Jobs» }', '`Job`'],
  ['unknown-name', '{ read: «$jbo» }', '`$job`'],
  ['unknown-name', '{ create: Job, name: me, values: { owner: «$me» } }'],
  ['unknown-name', '{ list: Job, where: record.owner == «$eva» }', '`$eve`'],
  ['unknown-name', '{ reply: invoice, body: { id: «$jbo» } }'],
  ['invalid-value', '{ read: «job» }', '`$job`'],
  ['duplicate-name', '{ create: Job, name: «eve» }'],
  ['invalid-name', '{ create: Job, name: «$new» }'],
  ['unknown-transition', '{ do: «strat», on: $job }', '`start`'],
  ['unknown-field', '{ update: $job, values: { «titel»: A } }', '`title`'],
  ['unknown-field', '{ update: $job, values: { «titel»: A }, error: INVALID }'],
  ['unknown-field', '{ do: start, on: $job, input: { «title»: A } }'],
  ['unknown-field', '{ read: $job, expect: { «constructor»: A } }'],
  ['unknown-field', '{ read: $job, expect: { parts: [{ «cots»: 1 }] } }', '`cost`'],
  ['unknown-field', '{ read: $job, hidden: [«secert»] }', '`secret`'],
  ['unknown-field', '{ list: Job, where: record.owner == $eve && record.«titel» == null }'],
  ['unsuitable-field', '{ read: $job, hidden: [«state»] }'],
  ['empty-value', '{ read: $job, hidden: «[]» }'],
  ['empty-value', '{ read: $job, cannot: «[]» }'],
  ['empty-value', '{ read: $job, expect: «{}» }'],
  ['unknown-action', '{ read: $job, cannot: [«strat»] }', '`start`'],
  ['unknown-action', '{ read: $job, cannot: [«create»] }'],
  ['unknown-error', '{ read: $job, error: «NOTFOUND» }', '`NOT_FOUND`'],
  ['unknown-option', '{ read: $job, expect: { state: «runing» } }', '`running`'],
  ['invalid-literal', '{ read: $job, expect: { price: «1.005» } }'],
  ['invalid-literal', '{ update: $job, values: { due: «2026-02-30» } }'],
  ['invalid-literal', '{ update: $job, values: { rush: «yes» } }'],
  ['invalid-literal', '{ update: $job, values: { count: «year(today)» } }', '`=year(today)`'],
  ['invalid-literal', '{ update: $job, values: { due: «today» } }', '`=today`'],
  ['wrong-shape', '{ update: $job, values: { title: «[a]» } }'],
  ['wrong-shape', '{ update: $job, values: { parts: [«Hinge»] } }'],
  ['type-mismatch', '{ update: $job, values: { owner: «$job» } }'],
  ['type-mismatch', '{ update: $job, values: { price: =«today» } }'],
  ['unknown-name', '{ update: $job, values: { count: "=«Job».size()" } }'],
  ['file-not-found', '{ update: $job, values: { photo: «a.txt» } }'],
  ['invalid-value', '{ update: $job, values: { photo: «../b.txt» } }'],
  ['invalid-value', '{ wait: «3» }', '3d'],
  ['invalid-value', '{ wait: «-1d» }'],
  ['invalid-value', '{ list: Job, count: «-1» }'],
  ['invalid-value', '{ reply: invoice, status: «99» }'],
  ['invalid-value', '{ reply: «tell» }', '`called`'],
  ['unknown-call', '{ called: «invocie», times: 0 }', '`invoice`'],
])('%s: %s', (code, step, help) => expectFault(code, fileWith(step), help));

const STEPS = 'scenarios: { it: [{ wait: 1d }] }';

test.each([
  ['unknown-key', '«scenario»: { it: [{ wait: 1d }] }', '`scenarios`'],
  ['missing-key', '«p»eople: {}'],
  ['empty-value', 'scenarios: «{}»'],
  ['empty-value', 'scenarios: { it: «[]» }'],
  ['invalid-value', `clock: «2026-03-02 09:00»\n${STEPS}`],
  ['unknown-option', `people: { a: { roles: [«wroker»] } }\n${STEPS}`, '`worker`'],
  ['unknown-field', `people: { a: { «role»: worker } }\n${STEPS}`, '`roles`'],
  ['unknown-name', `people: { a: { boss: «$b» } }\n${STEPS}`],
  ['invalid-name', `people: { «a b»: {} }\n${STEPS}`],
  ['unknown-name', 'scenarios:\n  a: [{ create: Job, name: x }]\n  b: [{ read: «$x» }]'],
  ['unknown-entity', 'scenarios: { a: [{ create: «Jbo», name: x }, { read: $x }] }'],
])('%s: %j', (code, text, help) => expectFault(code, text, help));

test('every fault of a file is reported in one run', () => {
  const { diagnostics } = load(fileWith('{ list: Jbo }', '{ as: bob, read: $job }', '{ wait: x }'));
  expect(diagnostics.map(({ line }) => line)).toEqual([6, 7, 8]);
});

test('a file saved on Windows runs', async () => {
  const text = fileWith('{ as: eve, list: Job, count: 2 }').replaceAll('\n', '\r\n');
  expect(await run(`\ufeff${text}`)).toMatchObject([{ line: 6, actual: '1' }]);
});

test('a damaged file is either refused with a diagnostic or runs', async () => {
  const tokens = fileWith(
    '{ as: eve, update: $job, values: { price: =FEE, tags: [wood], parts: [{ fitter: $oli }] } }',
    '{ as: eve, list: Job, where: record.owner == $eve, count: 1 }',
    '{ as: eve, do: bill, on: $job, expect: { parts: [{ cost: null }] }, cannot: [start] }',
    '{ reply: invoice, status: 200, body: { sum: 1, ref: [a] } }',
    '{ wait: 2d }',
  ).split(/([\w$=.-]+)/);
  const words = tokens.filter((_token, index) => index % 2 === 1);
  const odd = ['', 'null', '[]', '{}', '[null]', '=', '=null', '$', '__proto__', '=1 / 0', '1e999'];
  const damage = fc.tuple(fc.nat(words.length - 1), fc.constantFrom(...odd, ...odd, ...words));
  let ran = 0;
  const property = fc.asyncProperty(damage, async ([at, word]) => {
    const text = tokens.with(2 * at + 1, word).join('');
    const { script, diagnostics } = load(text);
    expect(script === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
    if (diagnostics.length > 0) return;
    ran += 1;
    await run(text);
  });
  await fc.assert(property, { seed: 9, numRuns: 400 });
  expect(ran).toBeGreaterThan(10);
});
