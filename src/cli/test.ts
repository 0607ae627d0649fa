import { relative, resolve } from 'node:path';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Model, Position } from '../core/model/model.ts';
import { Coverage, type CoverageReport } from '../scenarios/coverage.ts';
import { loadScenarios, runScenario, scenarioFiles } from '../scenarios/run.ts';
import { loadSpecification } from '../spec/load.ts';
import { positionOf } from '../spec/reporter.ts';
import { kindOfPath } from '../spec/source/disk.ts';
import { DatabaseFault } from '../store/database.ts';
import { isPostgresUrl, openScratchDatabase } from '../store/open.ts';
import { CommandError, defineCommand, UsageError } from './command.ts';
import { fromWorkingDirectory, printDiagnostics } from './diagnostics.ts';

interface Outcome extends Pick<Position, 'file' | 'line'> {
  name: string;
  passed: boolean;
  failures: Diagnostic[];
}

export const command = defineCommand({
  operands: ['SPEC', '[FILE...]'],
  options: {
    database: {
      value: 'URL',
      help: 'Run on PostgreSQL, each scenario in a schema of its own (default: in memory)',
    },
    coverage: { help: 'List the transitions, rules and grants that no scenario exercises' },
    json: { help: 'Print the results as one JSON document' },
  },
  async run([path, ...named], options) {
    const { database, json } = options;
    const postgresUrl = postgresUrlFrom(database);
    const { model, folder, diagnostics: found } = loadSpecification(path);
    const results = new Results(
      folder,
      !json,
      model && options.coverage ? new Coverage(model) : undefined,
    );
    // Warnings about the specification are the business of `check`.
    if (!model) results.addDiagnostics(found);
    else {
      const files = filesToRun(folder, named);
      if (files.length === 0) console.error(`There are no scenarios in ${folder}.`);
      for (const file of files) await runFile(model, folder, file, postgresUrl, results);
    }
    const { passed, failed, scenarios, diagnostics } = results;
    const coverage = results.coverage && placed(results.coverage.report(), folder);
    if (coverage && !json) printCoverage(coverage);
    console.log(
      json
        ? JSON.stringify({ passed, failed, scenarios, diagnostics, coverage }, null, 2)
        : `${passed} passed, ${failed} failed`,
    );
    return failed > 0 ? 1 : 0;
  },
});

function placed({ gaps, ...totals }: CoverageReport, folder: string): CoverageReport {
  return {
    ...totals,
    gaps: gaps.map((gap) => ({ ...gap, file: relative('.', resolve(folder, gap.file)) })),
  };
}

function printCoverage({ gaps, ...totals }: CoverageReport): void {
  console.log();
  for (const { file, line, column, message } of gaps) {
    console.log(`${file}:${line}:${column}: ${message}`);
  }
  const shares = Object.entries(totals).map(
    ([kinds, { exercised, total }]) => `${exercised} of ${total} ${kinds}`,
  );
  console.log(`Exercised: ${shares.join(', ')}.\n`);
}

function postgresUrlFrom(option: string | undefined): string | undefined {
  const location = option ?? process.env.DATABASE_URL;
  if (location && isPostgresUrl(location)) return location;
  if (option && /^\w+:\/\//.test(option)) {
    throw new UsageError('--database takes a URL that starts with postgres://.');
  }
  if (option) console.error(`Scenarios run on SQLite in memory, so ${option} is left as it is.`);
  return undefined;
}

/** A file or folder is looked for from the working directory, then from the application's. */
function filesToRun(folder: string, named: (string | undefined)[]): string[] {
  if (named.length === 0) return scenarioFiles(folder);
  const files = named.flatMap((name = '') => {
    const place = [resolve(name), resolve(folder, name)].find(kindOfPath) ?? resolve(name);
    const path = relative(folder, place);
    if (kindOfPath(place) !== 'folder') return path;
    const inside = scenarioFiles(folder, path);
    if (inside.length === 0) throw new UsageError(`${name} holds no YAML files.`);
    return inside;
  });
  return [...new Set(files)];
}

async function runFile(
  model: Model,
  folder: string,
  file: string,
  postgresUrl: string | undefined,
  results: Results,
): Promise<void> {
  const { script, diagnostics } = loadScenarios(model, folder, file);
  results.addDiagnostics(diagnostics);
  if (!script) return;
  for (const scenario of script.scenarios) {
    try {
      const database = await openScratchDatabase(postgresUrl);
      const failures = await runScenario(model, script, scenario, database, results.coverage);
      results.addScenario(scenario.name, positionOf(scenario.span), failures);
    } catch (error) {
      throw error instanceof DatabaseFault ? new CommandError(error.message) : error;
    }
  }
}

/** Keeps the score and, if `aloud`, prints each result as it comes. */
class Results {
  passed = 0;
  failed = 0;
  readonly scenarios: Outcome[] = [];
  readonly diagnostics: Diagnostic[] = [];

  constructor(
    private readonly folder: string,
    private readonly aloud: boolean,
    readonly coverage?: Coverage,
  ) {}

  /** A file that cannot be run counts as one failure. */
  addDiagnostics(diagnostics: Diagnostic[]): void {
    if (diagnostics.some(({ severity }) => severity === 'error')) this.failed += 1;
    this.diagnostics.push(...this.show(diagnostics));
  }

  addScenario(name: string, { file, line }: Position, failures: Diagnostic[]): void {
    const passed = failures.length === 0;
    this[passed ? 'passed' : 'failed'] += 1;
    if (this.aloud) console.log(`${passed ? 'pass' : 'FAIL'}  ${name.replace(/\p{Cc}/gu, ' ')}`);
    const path = relative('.', resolve(this.folder, file));
    this.scenarios.push({ name, file: path, line, passed, failures: this.show(failures) });
  }

  private show(diagnostics: Diagnostic[]): Diagnostic[] {
    const found = { diagnostics, folder: this.folder };
    if (this.aloud) printDiagnostics(found, process.stdout);
    return fromWorkingDirectory(found);
  }
}
