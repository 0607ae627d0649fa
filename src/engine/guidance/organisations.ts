import { everywhere, isOutsider, withinOf } from '../../core/access/actor.ts';
import { organisationEntitiesOf } from '../../core/access/organisations.ts';
import { asStated, permissionsOf } from '../../core/access/permissions.ts';
import type { Application } from '../../core/api/application.ts';
import type { Options } from '../../core/api/records.ts';
import { anyOf, conditionOf } from '../../core/expression/build.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import type { Context } from '../context.ts';
import { findRecord } from '../read/get.ts';
import { holds } from '../resolve.ts';
import { candidates } from './candidates.ts';

/** An organisation does not become an outsider's own by being open to the public. */
function grantsToChoose({ app, actor }: Context, entity: Entity) {
  const grants = permissionsOf(app.model, actor).grantsFor(entity.name, 'read');
  if (!isOutsider(app.model, actor)) return grants;
  const forEveryone = getNamed(app.model.roles, 'public').grants;
  return grants.filter((grant) => !forEveryone.includes(asStated(grant)));
}

/** The first organisations of one kind that a switcher offers. */
export async function organisationsToChoose(
  context: Context,
  entity: Entity,
  q?: string,
): Promise<Options> {
  const grants = grantsToChoose(context, entity);
  if (grants.length === 0) return { items: [] };
  const isOwn = anyOf(grants.map(({ where }) => conditionOf(where)));
  return candidates(
    { ...context, actor: everywhere(context.actor) },
    entity,
    q,
    {},
    isOwn,
    'record',
  );
}

/** What a switcher needs: the organisation that is asked for if it is theirs, or else their only one. */
export async function describeOrganisations(
  context: Context,
): Promise<Application['organisations']> {
  const all = organisationEntitiesOf(context.app.model);
  if (all.length === 0) return undefined;
  const offered = all.filter((entity) => grantsToChoose(context, entity).length > 0);
  const asked = withinOf(context.actor);
  // Choosing a project would hide all that is within teams, so nobody is made to.
  let hasChoice = offered.length > 1;
  let current: Options['items'][number] | undefined;
  for (const entity of offered) {
    const { items } = await organisationsToChoose(context, entity);
    hasChoice ||= items.length > (all.length > 1 ? 0 : 1);
    if (!hasChoice) [current] = items;
    else if (asked) current ??= await ownOrganisation(context, entity, asked);
  }
  return {
    entities: offered.map(({ name }) => name),
    current: current ? { id: current.id, title: current.title ?? '' } : null,
    hasChoice,
  };
}

async function ownOrganisation(context: Context, entity: Entity, id: string) {
  const record = await findRecord(context, entity, id);
  if (!record) return undefined;
  for (const { where } of grantsToChoose(context, entity))
    if (await holds(context, where, { record: id })) return { id, title: record._title };
  return undefined;
}
