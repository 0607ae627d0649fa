import { uniqueColumns } from '../../core/access/organisations.ts';
import { inputsOfKind } from '../../core/expression/reads.ts';
import { descendants, type Node } from '../../core/expression/tree.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import { hasColumn, table } from './names.ts';

// What the definitions of indexes are made of.

export const on = (path: string[], columns: string[], unique = false) =>
  `${unique ? 'UNIQUE ' : ''}INDEX ON ${table(...path)} ("${columns.join('", "')}")`;

/** Each index costs a write a page. One that is never asked for empty values leaves those records out. */
export const unlessEmpty = (index: string, names: string[]) =>
  names.length > 0
    ? `${index} WHERE ${names.map((name) => `"${name}" IS NOT NULL`).join(' AND ')}`
    : index;

/** Whether a new record may well have no value in it. */
export const startsEmpty = (field: Field | undefined) =>
  field !== undefined && !field.builtIn && !field.required && !field.default && !field.compute;

/** Whether a unique index starts with the field, so that it needs no other. */
export const leadsUnique = (entity: Entity, field: Field) =>
  field.unique && uniqueColumns(entity, [field.name]).length === 1;

/** The columns of an entity whose values these read. A test for null does not count. */
export function columnsRead(entity: Entity, roots: Node[]): Field[] {
  const tested = roots
    .flatMap((root) => [...descendants(root)])
    .flatMap((node) => (node.kind === 'isNull' ? node.operand : []));
  const names = roots
    .flatMap((root) => inputsOfKind(root, 'member'))
    .filter((node) => !tested.includes(node))
    .flatMap((node) =>
      node.target.type.kind === 'record' && node.target.type.entity === entity.name
        ? node.name
        : [],
    );
  return entity.fields.filter((field) => hasColumn(field) && names.includes(field.name));
}
