// Times `ninefold check`, as a process, on each example and on a generated specification.
// Run `npm run build` first. Usage: node bench/check.js [ENTITIES]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const ENTITIES = Number(process.argv[2] ?? 100);
const ROUNDS = 3;
const REPORT_CPU = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.cpuUsage())))`;

/** An approval process. Its numbers are its own, so that few answers carry over from another entity. */
function addProcess(spec, index) {
  const [name, limit, error] = [`Order${index}`, `LIMIT_${index}`, `REFUSED_${index}`];
  const isOwn = `record.owner == user && record.priority <= ${10 + index}`;
  const isInTeam = `record.owner.manager == user && record.state != 'draft' && record.priority > ${-1 - index}`;
  spec.constants[limit] = 1000 + index;
  spec.errors[error] = { message: `This order is over {{ ${limit} }}.` };
  spec.entities[name] = {
    fields: {
      title: { type: 'text', required: true },
      owner: { type: 'ref', to: 'User', default: '=user', readonly: true },
      follows: { type: 'ref', to: `Order${Math.max(0, index - 1)}` },
      priority: { type: 'integer', default: 1 },
      due: 'date',
      lines: { type: 'lines', fields: { amount: { type: 'money', currency: 'EUR', min: index } } },
      total: { type: 'money', currency: 'EUR', compute: 'record.lines.map(l, l.amount).sum()' },
    },
  };
  spec.lifecycles[name] = {
    initial: 'draft',
    states: {
      draft: {},
      submitted: {},
      review: {},
      approved: { final: true },
      lapsed: { final: true },
    },
    transitions: {
      submit: { from: 'draft', to: 'submitted', when: `record.total > ${index}` },
      approve: {
        from: 'submitted',
        to: [{ when: `record.total > ${limit}`, state: 'review' }, { state: 'approved' }],
      },
      countersign: { from: 'review', to: 'approved' },
      sendBack: { from: ['submitted', 'review'], to: 'draft' },
      lapse: { from: 'submitted', to: 'lapsed', at: 'record.due' },
    },
  };
  spec.rules[name] = {
    linesWithinLimit: { check: `record.lines.all(l, l.amount <= ${limit})`, error },
    dueSoon: {
      on: ['submit'],
      when: 'record.due != null',
      check: `daysBetween(today, record.due) < ${30 + index}`,
    },
    notOwn: { on: ['approve', 'countersign'], check: 'user != record.owner' },
  };
  const grant = (can, where) => ({ entity: name, can, where });
  spec.roles.employee.grants.push(grant(['read', 'create', 'update', 'submit'], isOwn));
  spec.roles.manager.grants.push(grant(['read', 'approve', 'sendBack'], isInTeam));
  spec.roles.finance.grants.push(
    grant(['read', 'countersign', 'sendBack'], `record.total > ${limit}`),
  );
  spec.screens[`/orders-${index}`] = {
    for: ['manager', 'finance'],
    table: { entity: name, where: `record.state != 'draft' && record.priority < ${100 + index}` },
  };
  spec.calls[`tell${index}`] = {
    on: [`${name}.approve`],
    when: `record.state == 'approved' && record.total > ${index}`,
    notify: { to: '=record.owner', subject: 'Approved' },
  };
}

function generated() {
  const staff = () => ({ includes: ['employee'], grants: [] });
  const spec = {
    purpose: { name: 'Orders' },
    entities: { User: { fields: { manager: { type: 'ref', to: 'User' } } } },
    roles: { employee: { grants: [] }, manager: staff(), finance: staff() },
    ...{ screens: {}, lifecycles: {}, rules: {}, calls: {}, errors: {}, constants: {} },
  };
  for (let index = 0; index < ENTITIES; index++) addProcess(spec, index);
  return stringify(spec);
}

/** The median of the rounds, in seconds. A warning fails the run, as it would be a false alarm. */
function measure(folder) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const args = [
      '--import',
      REPORT_CPU,
      join(ROOT, 'bin/ninefold.js'),
      'check',
      '--strict',
      folder,
    ];
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    const wall = (performance.now() - start) / 1e3;
    if (status !== 0) throw new Error(`${folder} does not pass:\n${stdout}${stderr}`);
    const { user, system } = JSON.parse(stderr);
    return { wall, cpu: (user + system) / 1e6 };
  });
  return rounds.sort((a, b) => a.wall - b.wall)[Math.floor(ROUNDS / 2)];
}

function report(what, { wall, cpu }, target) {
  console.log(`${what}: ${wall.toFixed(2)} s (${cpu.toFixed(2)} s of CPU); target ${target} s`);
  if (wall >= target) process.exitCode = 1;
}

const [slowest] = readdirSync(join(ROOT, 'examples'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => ({ name, ...measure(join(ROOT, 'examples', name)) }))
  .sort((a, b) => b.wall - a.wall);
report(`Slowest example (${slowest.name})`, slowest, 3);

const folder = mkdtempSync(join(tmpdir(), 'ninefold-'));
try {
  writeFileSync(join(folder, 'app.yaml'), generated());
  report(`${ENTITIES} generated entities`, measure(folder), 20);
} finally {
  rmSync(folder, { recursive: true });
}
