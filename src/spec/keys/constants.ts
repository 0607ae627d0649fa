import { fieldTypesWhere, traitsOf } from '../../core/fields/traits.ts';
import { anything, oneOf } from '../yaml/scalars.ts';
import { optional, record, required, withShorthand } from '../yaml/shape.ts';
import { described, someReferences } from './common.ts';

const CONSTANT_TYPES = fieldTypesWhere((field) => traitsOf(field).constantType);

export const constant = withShorthand(
  record({
    ...described,
    value: required(anything, 'A literal, or a list of literals of one type.'),
    type: optional(oneOf(CONSTANT_TYPES), 'The type of the value, or of each item of a list.'),
    editableBy: optional(someReferences, 'The roles that change it under Settings.'),
    min: optional(anything, 'The least value that its editors may give; for text a length.'),
    max: optional(anything, 'The greatest value that its editors may give; for text a length.'),
  }),
  'value',
  { type: ['string', 'number', 'boolean', 'array'] },
);
