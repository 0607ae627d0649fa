import { isWritable } from '../../core/access/editable.ts';
import type { Node } from '../../core/expression/tree.ts';
import { mustBeGiven, needsValue } from '../../core/fields/needed.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { isGivenExactly } from '../audience.ts';
import { allOf, isNull, memberOf, negation, recordOf, USER } from '../logic/nodes.ts';
import { code, listed, theNamed } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

// The first administrator, and whoever signs up, is created by the system from a name, an address
// and a role. Of the fields that a specification adds to User, they are asked only for those in the
// role's `signUp.fields`.

const askedOf = ({ model }: CheckContext, role: string) =>
  getNamed(model.roles, role).signUp?.fields ?? [];

/**
 * What is known of a newcomer's record. Required fields are left out, since the solver assumes that
 * they are filled in.
 */
function newcomerAs(context: CheckContext, users: Entity, role: string): Node {
  const { schema } = context;
  const record = recordOf(users);
  const untouched = users.fields
    .filter((field) => !field.builtIn && !field.default && !field.compute && !needsValue(field))
    .filter(({ name }) => !askedOf(context, role).includes(name))
    .map(({ name }) => memberOf(record, users, name))
    .filter(({ type }) => type.kind !== 'list')
    .map((value) => (value.type.kind === 'boolean' ? negation(value) : isNull(value)));
  const isActive = memberOf(record, users, 'active');
  return allOf([isNull(USER), isGivenExactly(schema, record, [role]), isActive, ...untouched]);
}

async function refuses(context: CheckContext, field: Field, newcomer: Node): Promise<boolean> {
  const { when, default: filler } = field;
  if (when && !(await context.isNever(negation(when.root), newcomer))) return false;
  return !filler || context.isNever(negation(isNull(filler.root)), newcomer);
}

export async function* blocksNewcomers(context: CheckContext): AsyncIterable<Finding> {
  const { entities, roles } = context.model;
  const users = getNamed(entities, 'User');
  const open = roles.filter(({ signUp }) => signUp).map(({ name }) => name);
  for (const field of users.fields.filter((own) => !own.builtIn && needsValue(own))) {
    // Nobody at all can fill in this field, which `unwritable-field` reports.
    if (mustBeGiven(field) && !isWritable(field)) continue;
    const blocked = [];
    for (const role of ['admin', ...open].filter(
      (it) => !askedOf(context, it).includes(field.name),
    ))
      if (await refuses(context, field, newcomerAs(context, users, role))) blocked.push(role);
    if (blocked.length === 0) continue;
    const signUps = blocked.filter((role) => role !== 'admin');
    const ways = [
      ...(blocked.includes('admin') ? ['the link that creates the first administrator'] : []),
      ...(signUps.length > 0 ? [`signing up for ${theNamed('role', signUps)}`] : []),
    ];
    const remedy = field.default
      ? 'Its `default` is empty for them, and `user` is null. Change it'
      : 'Give it a `default`';
    yield {
      at: field.position,
      message: `The field ${code(field.name)} of User is required, so ${listed(ways)} cannot work.`,
      help: `A newcomer gives only a name and an address, at a company sign-in too. ${remedy}, or require the field only \`when\` a person has a role that an administrator gives, or whose \`signUp\` has it in \`fields\`.`,
    };
  }
}
