import { isWritable } from '../core/access/editable.ts';
import { itemType, typeOfField } from '../core/expression/types.ts';
import { mustBeGiven } from '../core/fields/needed.ts';
import { holdsFiles, isFlag, isList, traitsOf } from '../core/fields/traits.ts';
import { ALWAYS_READABLE } from '../core/model/built-in-fields.ts';
import type { Entity, Field } from '../core/model/entity.ts';
import type { Model } from '../core/model/model.ts';

// A specification as TypeScript declarations, for `core/api/typed.ts`.

export const FIRST_LINE =
  '// Written by `ninefold types`. Run it again after a change to the specification.';

const ASSETS = ['png', 'jpg', 'jpeg', 'gif', 'svg', 'webp', 'avif'];

type Direction = 'read' | 'written';

function block(members: string[], depth: number): string {
  const indent = '  '.repeat(depth);
  if (members.length === 0) return 'Record<string, never>';
  return `{\n${members.map((member) => `${indent}  ${member};\n`).join('')}${indent}}`;
}

function itemOf(field: Field, direction: Direction, depth: number): string {
  const isRead = direction === 'read';
  if (field.fields) {
    const cells = isRead
      ? field.fields.map((cell) => readMember(cell, depth + 1))
      : writtenMembers(field.fields, depth + 1);
    return block([isRead ? 'id: string' : 'id?: string', ...cells], depth);
  }
  if (field.to) return isRead ? "import('ninefold').Reference" : 'string | { id: string }';
  if (holdsFiles(field)) return isRead ? "import('ninefold').FileInfo" : 'string | { id: string }';
  if (field.options?.length)
    return field.options.map(({ value }) => JSON.stringify(value)).join(' | ');
  if (isFlag(field)) return 'boolean';
  if (traitsOf(field).isWhole) return 'number';
  return !isRead && itemType(typeOfField(field, '')).kind === 'number'
    ? 'string | number'
    : 'string';
}

function typeOf(field: Field, direction: Direction, depth: number): string {
  const item = itemOf(field, direction, depth);
  if (isList(field)) return `Array<${item}>`;
  const isKept =
    ['id', 'version', 'createdAt', 'updatedAt', 'state'].includes(field.name) && field.builtIn;
  return isKept || isFlag(field) || (field.required && !field.when) ? item : `${item} | null`;
}

const readMember = (field: Field, depth: number, mayBeHidden = false) =>
  `${field.name}${mayBeHidden ? '?' : ''}: ${typeOf(field, 'read', depth)}`;

function writtenMembers(fields: Field[], depth: number, isNeeded = mustBeGiven): string[] {
  return fields
    .filter(isWritable)
    .map(
      (field) => `${field.name}${isNeeded(field) ? '' : '?'}: ${typeOf(field, 'written', depth)}`,
    );
}

function entityBlock({ roles }: Model, entity: Entity): string {
  const reads = roles
    .flatMap(({ grants }) => grants)
    .filter((grant) => grant.entity === entity.name && grant.can.includes('read'));
  const mayBeHidden = ({ name }: Field) =>
    !ALWAYS_READABLE.includes(name) && reads.some(({ fields }) => fields && !fields.includes(name));
  // The chosen organisation fills in its field.
  const isNeeded = (field: Field) =>
    mustBeGiven(field) && field.to !== (entity.within?.organisation ?? '');
  const record = entity.fields.map((field) => readMember(field, 4, mayBeHidden(field)));
  const transitions = (entity.lifecycle?.transitions ?? []).map(
    ({ name, input }) => `${name}: ${block(writtenMembers(input, 5), 4)}`,
  );
  return block(
    [
      `record: ${block([...record, '_title: string', '_can: string[]'], 3)}`,
      `create: ${block(writtenMembers(entity.fields, 4, isNeeded), 3)}`,
      `update: ${block(
        writtenMembers(entity.fields, 4, () => false),
        3,
      )}`,
      `transitions: ${transitions.length > 0 ? block(transitions, 3) : 'Record<never, never>'}`,
    ],
    2,
  );
}

export function declarationsOf(model: Model): string {
  const entities = model.entities.map((entity) => `${entity.name}: ${entityBlock(model, entity)}`);
  return [
    FIRST_LINE,
    '',
    `declare namespace Ninefold {\n  interface Entities ${block(entities, 1)}\n}`,
    '',
    "declare module '*.css';",
    ...ASSETS.map(
      (ending) =>
        `declare module '*.${ending}' {\n  const address: string;\n  export default address;\n}`,
    ),
    '',
  ].join('\n');
}
