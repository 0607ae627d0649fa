import { join } from 'node:path';
import { parse } from 'yaml';
import type { Diagnostic } from '../core/diagnostic.ts';
import { findNamed, type Model } from '../core/model/model.ts';
import { DAY } from '../core/values/duration.ts';
import { clientFor } from '../engine/client.ts';
import { Reporter } from '../spec/reporter.ts';
import { kindOfPath, readSource } from '../spec/source/disk.ts';
import { play } from './play/play.ts';
import { type Database, Simulation } from './play/simulation.ts';
import { readScript } from './read/script.ts';
import type { Persona, Script } from './scenario.ts';

const DEMO = 'demo.yaml';

/** The time between two steps, so that history and "last updated" have an order. */
const PAUSE_MS = 131_000;
const MOST_YEARS = 50;

/** Where an application's demo is, if it has one. */
export function demoFile(folder: string): string {
  return join(folder, DEMO);
}

/** What a database has had of its demo. Steps and people are remembered as JSON of their YAML. */
export interface PlayedDemo {
  /** Absent unless all of them were played. */
  setup?: string;
  /** By their names in the demo. */
  people: Record<string, { id: string; values: string }>;
  /** Whether the demo, as it was last read, would give other data. */
  isOutdated?: boolean;
}

interface Outcome {
  /** Their paths are from the application's folder. */
  diagnostics: Diagnostic[];
  played: PlayedDemo;
}

interface Demo {
  /** Absent if the file has an error. A missing file is an empty script. */
  script?: Pick<Script, 'people' | 'setup'>;
  /** From the first step to the last, in milliseconds. */
  length: number;
  written: { setup?: unknown; people?: Record<string, unknown> };
  diagnostics: Diagnostic[];
}

function readDemo(model: Model, folder: string): Demo {
  if (!kindOfPath(demoFile(folder)))
    return { script: { people: [], setup: [] }, length: 0, written: {}, diagnostics: [] };
  const reporter = new Reporter();
  const file = readSource(folder, DEMO, reporter);
  const script = file && readScript(model, folder, file, 'demo', reporter);
  let length = 0;
  for (const step of script?.setup ?? []) {
    length += PAUSE_MS + (step.kind === 'wait' ? step.milliseconds : 0);
    if (length <= MOST_YEARS * 365 * DAY) continue;
    reporter.error(step.span, 'wait-too-long', `A demo can span at most ${MOST_YEARS} years.`);
    break;
  }
  const diagnostics = reporter.diagnostics();
  if (!file || reporter.errorCount > 0) return { length: 0, written: {}, diagnostics };
  // The file is checked by now, with limits of our own on its aliases.
  const written = parse(file.text, { logLevel: 'silent', maxAliasCount: -1 }) ?? {};
  return { script, length, written, diagnostics };
}

const setupOf = ({ written }: Demo) => JSON.stringify(written.setup ?? []);
const valuesOf = ({ written }: Demo, name: string) => JSON.stringify(written.people?.[name] ?? {});

/** Those of the demo's people who have been created in this simulation. */
function peopleOn(simulation: Simulation, demo: Demo): PlayedDemo['people'] {
  const present = demo.script?.people.filter(({ name }) => simulation.ids.has(name)) ?? [];
  return Object.fromEntries(
    present.map(({ name }) => [name, { id: simulation.idOf(name), values: valuesOf(demo, name) }]),
  );
}

/**
 * Fills an empty database from `demo.yaml`, if there is one, starting so far in the past that it
 * ends at `present`. It stops at the first step that fails, and keeps what came before.
 */
export async function startDemo(
  model: Model,
  database: Database,
  folder: string,
  present = Date.now(),
): Promise<Outcome> {
  const demo = readDemo(model, folder);
  const { script } = demo;
  const simulation = await Simulation.open(model, database, present - demo.length, {
    watchesMail: true,
  });
  const failures = script ? await play(simulation, script.people, script.setup, PAUSE_MS) : [];
  const setup = script && failures.length === 0 ? setupOf(demo) : undefined;
  return {
    diagnostics: [...demo.diagnostics, ...failures],
    played: { setup, people: peopleOn(simulation, demo) },
  };
}

/** `startDemo`, for a database that will not follow later edits of the demo. */
export async function playDemo(...given: Parameters<typeof startDemo>): Promise<Diagnostic[]> {
  return (await startDemo(...given)).diagnostics;
}

/**
 * Adds the demo's new people to a database that is in use, and changes nothing else. Someone is
 * not new if the demo added them before, whatever became of them, or if their address is taken.
 */
export async function addDemoPeople(
  model: Model,
  database: Database,
  folder: string,
  before: PlayedDemo,
): Promise<Outcome> {
  const demo = readDemo(model, folder);
  const { script, diagnostics } = demo;
  if (!script) return { diagnostics, played: before };
  const simulation = await Simulation.open(model, database, Date.now());
  const earlier = new Map(Object.entries(before.people));
  for (const person of script.people) {
    const id = earlier.get(person.name)?.id ?? (await idByAddress(simulation, person));
    if (id) simulation.ids.set(person.name, id);
  }
  const newcomers = script.people.filter(({ name }) => !simulation.ids.has(name));
  const failures = await play(simulation, newcomers, []);
  const isOutdated =
    before.setup !== setupOf(demo) ||
    [...earlier].some(
      ([name, { values }]) => !simulation.ids.has(name) || values !== valuesOf(demo, name),
    );
  const people = { ...peopleOn(simulation, demo), ...before.people };
  return { diagnostics: [...diagnostics, ...failures], played: { ...before, people, isOutdated } };
}

async function idByAddress(
  simulation: Simulation,
  { values }: Persona,
): Promise<string | undefined> {
  const email = findNamed(values, 'email')?.value;
  if (email?.kind !== 'literal') return undefined;
  const where = `record.email == ${JSON.stringify(String(email.value).toLowerCase())}`;
  return (await clientFor(simulation.app, () => 'system').list('User', { where })).items[0]?.id;
}
