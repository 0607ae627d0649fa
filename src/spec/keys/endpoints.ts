import { SCHEMES } from '../../core/model/endpoint.ts';
import { oneOf, scalar } from '../yaml/scalars.ts';
import { list, nonEmpty, optional, record, required } from '../yaml/shape.ts';
import { expression } from './common.ts';
import { effect } from './lifecycles.ts';

const verify = record({
  scheme: required(oneOf(SCHEMES), 'How the sender shows who it is.'),
  secret: required(
    scalar('the name of an environment variable'),
    'The environment variable that holds the secret.',
  ),
});

export const endpoint = record({
  verify: optional(verify, 'The signature that a request must have.'),
  when: optional(expression, 'The effects run only if this holds.'),
  once: optional(
    scalar('`=` and an expression'),
    'A key. The effects run only the first time that it is seen.',
  ),
  effects: optional(nonEmpty(list(effect)), 'What the system does, with request.body in scope.'),
  module: optional(scalar('a path'), 'In place of effects: a module that answers requests itself.'),
});
