import { isSingleReference } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { findNamed } from '../../core/model/model.ts';
import { quote } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import { type Context, refuseKeys, resolveField } from './context.ts';
import type { EntityOutline } from './entity-outline.ts';

/** Gives entities their `within`. This comes before any expression, whose meaning depends on it. */
export function addWithin(context: Context, outlines: EntityOutline[]): void {
  for (const { entity, draft } of outlines) {
    if (!draft?.within) continue;
    if (entity.name !== 'User') entity.within = follow(context, outlines, entity, draft.within);
    else {
      const help = 'People belong to organisations through an entity such as Membership.';
      refuseKeys(context, draft, ['within'], 'on User', help);
    }
  }
}

function follow(
  context: Context,
  outlines: EntityOutline[],
  start: Entity,
  written: Scalar,
): Entity['within'] {
  const refuse = (message: string, help: string) =>
    context.reporter.error(written.span, 'invalid-within', message, help);
  const withinOf = (entity: Entity) =>
    outlines.find((outline) => outline.entity === entity)?.draft?.within?.value;
  const path = written.value.split('.');
  const reached: Entity[] = [];
  let offset = 0;
  for (const value of path) {
    const name = { value, span: spanWithin(written, offset, offset + value.length) };
    const from = reached.at(-1) ?? start;
    const field = resolveField(context, name, from, (each) => whyNotFixed(outlines, each));
    const next = field && findNamed(context.entities, field.to ?? '');
    if (!next) return undefined;
    reached.push(next);
    offset += value.length + 1;
  }
  const organisation = reached.pop() as Entity;
  const further = withinOf(organisation);
  if (organisation.name === 'User' || organisation === start) {
    const help = 'Refer to an entity of its own, such as Company or Project.';
    return refuse(`${start.name} cannot be within ${organisation.name}.`, help);
  }
  if (further !== undefined) {
    const message = `${organisation.name} has \`within\` itself, so it is no organisation.`;
    return refuse(message, `Write the whole path: \`within: ${written.value}.${further}\`.`);
  }
  for (const [index, parent] of reached.entries()) {
    const rest = path.slice(index + 1).join('.');
    if (withinOf(parent) === rest) continue;
    const message = `This path leads through ${parent.name}, which is not within ${quote(rest)}.`;
    return refuse(message, `Give ${parent.name} \`within: ${rest}\`.`);
  }
  return { organisation: organisation.name, path };
}

/** Every record must have an organisation, from the moment that it is made. */
function whyNotFixed(outlines: EntityOutline[], field: Field): string | undefined {
  const keys = outlines.flatMap(({ fields }) => fields).find((own) => own.field === field)
    ?.draft.keys;
  if (!isSingleReference(field) || !field.required)
    return 'is not a `ref` with `required: true`, as each step of `within` must be';
  if (keys?.compute || keys?.when)
    return 'has `compute` or `when`, which no step of `within` may have';
  return undefined;
}
