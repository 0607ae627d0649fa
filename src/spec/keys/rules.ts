import { optional, record } from '../yaml/shape.ts';
import { described, expression, reference, someReferences } from './common.ts';

export const rule = record({
  ...described,
  check: optional(expression, 'What must hold for a write to be accepted.'),
  never: optional(expression, 'In place of check: a promise that this never holds.'),
  when: optional(expression, 'The rule applies only while this holds.'),
  on: optional(someReferences, 'When it is checked: create, update, delete and transition names.'),
  error: optional(reference, 'The code, from errors, that a refusal carries.'),
  field: optional(reference, 'The field on which the form shows the message.'),
});
