import { DEFAULT_LIMITS } from '../../core/model/model.ts';
import { constantsUsedBy } from '../constants.ts';
import { code } from '../words.ts';
import type { Finding, Inquiry } from './inquiry.ts';

export function* unusedConstant({ model }: Inquiry): Iterable<Finding> {
  const { sources, constants, ...rest } = model;
  const used = constantsUsedBy(rest);
  // In a call's address and headers, only its value is left in the model.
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
