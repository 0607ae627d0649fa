import type { EffectsEndpoint, Endpoint } from '../../core/model/endpoint.ts';
import type { Model } from '../../core/model/model.ts';
import { code } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { existenceChanges, facetChanges, facetsOf } from './facets.ts';
import { effectsFacet } from './lifecycles.ts';
import { isKept, pairsOf } from './pairs.ts';

type Keys = Partial<EffectsEndpoint> & { name: string; module?: string };

const named = ({ endpoints = [] }: Model) =>
  endpoints.map((endpoint: Endpoint): Keys => ({ ...endpoint, name: endpoint.route }));

function inWords({ module, verify }: Keys): string {
  const sender = verify ? `whoever has ${code(verify.secret)}` : 'anybody';
  return `${sender} can make it run ${module ? code(module) : 'effects as the system'}`;
}

export async function* endpointChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  for (const pair of pairsOf(named(comparison.old), named(comparison.next))) {
    yield* existenceChanges('endpoint', pair, { detail: pair.to && inWords(pair.to) });
    if (!isKept(pair)) continue;
    yield* facetChanges(comparison, `the endpoint ${code(pair.to.name)}`, {
      ...facetsOf(pair, 'verify', 'when', 'once', 'module'),
      effects: effectsFacet(comparison, pair.from.effects, pair.to.effects),
    });
  }
}
