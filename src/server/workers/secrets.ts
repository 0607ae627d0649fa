import { traitsOfCall } from '../../core/model/call-kinds.ts';
import type { Model } from '../../core/model/model.ts';
import type { Environment } from '../site.ts';

/** The variables that the environment lacks, each with the calls and endpoints that name it. */
export function missingVariables(
  { calls, endpoints = [] }: Model,
  env: Environment,
): Map<string, string[]> {
  const missing = new Map<string, string[]>();
  const needs = [
    ...calls.flatMap((call) =>
      traitsOfCall(call).variables.map((name) => [name, call.name] as const),
    ),
    ...endpoints.flatMap(({ route, verify }) => (verify ? [[verify.secret, route] as const] : [])),
  ];
  for (const [name, user] of needs)
    if (!env[name]) missing.set(name, [...(missing.get(name) ?? []), user]);
  return missing;
}
