import type { RouteParameter, Screen } from './screen.ts';
import { contentOf } from './screen-kinds.ts';

export const RESERVED_ROUTE = /^\/(_|(api|healthz)(\/|$))/i;

type Segments = Record<string, string>;

const isParameter = (part: string) => part.startsWith(':');

export const parameterNamesIn = (route: string) =>
  route
    .split('/')
    .filter(isParameter)
    .map((part) => part.slice(1));

/** A part that is not well encoded stays as it is, and so matches nothing that was meant. */
function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The parameters that a path gives a route, or undefined if it is not that route's. `*` takes the rest. */
export function matchRoute(
  route: string,
  path: string,
  fold = (part: string) => part,
): Segments | undefined {
  const [wanted, given] = [route.split('/'), path.split('/').map(decoded)];
  const segments: Segments = {};
  for (const [index, part] of wanted.entries()) {
    if (part === '*') return { ...segments, '*': given.slice(index).join('/') };
    const found = given[index];
    if (isParameter(part) && found) segments[part.slice(1)] = found;
    else if (found === undefined || fold(part) !== fold(found)) return undefined;
  }
  return wanted.length === given.length ? segments : undefined;
}

/** Browsers take `.` and `..` for steps between folders. */
export const fitsInPath = (segment: string) => !/^\.{0,2}$/.test(segment);

export const fillRoute = (route: string, segments: Segments) =>
  route.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(segments[name] ?? ''));

/** Sorts `/claims/new` before `/claims/:id`. */
const opennessOf = ({ route }: Screen) =>
  route
    .split('/')
    .map((part) => Number(isParameter(part)))
    .join('');

/** The screen at a path. People type these, so the case of fixed words and a last slash do not matter. */
export function screenAt(
  screens: readonly Screen[],
  path: string,
): { screen: Screen; segments: Segments } | undefined {
  if (RESERVED_ROUTE.test(path)) return undefined;
  const trimmed = path.replace(/(?<=.)\/$/, '');
  return screens
    .flatMap((screen) => {
      const segments = matchRoute(screen.route, trimmed, (part) => part.toLowerCase());
      return segments ? { screen, segments } : [];
    })
    .sort((a, b) => opennessOf(a.screen).localeCompare(opennessOf(b.screen)))[0];
}

/** The parameter by which a record screen names its own record. */
export function ownParameterOf(screen: Screen): RouteParameter | undefined {
  const { key, sources } = contentOf(screen);
  return key && sources[0] ? { name: key, entity: sources[0].entity, field: key } : undefined;
}

/** Those of `params` and a record screen's own, in the order of the route. */
export function parametersOf(screen: Screen): RouteParameter[] {
  const all = [...(screen.params ?? []), ownParameterOf(screen)];
  return parameterNamesIn(screen.route).flatMap(
    (name) => all.find((it) => it?.name === name) ?? [],
  );
}

/** What a path's own screen says for a parameter of another screen: the value of one like it. */
export function segmentLike(
  here: ReturnType<typeof screenAt>,
  { name, entity, field }: RouteParameter,
): string | undefined {
  const alike = (here ? parametersOf(here.screen) : []).filter(
    (it) => it.entity === entity && it.field === field,
  );
  const found = alike.find((it) => it.name === name) ?? alike[0];
  return found && here?.segments[found.name];
}
