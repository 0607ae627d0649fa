import { DEFAULT_LIMITS } from '../../core/model/model.ts';
import { constantsUsedBy } from '../constants.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

export function* unusedConstant({ model }: CheckContext): Iterable<Finding> {
  const { sources, constants, ...rest } = model;
  const used = constantsUsedBy(rest);
  // The model keeps only the value of a constant in a call's URL or headers, so search the source.
  for (const { text } of sources)
    for (const [, name = ''] of text.matchAll(/\{\{[\s(]*(\w+)[\s)]*\}\}/g)) used.add(name);
  for (const { name, position } of constants) {
    if (used.has(name) || Object.hasOwn(DEFAULT_LIMITS, name)) continue;
    yield {
      at: position,
      message: `Nothing uses the constant ${code(name)}.`,
      help: 'Changing it has no effect. Use it in place of a literal, or remove it.',
    };
  }
}
