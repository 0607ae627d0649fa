import type { Node } from '../../core/expression/tree.ts';
import type { Entity } from '../../core/model/entity.ts';
import { getNamed, type Model } from '../../core/model/model.ts';
import { transitionsOfForms } from '../../core/model/screen-kinds.ts';
import {
  type Audience,
  anyHolds,
  CREATING,
  isAvailable,
  permissionsFor,
  roleNames,
} from '../audience.ts';
import { ALWAYS, allOf, conditionOf } from '../logic/nodes.ts';
import { code, codes } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

/** The role, and the roles that include it. It is enough if one of those grants `read`. */
function holdersOf(model: Model, role: string): Audience[] {
  const everyone = [...getNamed(model.roles, 'public').includes, 'public'];
  const including = roleNames(model).filter(
    (name) => everyone.includes(role) || getNamed(model.roles, name).includes.includes(role),
  );
  return [role === 'public' ? [] : [role], ...including.map((name) => [name])];
}

async function isBlind(
  context: CheckContext,
  holders: Audience[],
  entity: Entity,
  acts: Node,
): Promise<boolean> {
  const reads = (audience: Audience) =>
    anyHolds(permissionsFor(context.model, audience).grantsFor(entity.name, 'read'));
  if (holders.some((audience) => reads(audience) === ALWAYS)) return false;
  const isUnread = await context.isNeverFor(holders, (audience) => allOf([acts, reads(audience)]));
  // If the role could not act anyway, reading is not what is missing.
  return isUnread && !(await context.isNeverFor(holders, () => acts));
}

export async function* actsWithoutReading(context: CheckContext): AsyncIterable<Finding> {
  const { model } = context;
  for (const role of model.roles) {
    const holders = holdersOf(model, role.name);
    for (const grant of role.grants.filter(({ can }) => !can.includes('read'))) {
      const entity = getNamed(model.entities, grant.entity);
      const withoutReading = [...CREATING, ...transitionsOfForms(model.screens, entity.name)];
      const blind = [];
      for (const action of grant.can.filter((own) => !withoutReading.includes(own))) {
        const acts = allOf([conditionOf(grant.where), isAvailable(entity, action)]);
        if (await isBlind(context, holders, entity, acts)) blind.push(action);
      }
      if (blind.length === 0) continue;
      yield {
        at: grant.position,
        message: `The role ${code(role.name)} may ${codes(blind)} only ${entity.name} records that it cannot read.`,
        help: 'Every action on a record also needs `read`. Add it to this grant, or include a role that has it.',
      };
    }
  }
}
