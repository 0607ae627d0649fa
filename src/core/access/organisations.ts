import { type Node, rewrite, type Type } from '../expression/tree.ts';
import { BOOLEAN, itemType, recordType } from '../expression/types.ts';
import { isReference } from '../fields/traits.ts';
import { memoize } from '../memo.ts';
import type { Entity, Field } from '../model/entity.ts';
import { findNamed, getNamed, type Model } from '../model/model.ts';
import type { Values } from '../values/value.ts';

// An organisation is a record that others are `within`: a company in a shared service, or a project
// in one company. A record stays in its organisation for life.

export const isOrganisation = (entities: readonly Entity[], name: string) =>
  entities.some(({ within }) => within?.organisation === name);

export const organisationEntitiesOf = memoize(({ entities }: Model) =>
  entities.filter(({ name }) => isOrganisation(entities, name)),
);

export const hasOrganisations = (model: Model) => organisationEntitiesOf(model).length > 0;

/** Whether this is the field that holds the organisation itself, which a request's header fills in. */
export const holdsOrganisation = ({ within, fields }: Entity, field: Field) =>
  within?.path.length === 1 && findNamed(fields, within.path[0] ?? '') === field;

/** Whether a stored reference of this entity, or of its lines or inputs, stays in one organisation. */
export function isConfined(entities: readonly Entity[], { name, within }: Entity, field: Field) {
  const theirs =
    isReference(field) && !field.virtual && findNamed(entities, field.to ?? '')?.within;
  return theirs ? theirs.organisation === (within?.organisation ?? name) : false;
}

/** The name of the entity that these records are within, or their own if they are organisations. */
export function organisationEntityOf(entities: readonly Entity[], name: string) {
  const within = findNamed(entities, name)?.within;
  return within?.organisation ?? (isOrganisation(entities, name) ? name : undefined);
}

/**
 * The expression for a record's organisation: `record.job.org` for an application, and `record`
 * itself for an organisation. Anything else has none.
 */
export function organisationOf(entities: readonly Entity[], record: Node): Node | undefined {
  if (record.type.kind !== 'record') return undefined;
  const entity = findNamed(entities, record.type.entity);
  const [name] = entity?.within?.path ?? [];
  if (!entity || !name) return isOrganisation(entities, record.type.entity) ? record : undefined;
  const type = recordType(getNamed(entity.fields, name).to as string);
  return organisationOf(entities, { kind: 'member', type, target: record, name });
}

/** Whether a node is `x.job.org`, and if so the `x` of the longest such path that it ends. */
export function memberOfOrganisation(entities: readonly Entity[], node: Node): Node | undefined {
  let member: Node | undefined;
  for (let step = node; step.kind === 'member'; step = step.target) {
    const { type } = step.target;
    const within = type.kind === 'record' ? findNamed(entities, type.entity)?.within : undefined;
    if (within?.path[0] !== step.name || (!member && within.path.length > 1)) break;
    member = step.target;
  }
  return member;
}

/** The column of a record whose `within` takes several steps. It repeats where they lead. */
export const WITHIN_COLUMN = '_within';

/** The column that holds the id of a record's organisation, so that one index can start with it. */
export function organisationColumn({ within }: Pick<Entity, 'within'>): string | undefined {
  return within && (within.path.length > 1 ? WITHIN_COLUMN : within.path[0]);
}

/** The id of the organisation that a row is within. Null if it has none, or none yet. */
export function organisationIdOf(entity: Entity, row: Values): string | null {
  const column = organisationColumn(entity);
  return column ? ((row[column] as string | undefined) ?? null) : null;
}

/**
 * The columns that no two records may share, for fields that are unique together. Those that
 * include the first step of `within` count within one organisation as they are.
 */
export function uniqueColumns(entity: Pick<Entity, 'within'>, names: string[]): string[] {
  const column = organisationColumn(entity);
  return !column || names.includes(entity.within?.path[0] ?? '') ? names : [column, ...names];
}

/** Makes each list of an entity hold only what is within the organisation of `record`. */
export function withinOwnOrganisation(entities: readonly Entity[], root: Node, type: Type): Node {
  const own = organisationOf(entities, { kind: 'variable', name: 'record', type });
  if (own?.type.kind !== 'record') return root;
  const organisation = own.type.entity;
  return rewrite(root, (list) => {
    if (list.kind !== 'entity') return list;
    if (getNamed(entities, list.name).within?.organisation !== organisation) return list;
    const variable = '_each';
    const item: Node = { kind: 'variable', name: variable, type: itemType(list.type) };
    const left = organisationOf(entities, item) as Node;
    const body: Node = { kind: 'compare', type: BOOLEAN, operator: '==', left, right: own };
    return { kind: 'iterate', type: list.type, operation: 'filter', list, variable, body };
  });
}
