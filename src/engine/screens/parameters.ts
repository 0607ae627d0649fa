import { everywhere, narrowedTo, withinOf } from '../../core/access/actor.ts';
import { isOrganisation } from '../../core/access/organisations.ts';
import type { RecordView, Reference } from '../../core/api/records.ts';
import { refusal } from '../../core/errors.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { readValue } from '../../core/fields/read-value.ts';
import { isSingleReference } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { ownParameterOf, parametersOf, screenAt } from '../../core/model/routes.ts';
import type { RouteParameter, Screen } from '../../core/model/screen.ts';
import { organisationsOf } from '../../store/rows.ts';
import { type Context, entityNamed } from '../context.ts';
import { conditionFor } from '../read/filter.ts';
import { findRecord } from '../read/get.ts';
import { listRecords } from '../read/list.ts';
import { screensSeenBy } from './describe.ts';

/** A screen, with the records that an address of it names. */
export interface Found {
  screen: Screen;
  params: Record<string, RecordView>;
  record?: RecordView;
  /** To read the screen's data with. On a screen with `params` it is narrowed to no organisation. */
  context: Context;
}

const LONGEST_SEGMENT = 900;

export const noSuchScreen = () => refusal('NOT_FOUND', (m) => m.requests.nothingHere);

async function recordNamed(
  context: Context,
  { entity: name, field: key }: RouteParameter,
  segment: string,
): Promise<RecordView | undefined> {
  const entity = entityNamed(context.app, name);
  if (key === 'id') return findRecord(context, entity, segment);
  // Any other value is unique only within one organisation.
  if (entity.within && !withinOf(context.actor)) return undefined;
  const field = getNamed(entity.fields, key);
  const value = readValue(segment, field, false);
  if (
    value instanceof FieldFault ||
    value === null ||
    JSON.stringify(segment).length > LONGEST_SEGMENT
  )
    return undefined;
  const where =
    field.ignoreCase && typeOfField(field, name).kind === 'text'
      ? `record.${key}.lower() == ${JSON.stringify(value)}.lower()`
      : conditionFor(`record.${key}`, field, value);
  return (await listRecords(context, entity, { where, limit: 1 })).items[0];
}

async function organisationOf({ app, reader }: Context, entity: Entity, id: string) {
  if (isOrganisation(app.model.entities, entity.name)) return id;
  return entity.within && ((await organisationsOf(reader, entity, [id])).get(id) ?? undefined);
}

/** Each parameter is looked for within the organisation that those before it belong to. */
export async function findParameters(
  outer: Context,
  screen: Screen,
  segments: Record<string, string>,
): Promise<Found | undefined> {
  const context = screen.params ? { ...outer, actor: everywhere(outer.actor) } : outer;
  const found: Found = { screen, params: {}, context };
  const fixed = new Map<string, string>();
  for (const parameter of parametersOf(screen)) {
    const entity = entityNamed(context.app, parameter.entity);
    const within = entity.within && fixed.get(entity.within.organisation);
    const actor = within ? narrowedTo(context.actor, within) : context.actor;
    const record = await recordNamed(
      { ...context, actor },
      parameter,
      segments[parameter.name] ?? '',
    );
    if (!record) return undefined;
    const organisation = within ?? (await organisationOf(context, entity, record.id));
    if (organisation) fixed.set(entity.within?.organisation ?? entity.name, organisation);
    if (parameter.name === ownParameterOf(screen)?.name) found.record = record;
    else found.params[parameter.name] = record;
  }
  return found;
}

/** Nothing if the actor sees no screen at this path, or cannot read a record that it names. */
export async function findScreen(context: Context, path: string): Promise<Found | undefined> {
  const at = screenAt(screensSeenBy(context.app.model, context.actor), path);
  return at && findParameters(context, at.screen, at.segments);
}

/** What the screen's expressions and texts have in scope. */
export function variablesOf({ params, record }: Pick<Found, 'params' | 'record'>) {
  const ids = Object.entries(params).map(([name, { id }]) => [name, id]);
  return { params: Object.fromEntries(ids) as Record<string, string>, record: record?.id ?? null };
}

/** The record of the wanted entity that this one refers to, directly or on the way to its organisation. */
export async function ownerOf(
  context: Context,
  entity: Entity,
  record: RecordView,
  wanted: string,
): Promise<RecordView | undefined> {
  const references = entity.fields.filter(
    (field) => isSingleReference(field) && record[field.name],
  );
  const field =
    references.find(({ to, builtIn }) => to === wanted && !builtIn) ??
    references.find(({ to }) => to === wanted) ??
    references.find(({ name }) => name === entity.within?.path[0]);
  if (!field?.to) return undefined;
  const target = entityNamed(context.app, field.to);
  const next = await findRecord(context, target, (record[field.name] as Reference).id);
  return !next || field.to === wanted ? next : ownerOf(context, target, next, wanted);
}
