import type { CallKind } from '../../core/model/call-kinds.ts';
import { isCron } from '../../core/values/cron.ts';
import { parseDuration } from '../../core/values/duration.ts';
import { anything, boolean, integer, oneOf, parsed, scalar } from '../yaml/scalars.ts';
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
  attach: optional(
    nonEmpty(list(scalar('the name of a document, or `=` and an expression'))),
    'What the mail carries: documents of the record by name, and = and an expression for files.',
  ),
  from: optional(template, "The sender's display name: text with {{ }}."),
  replyTo: optional(template, 'Where answers go: an address, or = and an expression.'),
  digest: optional(boolean, 'Whether its mail may be merged with others. The default is true.'),
  invite: optional(
    reference,
    'A role with signUp, in which an address without an account may join.',
  ),
});

const timeout = parsed('a duration of at most 5m, such as `30s`', (written) => {
  const milliseconds = parseDuration(written) ?? 0;
  return milliseconds > 0 && milliseconds <= MAX_TIMEOUT ? milliseconds : undefined;
});

export const http = record({
  method: optional(oneOf(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']), 'The default is POST.'),
  url: required(template, 'Text with {{ }}. Its origin is text, a constant or {{ env.NAME }}.'),
  headers: optional(named(template), 'A map from header name to text with {{ }}.'),
  body: optional(anything, 'What is sent. A value that starts with = is an expression.'),
  format: optional(oneOf(['json', 'form']), 'How the body is written. The default is json.'),
  sign: optional(
    scalar('the name of an environment variable'),
    'The environment variable that holds the signing secret.',
  ),
  timeout: optional(timeout, 'How long to wait for the reply. The default is 10s.'),
  attempts: optional(integer(1, 100), 'How often it is tried before it fails.'),
});

export const code = record({
  module: required(
    scalar('a path'),
    'A JavaScript or TypeScript module, by its path from this folder.',
  ),
  export: optional(reference, 'The exported function. The default is the default export.'),
});

export const handler = record({
  do: required(reference, 'The transition that the system runs on the record.'),
  input: optional(assignments, 'Its input. response.status and response.body are in scope.'),
});

const cron = parsed('five fields of cron, such as `"0 2 * * *"`', (written) =>
  isCron(written) ? written.trim() : undefined,
);

const kinds = {
  notify: optional(notify, 'Tells people in their inbox, and by email.'),
  http: optional(http, 'Sends a request.'),
  code: optional(code, 'Runs a function of your own.'),
} satisfies Record<CallKind, Key<unknown>>;

export const call = record({
  ...described,
  on: optional(someReferences, 'Entity.create, .update, .delete, .comment or .<transition>.'),
  schedule: optional(cron, "In place of on: five fields of cron, in the application's zone."),
  when: optional(expression, 'The call is made only if this holds.'),
  ...kinds,
  success: optional(handler, 'What follows when the call succeeds.'),
  failure: optional(handler, 'What follows when the call has failed for good.'),
  error: optional(reference, 'For a call that a transition asks: the refusal if it fails.'),
});
