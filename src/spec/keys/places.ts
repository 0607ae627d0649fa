import { quote } from '../reporter.ts';
import type { JsonSchema } from '../yaml/shape.ts';
import { specificationSchema } from './specification.ts';

const MOST_PLACES = 3;

const isSchema = (value: unknown): value is JsonSchema => typeof value === 'object' && !!value;

/** By key, the paths of the maps that take it, the shortest first. `*` stands for a name. */
function findPlaces(): Map<string, string[]> {
  const root = specificationSchema();
  const places = new Map<string, string[]>();
  const referenced = new Set<string>();
  const queue: [unknown, string[]][] = [[root, []]];
  for (const [schema, path] of queue) {
    if (!isSchema(schema)) continue;
    const { $ref, anyOf = [], allOf = [], items, additionalProperties, properties = {} } = schema;
    // A definition refers to itself, so each is followed only where it is first met.
    if (typeof $ref === 'string' && !referenced.has($ref)) {
      referenced.add($ref);
      queue.push([(root.definitions as JsonSchema)[$ref.split('/').at(-1) ?? ''], path]);
    }
    for (const same of [items, anyOf, allOf].flat()) queue.push([same, path]);
    queue.push([additionalProperties, [...path, '*']]);
    for (const [key, value] of Object.entries(properties as JsonSchema)) {
      places.set(key, [...new Set([...(places.get(key) ?? []), path.join('.')])]);
      queue.push([value, [...path, key]]);
    }
  }
  return places;
}

let known: Map<string, string[]> | undefined;

/** Says where a specification takes a key, if it does anywhere. */
export function whereKeyBelongs(key: string): string | undefined {
  known ??= findPlaces();
  const paths = known.get(key) ?? [];
  if (paths.length === 0) return undefined;
  const places = paths
    .slice(0, MOST_PLACES)
    .map((path) => (path ? `under ${quote(path)}` : 'at the top of the file'));
  return `${quote(key)} belongs ${places.join(' or ')}${paths.length > MOST_PLACES ? ', among other places' : ''}.`;
}
