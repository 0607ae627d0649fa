import { organisationColumn, uniqueColumns } from '../../core/access/organisations.ts';
import { needsOwner } from '../../core/access/ownership.ts';
import { inputsOfKind } from '../../core/expression/reads.ts';
import { searchesIn } from '../../core/expression/searches.ts';
import { childrenOf, descendants, type Node } from '../../core/expression/tree.ts';
import {
  hasLinks,
  isFreeText,
  isSingleChoice,
  isSingleReference,
  traitsOf,
} from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { expressionsIn } from '../../core/model/expressions.ts';
import { hasStates } from '../../core/model/lifecycle.ts';
import { findNamed, getNamed, type Model } from '../../core/model/model.ts';
import { contentOf, screensOf } from '../../core/model/screen-kinds.ts';
import { hasSlugDefault } from '../../core/model/slugs.ts';
import type { Connection, Reader } from '../database.ts';
import type { Dialect } from '../dialect.ts';
import { digest, hasColumn, isStored, table } from './names.ts';
import { searchIndexesOn } from './search-indexes.ts';
import { comparedColumns, uniqueSetsOf } from './unique-columns.ts';

const PREFIX = 'nf_ix_';

const on = (path: string[], columns: string[], unique = false) =>
  `${unique ? 'UNIQUE ' : ''}INDEX ON ${table(...path)} ("${columns.join('", "')}")`;

/** Each index costs a write a page. One that is never asked for empty values leaves those records out. */
const unlessEmpty = (index: string, names: string[]) =>
  names.length > 0
    ? `${index} WHERE ${names.map((name) => `"${name}" IS NOT NULL`).join(' AND ')}`
    : index;

const startsEmpty = (field: Field | undefined) =>
  field !== undefined && !field.builtIn && !field.required && !field.default && !field.compute;

/** Records never clash over an empty value. The first field's index may serve lists too, and so stays whole. */
function uniqueOn(entity: Entity, names: string[]): string {
  const columns = comparedColumns(entity, names);
  const optional = names
    .slice(1)
    .filter((name) => columns.includes(name) && startsEmpty(findNamed(entity.fields, name)));
  return unlessEmpty(on([entity.name], columns, true), optional);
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

/** Whether a unique index starts with the field, so that it needs no other. */
const leadsUnique = (entity: Entity, field: Field) =>
  field.unique && uniqueColumns(entity, [field.name]).length === 1;

const screensAbout = (model: Model, entity: Entity) =>
  screensOf(model.screens, entity.name).map(contentOf);

/** The conditions of grants and of an entity's screens, which decide what its lists hold. */
const listConditions = (model: Model, entity: Entity): Node[] =>
  [
    ...model.roles.flatMap((role) => role.grants.map((grant) => grant.where)),
    ...screensAbout(model, entity).flatMap(({ sources }) => sources.map(({ where }) => where)),
  ].flatMap((where) => where?.root ?? []);

/** Whether a list is narrowed by the field, other than to the records that have a value in it. */
function isListedBy(model: Model, entity: Entity, field: Field): boolean {
  const isIt = (node: Node) => node.kind === 'member' && node.name === field.name;
  const reads = (node: Node): boolean =>
    !(node.kind === 'not' && node.operand.kind === 'isNull' && isIt(node.operand.operand)) &&
    (isIt(node) || childrenOf(node).some(reads));
  return (
    listConditions(model, entity).some(reads) ||
    screensAbout(model, entity).some(({ filteredBy }) => filteredBy?.includes(field.name))
  );
}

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

/** The columns of an entity whose values these read. A test for null does not count. */
function columnsRead(entity: Entity, roots: Node[]): Field[] {
  const tested = roots
    .flatMap((root) => [...descendants(root)])
    .flatMap((node) => (node.kind === 'isNull' ? node.operand : []));
  const names = roots
    .flatMap((root) => inputsOfKind(root, 'member'))
    .filter((node) => !tested.includes(node))
    .flatMap((node) =>
      node.target.type.kind === 'record' && node.target.type.entity === entity.name
        ? node.name
        : [],
    );
  return entity.fields.filter((field) => hasColumn(field) && names.includes(field.name));
}

/** Whether anybody's list can reach beyond the records of certain owners. Everyone can list people. */
function isListedWhole({ roles }: Model, entity: Entity): boolean {
  const reads = roles
    .flatMap((role) => role.grants)
    .filter((grant) => grant.entity === entity.name && grant.can.includes('read'));
  return (
    entity.name === 'User' ||
    reads.length === 0 ||
    !reads.every((grant) => needsOwner(grant.where?.root, entity))
  );
}

function forLists(model: Model, entity: Entity): string[] {
  const screens = screensAbout(model, entity);
  const named = screens.flatMap(({ sortedBy }) => sortedBy ?? []);
  const sorts = ['createdAt', 'updatedAt', ...named].filter((name) => {
    const field = findNamed(entity.fields, name);
    return field && hasColumn(field) && traitsOf(field).sorting === 'column';
  });
  const owners = columnsRead(entity, listConditions(model, entity)).filter(
    (field) => isSingleReference(field) && !leadsUnique(entity, field),
  );
  const organisation = organisationColumn(entity);
  const prefixes = [
    ...(organisation ? [[organisation]] : []),
    ...(isListedWhole(model, entity) ? [[]] : []),
    ...owners.map(({ name }) => [name]),
  ];
  const filtered = screens.flatMap(({ filteredBy }) => filteredBy ?? []);
  const splits = entity.fields
    .filter(
      (field) =>
        isSingleChoice(field) && hasColumn(field) && ['state', ...filtered].includes(field.name),
    )
    .map((field) => field.name);
  const skipsEmpty = (name: string) =>
    startsEmpty(findNamed(entity.fields, name)) &&
    screens.every((screen) => screen.sortedBy !== name || screen.skipsEmpty);
  const path = [entity.name];
  return [
    on(path, ['createdAt', 'id']),
    // The time in a state is mostly asked of one state. See `engine/read/ranges.ts`.
    ...prefixes.flatMap((prefix) =>
      sorts.map((sort) =>
        unlessEmpty(
          on(path, [...prefix, ...(sort === 'stateSince' ? ['state'] : []), sort, 'id']),
          skipsEmpty(sort) ? [sort] : [],
        ),
      ),
    ),
    ...prefixes.flatMap((prefix) =>
      splits.map((split) => on(path, [...prefix, split, 'createdAt', 'id'])),
    ),
    // For the home page's "my open records".
    ...(hasStates(entity) ? [on(path, ['createdBy', 'state', 'createdAt', 'id'])] : []),
    ...(entity.number ? [on(path, ['_serial', 'id'])] : []),
    ...(entity.number && organisation ? [on(path, [organisation, '_serial', 'id'])] : []),
  ];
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
