import { traitsOfCall } from '../../core/model/call-kinds.ts';
import type { Model } from '../../core/model/model.ts';
import type { Environment } from '../site.ts';

/** The variables that calls name and the environment lacks, each with those calls. */
export function missingVariables({ calls }: Model, env: Environment): Map<string, string[]> {
  const missing = new Map<string, string[]>();
  for (const call of calls) {
    for (const name of traitsOfCall(call).variables)
      if (!env[name]) missing.set(name, [...(missing.get(name) ?? []), call.name]);
  }
  return missing;
}
