import { BUILT_IN_ERRORS } from '../../core/errors.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

export function* unusedError({ model }: CheckContext): Iterable<Finding> {
  const used = new Set(
    [...model.entities.flatMap(({ rules }) => rules), ...model.calls].map(({ error }) => error),
  );
  for (const { name, position } of model.errors) {
    if (used.has(name) || Object.hasOwn(BUILT_IN_ERRORS, name)) continue;
    yield {
      at: position,
      message: `No rule gives the error ${code(name)}.`,
      help: `Write ${code(`error: ${name}`)} in a rule, or remove it.`,
    };
  }
}
