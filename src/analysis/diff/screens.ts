import { byKind } from '../../core/kinds.ts';
import type { FieldGroup, Measure, Screen, Tile } from '../../core/model/screen.ts';
import { contentOf } from '../../core/model/screen-kinds.ts';
import { code } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import { endpointChanges } from './endpoints.ts';
import { asText, existenceChanges, type Facets, facetChanges } from './facets.ts';
import { isKept, pairsOf } from './pairs.ts';
import type { Renames } from './renames.ts';

type Names = Pick<Renames, 'entity' | 'field' | 'role'>;

const AS_THEY_ARE: Names = {
  entity: (name) => name,
  field: (_, name) => name,
  role: (name) => name,
};

/** Gives the name that a field has in the new version. */
type FieldName = (name: string) => string;

const measureText = (measure: Measure, field: FieldName) =>
  measure.of === 'count' ? measure.of : `${measure.of}(${field(measure.field)})`;

const groupsText = (groups: FieldGroup[] | undefined, field: FieldName) =>
  groups?.map(({ title, fields }) => `${title}: [${fields.map(field).join(', ')}]`);

const ownKeys = byKind<Screen, object, [FieldName]>({
  table: ({ columns, sort, groupBy, filters, totals }, field) => ({
    groupBy: groupBy && field(groupBy),
    columns: columns?.map(field),
    sort: sort?.replace(/\w+/g, field),
    filters: filters.map(field),
    totals: totals.map((total) => measureText(total, field)),
  }),
  board: ({ by, order, show }, field) => ({ by: field(by), order, show: show.map(field) }),
  cards: ({ sort, image, show }, field) => ({
    sort: sort?.replace(/\w+/g, field),
    image: image && field(image),
    show: show.map(field),
  }),
  calendar: ({ start, end, view }, field) => ({
    start: field(start),
    end: end && field(end),
    view,
  }),
  record: ({ sections }, field) => ({ sections: groupsText(sections, field) }),
  form: ({ fields, steps, values, transition, done }, field) => ({
    fields: steps ? undefined : fields?.map(field),
    steps: groupsText(steps, field),
    values: values?.map((it) => `${field(it.field)}: ${it.value.source}`),
    // biome-ignore lint/suspicious/noThenProperty: it is a key of the language, and never a function
    then: transition,
    done: asText(done),
  }),
  // Tiles are compared one by one.
  dashboard: () => ({}),
  page: ({ markdown }) => ({ page: markdown }),
  component: ({ module }) => ({ component: module }),
});

/** The keys of a screen or a tile as an author writes them, under the names of the new version. */
function keysOf(view: Screen | Tile, names: Names): Record<string, unknown> {
  const entity = 'entity' in view ? view.entity : '';
  const field = (name: string) => names.field(entity, name);
  const common = { entity: names.entity(entity), where: 'where' in view ? view.where : undefined };
  if (!('kind' in view)) {
    const { by, per, chart } = view;
    return {
      ...common,
      measure: measureText(view.measure, field),
      by: by && field(by),
      per,
      chart,
    };
  }
  return {
    ...common,
    kind: view.kind,
    title: view.title,
    for: view.for?.map((role) => names.role(role)).sort(),
    params: view.params?.map(
      (it) => `${it.name}: ${names.entity(it.entity)}.${names.field(it.entity, it.field)}`,
    ),
    description: asText(view.description),
    menu: view.menu === false ? 'false' : view.menu,
    plain: view.plain,
    embed: view.embed?.toSorted(),
    logo: view.logo,
    color: view.color,
    ...ownKeys(view, field),
  };
}

function facetsOfViews({ renames }: Comparison, from: Screen | Tile, to: Screen | Tile): Facets {
  const [before, after] = [keysOf(from, renames), keysOf(to, AS_THEY_ARE)];
  const keys = before.kind === after.kind ? Object.keys(after) : ['kind', 'for'];
  return Object.fromEntries(keys.map((key) => [key, [before[key], after[key]]]));
}

export async function* screenChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  const named = (screens: Screen[]) => screens.map((screen) => ({ name: screen.route, screen }));
  const tilesOf = (screen: Screen) =>
    (contentOf(screen).tiles ?? []).map((tile) => ({ name: tile.title, tile }));
  for (const pair of pairsOf(named(comparison.old.screens), named(comparison.next.screens))) {
    yield* existenceChanges('screen', pair, { detail: pair.to?.screen.title });
    if (!isKept(pair)) continue;
    const [from, to] = [pair.from.screen, pair.to.screen];
    const subject = `the screen ${code(to.route)}`;
    yield* facetChanges(comparison, subject, facetsOfViews(comparison, from, to));
    for (const tiles of pairsOf(tilesOf(from), tilesOf(to))) {
      yield* existenceChanges('tile', tiles, { of: subject });
      if (!isKept(tiles)) continue;
      const facets = facetsOfViews(comparison, tiles.from.tile, tiles.to.tile);
      yield* facetChanges(comparison, `the tile ${code(tiles.to.name)} of ${subject}`, facets);
    }
  }
  yield* endpointChanges(comparison);
}
