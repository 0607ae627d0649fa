import { isWritable } from '../../core/access/editable.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { permissionsFor } from '../audience.ts';
import { code, theNamed } from '../words.ts';
import type { Finding, Inquiry } from './inquiry.ts';

/** A boolean is never empty. */
const mustBeGiven = (field: Field) =>
  field.required && field.type !== 'boolean' && !field.default && !field.compute && !field.when;

/** The roles that are themselves granted `create`, not just through another. */
function creatorsOf({ roles }: Model, entity: Entity): string[] {
  if (entity.name === 'User') return ['admin'];
  const creating = roles.filter(({ grants }) =>
    grants.some((grant) => grant.entity === entity.name && grant.can.includes('create')),
  );
  return creating.map(({ name }) => name);
}

export function* unwritableField({ model }: Inquiry): Iterable<Finding> {
  for (const entity of model.entities) {
    const creators = creatorsOf(model, entity);
    const lacking = (field: Field) =>
      creators.filter((role) => {
        const permissions = permissionsFor(model, role === 'public' ? [] : [role]);
        return permissions.covering(entity.name, 'create', field.name).length === 0;
      });
    const findingOf = (field: Field, name: string, roles: string[]): Finding => ({
      at: field.position,
      message: `The field ${code(name)} is required, but ${theNamed('role', roles)} cannot write it when creating ${entity.name} records.`,
      help: `Give it a \`default\`, or ${field.readonly ? 'remove `readonly`' : 'let the grant of `create` cover it'}.`,
    });
    for (const field of entity.fields) {
      const unable = isWritable(field) ? lacking(field) : creators;
      if (mustBeGiven(field) && unable.length > 0) yield findingOf(field, field.name, unable);
      const able = creators.filter((role) => !unable.includes(role));
      for (const cell of able.length > 0 ? (field.fields ?? []) : [])
        if (mustBeGiven(cell) && cell.readonly)
          yield findingOf(cell, `${field.name}.${cell.name}`, able);
    }
  }
}
