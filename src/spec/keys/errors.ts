import { integer } from '../yaml/scalars.ts';
import { located, optional, record, required } from '../yaml/shape.ts';
import { described, template } from './common.ts';

export const error = record({
  ...described,
  message: required(template, 'What the person is told: text with {{ }}.'),
  status: optional(located(integer(400, 599)), 'The HTTP status. The default is 422.'),
});
