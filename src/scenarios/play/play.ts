import type { Diagnostic } from '../../core/diagnostic.ts';
import { Reporter, type Span } from '../../spec/reporter.ts';
import type { Character, Step } from '../scenario.ts';
import type { Mismatch } from './mismatch.ts';
import { addPeople } from './people.ts';
import type { Stage } from './stage.ts';
import { playStep } from './steps.ts';

export type Failure = Diagnostic & Pick<Mismatch, 'expected' | 'actual'>;

/** Plays up to the first step that fails, and gives all that was wrong with that one. */
export async function play(
  stage: Stage,
  people: Character[],
  steps: Step[],
  pause = 0,
): Promise<Failure[]> {
  const refused = await addPeople(stage, people);
  if (refused) return failuresAt(refused.span, refused.mismatch);
  for (const step of steps) {
    const mismatches = await playStep(stage, step, pause);
    if (mismatches.length > 0) return mismatches.flatMap((each) => failuresAt(step.span, each));
  }
  return [];
}

function failuresAt(span: Span, { code, subject, expected, actual, help }: Mismatch): Failure[] {
  const reporter = new Reporter();
  reporter.error(span, code, `${subject}: expected ${expected}, actual ${actual}.`, help);
  return reporter.diagnostics().map((diagnostic) => ({ ...diagnostic, expected, actual }));
}
