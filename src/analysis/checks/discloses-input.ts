import { fieldsNamedIn } from '../../core/expression/reads.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { type Audience, anyHolds, isAmong, permissionsFor } from '../audience.ts';
import { allOf, negation } from '../logic/nodes.ts';
import { code } from '../words.ts';
import type { CheckContext, Finding } from './context.ts';

interface Leak {
  input: string;
  example?: string;
}

/** `top` is the computed field, or the lines that hold it. */
async function leakTo(
  context: CheckContext,
  audience: Audience,
  entity: Entity,
  top: Field,
  field: Field,
): Promise<Leak | undefined> {
  const { model, schema } = context;
  const permissions = permissionsFor(model, audience);
  const showing = permissions.covering(entity.name, 'read', top.name);
  if (showing.length === 0 || !field.compute) return undefined;
  for (const { owner, field: read, isOwn } of fieldsNamedIn(model.entities, field.compute.root)) {
    const name = owner.kind === 'line' ? owner.field : read.name;
    const input = `${owner.entity}.${name}`;
    const covering = permissions.covering(owner.entity, 'read', name);
    if (covering.length === 0) return { input };
    // Conditions on two different records cannot be compared.
    if (!isOwn || showing.every((grant) => covering.includes(grant))) continue;
    const leaks = allOf([anyHolds(showing), negation(anyHolds(covering))]);
    const example = await context.exampleOf(
      allOf([isAmong(model, schema, audience, leaks), leaks]),
    );
    if (example !== undefined) return { input, example };
  }
  return undefined;
}

export async function* disclosesInput(context: CheckContext): AsyncIterable<Finding> {
  const { entities, roles } = context.model;
  for (const entity of entities) {
    for (const top of entity.fields) {
      for (const field of [top, ...(top.fields ?? [])].filter(({ compute }) => compute)) {
        for (const { name } of roles) {
          const leak = await leakTo(context, name === 'public' ? [] : [name], entity, top, field);
          if (!leak) continue;
          const example = leak.example ? `For example: ${leak.example}. ` : '';
          yield {
            at: field.position,
            message: `The role ${code(name)} reads ${code(field.name)}, but not its input ${code(leak.input)}.`,
            help: `${example}If that should stay hidden, leave ${code(top.name)} out of the role's grants too.`,
          };
          break;
        }
      }
    }
  }
}
