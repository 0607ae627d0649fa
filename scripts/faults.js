// The long form of test/faults. See docs/reliability.md.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const root = fileURLToPath(new URL('..', import.meta.url));
const PARTS = readdirSync(join(root, 'test/faults')).flatMap(
  (name) => /^(.*)\.test\.js$/.exec(name)?.[1] ?? [],
);

function usage(complaint) {
  console.error(`${complaint}\nUsage: node scripts/faults.js [--seed N] [${PARTS.join('|')}]...`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ allowPositionals: true, options: { seed: { type: 'string' } } });
  } catch (error) {
    return usage(error.message);
  }
}

const { values, positionals } = readArguments();
const { seed = '0' } = values;
if (!/^\d{1,9}$/.test(seed)) usage('The seed is a whole number.');
for (const part of positionals) if (!PARTS.includes(part)) usage(`There is no part ${part}.`);

const folder = mkdtempSync(join(tmpdir(), 'ninefold-faults-'));
const file = join(folder, 'figures');
writeFileSync(file, '');
const tests = (positionals.length > 0 ? positionals : PARTS).map(
  (part) => `test/faults/${part}.test.js`,
);
// Ctrl-C stops the tests, and what they have done so far is still printed.
process.on('SIGINT', () => undefined);
const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', '--reporter=verbose', ...tests],
  { cwd: root, stdio: 'inherit', env: { ...process.env, SEED: seed, FAULT_FIGURES: file } },
);

const reports = readFileSync(file, 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));
for (const [name, figures] of new Map(reports.map((it) => [it.name, it.figures]))) {
  console.log(`\n${name}`);
  for (const [what, count] of Object.entries(figures))
    console.log(`${count.toLocaleString('en').padStart(10)}  ${what}`);
}
console.log(`\nSeed ${seed}: ${status === 0 ? 'no fault found' : 'failed, or cut short'}.`);
rmSync(folder, { recursive: true });
process.exit(status ?? 1);
