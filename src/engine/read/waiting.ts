import { isOutsider } from '../../core/access/actor.ts';
import { ownerIn } from '../../core/access/ownership.ts';
import { asStated, permissionsOf } from '../../core/access/permissions.ts';
import { descendants, isVariable, mentions, type Node } from '../../core/expression/tree.ts';
import { isSingleReference } from '../../core/fields/traits.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { waitingStepsOf } from '../../core/model/waiting.ts';
import type { Context } from '../context.ts';

// The conditions behind the lists of the home page. Each is a request expression, so that a table
// can show the whole list.

const inStates = (states: string[]) => `record.state in ${JSON.stringify(states)}`;

/** Selects the records that wait for this person's step forward. Nothing if none can. */
export function waitingCondition({ app, actor }: Context, entity: Entity): string | undefined {
  const permissions = permissionsOf(app.model, actor);
  const steps = waitingStepsOf(app.model, entity)
    .filter(({ transition }) => permissions.has(entity.name, transition.name))
    .map(({ transition: { name, from }, states }) =>
      states.length < from.length ? `(${inStates(states)} && can('${name}'))` : `can('${name}')`,
    );
  return steps.join(' || ') || undefined;
}

function mayBeUser(node: Node): boolean {
  if (node.kind === 'conditional') return [node.ifTrue, node.ifFalse].some(mayBeUser);
  if (node.kind === 'coalesce') return [node.left, node.right].some(mayBeUser);
  return node.kind === 'cast' ? mayBeUser(node.operand) : isVariable(node, 'user');
}

/** The fields that say whose a record is: those that default to `user`, and those by which an outsider reads it. */
function ownerFields({ roles }: Model, entity: Entity): string[] {
  const byDefault = entity.fields
    .filter((field) => isSingleReference(field) && field.default && mayBeUser(field.default.root))
    .map(({ name }) => name);
  const byGrant = roles
    .filter(({ external }) => external)
    .flatMap(({ grants }) => grants)
    .filter((grant) => grant.entity === entity.name && grant.can.includes('read'))
    .flatMap(({ where }) => (where ? [...descendants(where.root)] : []))
    .flatMap((node) => ownerIn(node, entity) ?? [])
    .filter(({ path, among }) => path.length === 0 && !among)
    .map(({ field }) => field);
  return [...new Set(['createdBy', ...byDefault, ...byGrant])];
}

/** Selects the records that are this person's and not yet in a final state. */
export function ownOpenCondition({ app, actor }: Context, entity: Entity): string | undefined {
  const open = entity.lifecycle?.states.filter(({ final }) => !final).map(({ name }) => name) ?? [];
  if (open.length === 0) return undefined;
  // A customer need not read the field that makes a record theirs.
  const readsOnlyOwn = permissionsOf(app.model, actor)
    .grantsFor(entity.name, 'read')
    .map(asStated)
    .every(({ where, member }) => where && !member && mentions(where.root, 'user'));
  if (readsOnlyOwn && isOutsider(app.model, actor)) return inStates(open);
  const isMine = ownerFields(app.model, entity).map((name) => `record.${name} == user`);
  return `${inStates(open)} && (${isMine.join(' || ')})`;
}
