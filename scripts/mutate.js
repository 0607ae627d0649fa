// Breaks the examples on purpose, one change at a time, and reports which tool notices.
// Usage: npx tsx scripts/mutate.js [--seed N] [--count N] [--steps N] [EXAMPLE...]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { analyse } from '../src/analysis/analyse.ts';
import { explore } from '../src/scenarios/explore/explore.ts';
import { Random } from '../src/scenarios/explore/random.ts';
import { loadScenarios, runScenario, scenarioFiles } from '../src/scenarios/run.ts';
import { loadSources } from '../src/spec/load.ts';
import { openScratchDatabase } from '../src/store/open.ts';

const EXAMPLES = fileURLToPath(new URL('../examples', import.meta.url));
const OPPOSITES = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' };
const COMPARISON = /(?<=\s)(==|!=|<=|>=|<|>)(?=\s)/g;
/** Screens decide nothing, and a promise is a test itself. */
const BEHAVIOUR = ['entities', 'lifecycles', 'rules', 'roles', 'calls'];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '100' },
    steps: { type: 'string', default: '1000' },
  },
});
const [seed, count, steps] = ['seed', 'count', 'steps'].map((name) => {
  if (!/^\d+$/.test(options[name])) throw new Error(`--${name} takes a whole number.`);
  return Number(options[name]);
});

const pairsOf = (map) => map?.items ?? [];

// Each kind of mutation yields the node that it concerns, what it does, and a function that does it.
const KINDS = {
  *'drop a grant'(document) {
    for (const { key, value } of pairsOf(document.get('roles'))) {
      const grants = value.get('grants')?.items ?? [];
      for (const [at, node] of grants.entries()) {
        yield { node, what: `${key} on ${node.get('entity')}`, apply: () => grants.splice(at, 1) };
      }
    }
  },

  *'flip a comparison'(document) {
    const scalars = [];
    for (const point of BEHAVIOUR) {
      visit(document.get(point), {
        Pair: (_, { key }) => (['never', 'help'].includes(key.value) ? visit.SKIP : undefined),
        Scalar: (_, node) => void scalars.push(node),
      });
    }
    for (const node of scalars.filter(({ value }) => typeof value === 'string')) {
      for (const { 0: operator, index } of node.value.matchAll(COMPARISON)) {
        const [left, right] = [
          node.value.slice(0, index),
          node.value.slice(index + operator.length),
        ];
        const around = `${left.match(/\S+\s+$/)}${operator}${right.match(/^\s+\S+/)}`;
        const apply = () => Object.assign(node, { value: left + OPPOSITES[operator] + right });
        yield { node, what: `${around} to ${OPPOSITES[operator]}`, apply };
      }
    }
  },

  *'retarget a transition'(document) {
    const random = new Random(seed);
    for (const { value: lifecycle } of pairsOf(document.get('lifecycles'))) {
      const states = pairsOf(lifecycle.get('states')).map(({ key }) => key.value);
      for (const { key, value } of pairsOf(lifecycle.get('transitions'))) {
        const to = value.get('to', true);
        const targets = isSeq(to) ? to.items.map((branch) => branch.get('state', true)) : [to];
        for (const node of targets.filter(isScalar)) {
          const other = random.pick(states.filter((state) => state !== node.value));
          const apply = () => Object.assign(node, { value: other });
          yield { node, what: `${key} from ${node.value} to ${other}`, apply };
        }
      }
    }
  },

  *'remove a rule'(document) {
    for (const { value: rules } of pairsOf(document.get('rules'))) {
      for (const { key, value } of pairsOf(rules).filter((rule) => rule.value.has('check'))) {
        const apply = () => {
          rules.delete(key.value);
          // Its error goes too, or `check` would merely notice that nothing uses it.
          const error = value.get('error');
          if (error && !`${document.get('rules')}`.includes(`"${error}"`))
            document.deleteIn(['errors', error]);
        };
        yield { node: value, what: `${key}`, apply };
      }
    }
  },
};

function* mutantsOf(example) {
  const source = readFileSync(join(EXAMPLES, example, 'app.yaml'), 'utf8');
  for (const [kind, mutations] of Object.entries(KINDS)) {
    const lineCounter = new LineCounter();
    const found = [...mutations(parseDocument(source, { lineCounter }))];
    for (const [index, { node, what }] of found.entries()) {
      const place = `examples/${example}/app.yaml:${lineCounter.linePos(node.range[0]).line}`;
      const text = () => {
        const document = parseDocument(source);
        [...mutations(document)][index].apply();
        return document.toString();
      };
      yield { example, kind, label: `${place}: ${kind}: ${what}`, text };
    }
  }
}

async function failsScenario(model, folder) {
  for (const file of scenarioFiles(folder)) {
    const { script } = loadScenarios(model, folder, file);
    if (!script) return true;
    for (const scenario of script.scenarios) {
      const failures = await runScenario(model, script, scenario, await openScratchDatabase());
      if (failures.length > 0) return true;
    }
  }
  return false;
}

/** The first tool to say anything, in the order in which an author would run them. */
async function catcherOf(example, text) {
  const { model, diagnostics } = loadSources([{ path: 'app.yaml', text }]);
  if (diagnostics.length > 0 || (await analyse(model)).length > 0) return 'check';
  if (await failsScenario(model, join(EXAMPLES, example))) return 'test';
  const { findings } = await explore(model, { seed, steps, openDatabase: openScratchDatabase });
  return findings.length > 0 ? 'explore' : 'nothing';
}

const examples = positionals.length > 0 ? positionals : readdirSync(EXAMPLES).sort();
for (const example of examples) {
  // A tool that complained anyway would seem to catch everything.
  const unchanged = parseDocument(readFileSync(join(EXAMPLES, example, 'app.yaml'), 'utf8'));
  const catcher = await catcherOf(example, unchanged.toString());
  if (catcher !== 'nothing') throw new Error(`${catcher} finds fault with ${example} as it is.`);
}

const all = examples.flatMap((example) => [...mutantsOf(example)]);
const random = new Random(seed);
const unpicked = new Set(all);
while (unpicked.size > Math.max(0, all.length - count)) unpicked.delete(random.pick([...unpicked]));
const results = [];
for (const mutant of all.filter((it) => !unpicked.has(it))) {
  const catcher = await catcherOf(mutant.example, mutant.text());
  console.error(`${catcher.padEnd(8)} ${mutant.label}`);
  results.push({ ...mutant, catcher });
}

function row(kind, among) {
  const by = (tool) => among.filter(({ catcher }) => catcher === tool).length;
  return `| ${[kind, among.length, ...['check', 'test', 'explore', 'nothing'].map(by)].join(' | ')} |`;
}

const survivors = results.filter(({ catcher }) => catcher === 'nothing');
const caught = results.length - survivors.length;
console.log(
  '| Mutation | Tried | `check` | `test` | `explore` | Survived |\n|---|---|---|---|---|---|',
);
for (const kind of Object.keys(KINDS))
  console.log(
    row(
      kind,
      results.filter((it) => it.kind === kind),
    ),
  );
console.log(row('all', results));
console.log(
  `\nCaught ${caught} of ${results.length} (${((100 * caught) / results.length).toFixed(1)}%), drawn from ${all.length} with seed ${seed}.`,
);
for (const { label } of survivors) console.log(`Survived: ${label}`);
