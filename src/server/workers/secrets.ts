import type { Model } from '../../core/model/model.ts';
import type { Environment } from '../site.ts';

export function variablesIn(request: {
  url: readonly unknown[];
  headers: readonly { value: readonly unknown[] }[];
  sign?: string;
}): string[] {
  const parts = [...request.url, ...request.headers.flatMap((header) => header.value)];
  const names = parts.flatMap((part) =>
    typeof part === 'object' && part && 'env' in part ? String(part.env) : [],
  );
  return [...new Set(request.sign ? [...names, request.sign] : names)];
}

/** The variables that calls name and the environment lacks, each with those calls. */
export function missingVariables({ calls }: Model, env: Environment): Map<string, string[]> {
  const missing = new Map<string, string[]>();
  for (const call of calls) {
    const names = call.triggers.flatMap(({ action }) =>
      action.kind === 'http' ? variablesIn(action) : [],
    );
    for (const name of new Set(names))
      if (!env[name]) missing.set(name, [...(missing.get(name) ?? []), call.name]);
  }
  return missing;
}
