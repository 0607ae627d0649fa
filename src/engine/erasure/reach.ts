import { type Hop, type Read, readsOf } from '../../core/expression/reads.ts';
import { type Expression, mentions, type Node } from '../../core/expression/tree.ts';
import { itemType, TEXT } from '../../core/expression/types.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { holdersOf } from '../../store/rows.ts';
import { historyTable } from '../../store/tables/history.ts';
import { currentRow, type WriteContext } from '../write/write-context.ts';
import { type Erasure, valuesEverIn, versionsOf } from './erasure.ts';
import { expressionsIn, viewOf } from './shown.ts';

// A notification, a call's payload or a kept result was worked out from expressions about one
// record, and may show an erased value in any form: formatted, cut short, or in capitals. So these
// are found by what their expressions read, and where that does not tell, by the records that they
// quote and by their words.

/** Whose texts may show what was erased. */
export interface Reach {
  records: Set<string>;
  /** Whether any record's may, because it was read through `user`, `input` or a list of all records. */
  isAnywhere: boolean;
}

/** What showing these expressions reads. A record is shown by its title, which reads more. */
export function readsToShow(
  entities: Entity[],
  expressions: Expression[],
  titled: string[] = [],
): Read[] {
  const titleReads = expressions.flatMap(({ source, root }) => {
    const type = itemType(root.type);
    if (type.kind !== 'record' || titled.includes(type.entity)) return [];
    const title = expressionsIn(getNamed(entities, type.entity).title);
    const reads = readsToShow(entities, title, [...titled, type.entity]);
    // Reading the id of the shown records gives the paths that lead to them.
    const id: Node = { kind: 'member', target: { ...root, type }, name: 'id', type: TEXT };
    return readsOf([{ source, root: id }], entities)
      .filter(({ key }) => key === `${type.entity}.id`)
      .flatMap(({ path: start }) =>
        reads.map(({ key, path }) => ({ key, path: start && path && [...start, ...path] })),
      );
  });
  return [...readsOf(expressions, entities), ...titleReads];
}

/** The records from which a hop leads, or has ever led, to this one. */
async function stepBack(
  writing: WriteContext,
  erasure: Erasure,
  { entity, fields }: Hop,
  id: string,
): Promise<string[]> {
  const { transaction, app } = writing;
  const [first] = fields;
  if (!first?.from || !first.to)
    return [
      ...(await holdersOf(transaction, entity, fields, id)),
      ...(await historyTable.everHolding(transaction, entity.name, id)),
    ];
  const row = await currentRow(writing, getNamed(app.model.entities, first.to), id);
  const versions = id === erasure.id ? erasure.versions : await versionsOf(writing, id, row);
  return valuesEverIn(versions, first.from) as string[];
}

export async function reachOf(
  writing: WriteContext,
  erasure: Erasure,
  reads: Read[],
): Promise<Reach> {
  const reach: Reach = { records: new Set(), isAnywhere: false };
  const followed = new Set<string>();
  for (const { key, path } of reads) {
    if (!erasure.keys.has(key)) continue;
    reach.isAnywhere ||= path === null;
    const way = path
      ?.map(({ entity, fields }) => [entity, ...fields].map(({ name }) => name))
      .join();
    if (!path || way === undefined || followed.has(way)) continue;
    followed.add(way);
    let ids = new Set([erasure.id]);
    for (const hop of path.toReversed()) {
      const earlier = new Set<string>();
      for (const id of ids)
        for (const holder of await stepBack(writing, erasure, hop, id)) earlier.add(holder);
      ids = earlier;
    }
    for (const id of ids) reach.records.add(id);
  }
  return reach;
}

/** The reach of a call's action. A transition's input counts as its record's, where it is usually kept. */
export async function reachOfAction(
  writing: WriteContext,
  erasure: Erasure,
  action: object,
): Promise<Reach> {
  const expressions = expressionsIn(action);
  const reach = await reachOf(
    writing,
    erasure,
    readsToShow(writing.app.model.entities, expressions),
  );
  if (expressions.some(({ root }) => mentions(root, 'input'))) reach.records.add(erasure.id);
  return reach;
}

/** The reach of an entity's records as the API gives them. */
export const reachOfViews = (writing: WriteContext, erasure: Erasure, entity: Entity) =>
  reachOf(writing, erasure, readsToShow(writing.app.model.entities, viewOf(entity)));

/**
 * Whether a stored text shows what was erased. One from storage format 2 or earlier does not know
 * which records it quotes, so there its words alone decide.
 */
export function isReached(
  reaches: Reach[],
  erasure: Erasure,
  { record, quoted }: { record: string | null; quoted: string | null },
  text: string,
): boolean {
  if (reaches.some(({ records }) => records.has(record ?? ''))) return true;
  const mayQuote = quoted?.includes(erasure.id) ?? reaches.some(({ isAnywhere }) => isAnywhere);
  return mayQuote && erasure.isQuotedIn(text);
}
