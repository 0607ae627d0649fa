import { uniqueColumns } from '../../core/access/organisations.ts';
import { searchesIn } from '../../core/expression/searches.ts';
import { hasLinks, isFreeText, isSingleReference } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { expressionsIn } from '../../core/model/expressions.ts';
import { findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { hasSlugDefault } from '../../core/model/slugs.ts';
import type { Connection, Reader } from '../database.ts';
import type { Dialect } from '../dialect.ts';
import { columnsRead, leadsUnique, on, startsEmpty, unlessEmpty } from './index-parts.ts';
import { forLists, isListedBy } from './list-indexes.ts';
import { digest, hasColumn, isStored, table } from './names.ts';
import { searchIndexesOn } from './search-indexes.ts';
import { comparedColumns, uniqueSetsOf } from './unique-columns.ts';

const PREFIX = 'nf_ix_';

/** Records never clash over an empty value. The index is still kept whole if it is its first field's only one. */
function uniqueOn(entity: Entity, names: string[]): string {
  const columns = comparedColumns(entity, names);
  const [first, ...others] = names.map((name) => getNamed(entity.fields, name));
  const optional = others.filter((field) => columns.includes(field.name) && startsEmpty(field));
  const leftOut = first?.to && !first.builtIn ? optional.map(({ name }) => name) : [];
  return unlessEmpty(on([entity.name], columns, true), leftOut);
}

/** Filters compare text as it is written, which a unique index that ignores case cannot serve. */
const forExactMatches = (entity: Entity) =>
  uniqueSetsOf(entity)
    .filter((names) => names.some((name) => getNamed(entity.fields, name).ignoreCase))
    .map((names) => on([entity.name], uniqueColumns(entity, names)));

/** A migration looks for free slugs while their unique index cannot exist yet. */
const forFreeSlugs = (entity: Entity) =>
  entity.fields
    .filter(hasSlugDefault)
    .map(({ name }) => on([entity.name], comparedColumns(entity, [name])));

function structural(model: Model, entity: Entity, path: string[], fields: Field[]): string[] {
  return fields.filter(isStored).flatMap((field) => {
    const inner = [...path, field.name];
    if (field.fields)
      return [
        on(inner, ['_owner', '_position']),
        ...structural(model, entity, inner, field.fields),
      ];
    if (hasLinks(field)) return [on(inner, ['_target', '_owner'])];
    if (path.length === 1 && leadsUnique(entity, field)) return [];
    // People are never deleted, so nothing has to find what one created or changed.
    if (!isSingleReference(field) || field.builtIn) return [];
    if (path.length > 1) return [on(path, [field.name, 'id'])];
    const isSetLater = field.readonly && startsEmpty(field) && !isListedBy(model, entity, field);
    return [unlessEmpty(on(path, [field.name, 'createdAt', 'id']), isSetLater ? [field.name] : [])];
  });
}

const MOST_COVERED = 4;

/** The short columns that roll-ups read of the records that point back through a field. */
function rolledUp(model: Model, back: Field): string[] {
  const searches = expressionsIn(model)
    .flatMap(({ root }) => searchesIn(model.entities, root))
    .filter((it) => it.back === back && it.rest.some(({ kind }) => kind === 'aggregate'));
  const fields = searches.flatMap(({ entity, conditions, rest }) =>
    columnsRead(entity, [...conditions, ...rest.flatMap((it) => ('body' in it ? it.body : []))]),
  );
  const short = fields.filter(
    (field) => !isFreeText(field) && field !== back && field.name !== 'id',
  );
  return [...new Set(short.map(({ name }) => name))].slice(0, MOST_COVERED);
}

/** A `related` field holds its records in the order of their ids. Its roll-ups need read only the index. */
function forRelated(model: Model, entity: Entity): string[] {
  return entity.fields.flatMap(({ to = '', from }) => {
    const back = from && findNamed(getNamed(model.entities, to).fields, from);
    if (!back || !hasColumn(back) || leadsUnique(getNamed(model.entities, to), back)) return [];
    const index = on([to], [back.name, 'id', ...rolledUp(model, back)]);
    return unlessEmpty(index, startsEmpty(back) ? [back.name] : []);
  });
}

/** Indexes follow from references, uniqueness, grants, screens and searches. Each is named for its definition. */
function indexesOf(model: Model, dialect: Dialect, unique: boolean): Map<string, string> {
  const definitions = model.entities.flatMap((entity) => [
    ...dialect.idIndexes.map((index) => `INDEX ON ${table(entity.name)} ${index}`),
    ...structural(model, entity, [entity.name], entity.fields),
    ...uniqueSetsOf(entity).map((names) => uniqueOn(entity, names)),
    ...forExactMatches(entity),
    ...(unique ? [] : forFreeSlugs(entity)),
    ...forRelated(model, entity),
    ...forLists(model, entity),
    ...searchIndexesOn(model, entity).map(
      (cells) => `INDEX ON ${table(entity.name)} (${cells.join(', ')})`,
    ),
  ]);
  return new Map(
    definitions.map((definition) => {
      const name = PREFIX + digest(definition);
      return [name, `CREATE ${definition.replace('INDEX ON', `INDEX ${name} ON`)}`];
    }),
  );
}

/** Creates and drops indexes to match the model. With `unique: false`, it creates no unique ones. */
export async function syncIndexes(
  transaction: Connection,
  model: Model,
  { unique = true } = {},
): Promise<void> {
  const wanted = indexesOf(model, transaction.dialect, unique);
  const present = await indexNames(transaction);
  for (const name of present) if (!wanted.has(name)) await transaction.run(`DROP INDEX ${name}`);
  for (const [name, creation] of wanted) {
    if (!present.includes(name) && (unique || !isUnique(creation))) await transaction.run(creation);
  }
}

async function indexNames(reader: Reader): Promise<string[]> {
  const names = (await reader.cells(reader.dialect.listIndexes)).map(([name]) => String(name));
  return names.filter((name) => name.startsWith(PREFIX));
}

export const isUnique = (creation: string) => creation.startsWith('CREATE UNIQUE');

/** The sets of fields that must be unique, and do not have their unique index yet. */
export async function unguardedSets(reader: Reader, entity: Entity): Promise<string[][]> {
  const present = await indexNames(reader);
  return uniqueSetsOf(entity).filter(
    (names) => !present.includes(PREFIX + digest(uniqueOn(entity, names))),
  );
}

/** Drops some of the product's indexes on a table, chosen by the SQL that creates them. */
export async function dropIndexes(
  transaction: Connection,
  tableName: string,
  isChosen: (creation: string) => boolean,
): Promise<void> {
  const sql =
    transaction.dialect.name === 'sqlite'
      ? "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = $1"
      : 'SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = current_schema() AND tablename = $1';
  for (const [name, creation] of (await transaction.cells(sql, [tableName])) as string[][]) {
    if (name?.startsWith(PREFIX) && isChosen(creation ?? ''))
      await transaction.run(`DROP INDEX ${name}`);
  }
}
