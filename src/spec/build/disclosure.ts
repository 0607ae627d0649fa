import { ALWAYS_READABLE } from '../../core/model/built-in-fields.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Role } from '../../core/model/model.ts';
import { quote } from '../reporter.ts';
import { computedOutlines, fieldsReadBy } from './computed.ts';
import type { Context } from './context.ts';
import type { EntityOutline } from './entity-outline.ts';

/**
 * Warns where a role reads a computed field but can read one of its inputs on no record at all.
 * Grants that differ only in their `where` are not compared, so a warning is always true.
 */
export function warnOfDisclosure(context: Context, outlines: EntityOutline[], roles: Role[]): void {
  const readers = roles.map((role) => ({ name: role.name, reads: readerOf(role, roles) }));
  for (const outline of outlines) {
    const { entity } = outline;
    for (const { field, draft } of computedOutlines(outline)) {
      if (!field.compute || !draft.compute) continue;
      const top = entity.fields.find((own) => own.fields?.includes(field)) ?? field;
      const inputs = fieldsReadBy(context, field.compute.root);
      for (const { name, reads } of readers.filter((reader) => reader.reads(entity, top))) {
        const hidden = inputs.find((input) => !reads(input.entity, input.top));
        if (!hidden) continue;
        const input = quote(`${hidden.entity.name}.${hidden.top.name}`);
        context.reporter.warning(
          draft.compute.span,
          'discloses-input',
          `The role ${name} reads ${quote(field.name)}, but not its input ${input}.`,
          `If that should stay hidden, leave ${quote(top.name)} out of the role's grants too.`,
        );
        break;
      }
    }
  }
}

function readerOf(role: Role, roles: Role[]): (entity: Entity, field: Field) => boolean {
  const everyone = roles.find(({ name }) => name === 'public')?.includes ?? [];
  const names = new Set([role.name, 'public', ...role.includes, ...everyone]);
  const held = roles.filter(({ name }) => names.has(name));
  const grants = held.flatMap((own) => own.grants).filter(({ can }) => can.includes('read'));
  const readsNames = held.some(({ external }) => !external);
  return (entity, { name }) =>
    (entity.name === 'User' && (names.has('admin') || (readsNames && name === 'name'))) ||
    grants.some(
      (grant) =>
        grant.entity === entity.name &&
        (!grant.fields || grant.fields.includes(name) || ALWAYS_READABLE.includes(name)),
    );
}
