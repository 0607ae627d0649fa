import type { Entity, Field } from '../../core/model/entity.ts';
import type { ErasedPart } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Scalar } from '../yaml/node.ts';
import { type Context, resolveFields } from './context.ts';

function whyNotErasable(entity: Entity, field: Field): string | undefined {
  if (field.builtIn === 'user') return 'is erased only by an administrator';
  if (field.builtIn) return 'is kept by the engine, and cannot be erased';
  if (field.compute) return 'is computed, so it is erased with the fields that it is computed from';
  if (field.from) return 'lists other records, which need an `erase` of their own';
  if (field.name === entity.within?.path[0]) return 'keeps the record within its organisation';
  return undefined;
}

/** The `fields` of an `erase`. `comments` means the record's comments, unless a field has that name. */
export function erasedPartOf(context: Context, entity: Entity, names: Scalar[]): ErasedPart {
  const named = names.filter(
    ({ value }) => value !== 'comments' || findNamed(entity.fields, value),
  );
  return {
    fields: resolveFields(context, named, entity, (field) => whyNotErasable(entity, field)),
    comments: named.length < names.length,
  };
}
