import { join } from 'node:path';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Model } from '../core/model/model.ts';
import { DAY } from '../core/values/duration.ts';
import { Reporter } from '../spec/reporter.ts';
import { kindOfPath, readSource } from '../spec/source/disk.ts';
import { play } from './play/play.ts';
import { type Database, Stage } from './play/stage.ts';
import { readScript } from './read/script.ts';

const DEMO = 'demo.yaml';

/** Between two steps, so that history and "last updated" have an order. */
const PAUSE_MS = 131_000;
const MOST_YEARS = 50;

/** Where an application's demo is, if it has one. */
export function demoFile(folder: string): string {
  return join(folder, DEMO);
}

/**
 * Fills an empty database from `demo.yaml`, if there is one, starting so far in the past that it
 * ends at `present`. It stops at the first step that fails, and keeps what came before.
 * The diagnostics' paths are from `folder`.
 */
export async function playDemo(
  model: Model,
  database: Database,
  folder: string,
  present = Date.now(),
): Promise<Diagnostic[]> {
  const reporter = new Reporter();
  const file = kindOfPath(demoFile(folder)) && readSource(folder, DEMO, reporter);
  const script = file && readScript(model, folder, file, 'demo', reporter);
  let length = 0;
  for (const step of script?.setup ?? []) {
    length += PAUSE_MS + (step.kind === 'wait' ? step.milliseconds : 0);
    if (length <= MOST_YEARS * 365 * DAY) continue;
    reporter.error(step.span, 'wait-too-long', `A demo can span at most ${MOST_YEARS} years.`);
    break;
  }
  const isSound = script !== undefined && reporter.errorCount === 0;
  const stage = await Stage.open(model, database, present - length);
  const failures = isSound ? await play(stage, script.people, script.setup, PAUSE_MS) : [];
  return [...reporter.diagnostics(), ...failures];
}
