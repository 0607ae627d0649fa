import type { CallKind } from '../../core/model/call-kinds.ts';
import { parseDuration } from '../../core/values/duration.ts';
import { anything, integer, oneOf, parsed, scalar } from '../yaml/scalars.ts';
import {
  either,
  type Key,
  list,
  named,
  nonEmpty,
  optional,
  record,
  required,
} from '../yaml/shape.ts';
import {
  assignments,
  described,
  expression,
  reference,
  someReferences,
  template,
} from './common.ts';

const MAX_TIMEOUT = 5 * 60_000;

const recipient = either(
  (node) => node.kind === 'mapping',
  record({ role: required(reference, 'The role whose people are told.') }),
  scalar('an address, `=` and an expression, or { role }'),
);

export const notify = record({
  to: required(nonEmpty(list(recipient)), 'Who is told: =users, an address, or { role }.'),
  subject: required(template, 'The subject: text with {{ }}.'),
  text: optional(template, 'The message: text with {{ }}.'),
});

const timeout = parsed('a duration of at most 5m, such as `30s`', (written) => {
  const milliseconds = parseDuration(written) ?? 0;
  return milliseconds > 0 && milliseconds <= MAX_TIMEOUT ? milliseconds : undefined;
});

export const http = record({
  method: optional(oneOf(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']), 'The default is POST.'),
  url: required(template, 'Text with {{ }}. Its origin is text, a constant or {{ env.NAME }}.'),
  headers: optional(named(template), 'A map from header name to text with {{ }}.'),
  body: optional(anything, 'Sent as JSON. A value that starts with = is an expression.'),
  sign: optional(
    scalar('the name of an environment variable'),
    'The environment variable that holds the signing secret.',
  ),
  timeout: optional(timeout, 'How long to wait for the reply. The default is 10s.'),
  attempts: optional(integer(1, 100), 'How often it is tried before it fails.'),
});

export const code = record({
  module: required(scalar('a path'), 'A JavaScript module, by its path from this folder.'),
  export: optional(reference, 'The exported function. The default is the default export.'),
});

export const handler = record({
  do: required(reference, 'The transition that the system runs on the record.'),
  input: optional(assignments, 'Its input. response.status and response.body are in scope.'),
});

const kinds = {
  notify: optional(notify, 'Tells people in their inbox, and by email.'),
  http: optional(http, 'Sends a request.'),
  code: optional(code, 'Runs a function of your own.'),
} satisfies Record<CallKind, Key<unknown>>;

export const call = record({
  ...described,
  on: required(someReferences, 'Entity.create, .update, .delete, .comment or .<transition>.'),
  when: optional(expression, 'The call is made only if this holds.'),
  ...kinds,
  success: optional(handler, 'What follows when the call succeeds.'),
  failure: optional(handler, 'What follows when the call has failed for good.'),
});
