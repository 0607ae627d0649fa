import type { Diagnostic } from '../../core/diagnostic.ts';
import { deliveryRows } from '../../engine/calls/administration.ts';
import { contextOf } from '../../engine/context.ts';
import { listTimers } from '../../engine/timers/administration.ts';
import { Reporter, type Span } from '../../spec/reporter.ts';
import type { Character, Step } from '../scenario.ts';
import type { Mismatch } from './mismatch.ts';
import { addPeople } from './people.ts';
import type { Simulation } from './simulation.ts';
import { playStep } from './steps.ts';

const MOST_NOTES = 3;

export type Failure = Diagnostic & Pick<Mismatch, 'expected' | 'actual'>;

/** Plays up to the first step that fails, and gives all that was wrong with that one. */
export async function play(
  simulation: Simulation,
  people: Character[],
  steps: Step[],
  pause = 0,
): Promise<Failure[]> {
  const refused = await addPeople(simulation, people);
  if (refused) return failuresAt(refused.person.span, refused.mismatch);
  for (const step of steps) {
    const mismatches = await playStep(simulation, step, pause);
    const last = mismatches.at(-1);
    if (!last) continue;
    last.help = [last.help, ...(await systemRefusals(simulation))].filter(Boolean).join(' ');
    return mismatches.flatMap((mismatch) => failuresAt(step.span, mismatch));
  }
  return [];
}

/** Timers and replies that were refused. They fail no step, but are often why a later one does. */
async function systemRefusals({ app }: Simulation): Promise<string[]> {
  const context = contextOf(app, 'system');
  const timers = await listTimers(context, 'refused', {});
  const replies = await deliveryRows(context, 'unapplied', {});
  const notes = [
    ...timers.items.map(
      ({ entity, transition, reason }) =>
        `The system could not run ${entity}.${transition}. ${reason}`,
    ),
    ...replies.items.map(({ call, reason }) => `A reply to ${call} was not applied. ${reason}`),
  ];
  return [...new Set(notes)].slice(0, MOST_NOTES);
}

function failuresAt(span: Span, { code, subject, expected, actual, help }: Mismatch): Failure[] {
  const reporter = new Reporter();
  reporter.error(span, code, `${subject}: expected ${expected}, actual ${actual}.`, help);
  return reporter.diagnostics().map((diagnostic) => ({ ...diagnostic, expected, actual }));
}
