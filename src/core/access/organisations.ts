import type { Node } from '../expression/tree.ts';
import { recordType } from '../expression/types.ts';
import type { Entity } from '../model/entity.ts';
import { findNamed, getNamed } from '../model/model.ts';

// An organisation is a record that others are `within`: a company in a shared service, or a project
// in one company. A record stays in its organisation for life.

export const isOrganisation = (entities: readonly Entity[], name: string) =>
  entities.some(({ within }) => within?.organisation === name);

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
  const entity = getNamed(entities, record.type.entity);
  const [name] = entity.within?.path ?? [];
  if (name === undefined) return isOrganisation(entities, entity.name) ? record : undefined;
  const type = recordType(getNamed(entity.fields, name).to as string);
  return organisationOf(entities, { kind: 'member', type, target: record, name });
}
