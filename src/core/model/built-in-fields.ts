import { constantExpression } from '../expression/literals.ts';
import type { FieldType } from '../fields/field-types.ts';
import type { Messages } from '../messages/catalogue.ts';
import type { Field, Option } from './entity.ts';

/** No author's field may take these names, whether or not its entity has a series or a lifecycle. */
export const RESERVED_FIELDS = [
  'id',
  'version',
  'createdAt',
  'createdBy',
  'updatedAt',
  'updatedBy',
  'number',
  'state',
  'stateSince',
];

export const ALWAYS_READABLE = ['id', 'version', 'state'];

export function builtInFields(entity: {
  numbered: boolean;
  states?: Option[];
  /** Given for User alone: every role that can be assigned. */
  roles?: Option[];
  labels: Messages['labels']['fields'];
}): Field[] {
  const field = (
    name: keyof typeof entity.labels,
    type: FieldType,
    more: Partial<Field> = {},
  ): Field => ({
    name,
    label: entity.labels[name],
    type,
    builtIn: 'record',
    required: false,
    unique: false,
    readonly: true,
    ...more,
  });
  const person = { to: 'User', onDelete: 'refuse' } as const;
  const ofUser = { builtIn: 'user', readonly: false } as const;
  const max = constantExpression({ kind: 'number', scale: 0 }, '255');
  return [
    field('id', 'text'),
    field('version', 'integer'),
    field('createdAt', 'datetime'),
    field('createdBy', 'ref', person),
    field('updatedAt', 'datetime'),
    field('updatedBy', 'ref', person),
    ...(entity.numbered ? [field('number', 'text', { unique: true })] : []),
    ...(entity.states
      ? [field('state', 'choice', { options: entity.states }), field('stateSince', 'datetime')]
      : []),
    ...(entity.roles
      ? [
          field('name', 'text', { ...ofUser, required: true, max }),
          field('email', 'email', { ...ofUser, required: true, unique: true }),
          field('roles', 'choices', { ...ofUser, options: entity.roles }),
          field('active', 'boolean', {
            ...ofUser,
            default: constantExpression({ kind: 'boolean' }, true),
          }),
        ]
      : []),
  ];
}
