import { parseTime } from '../../core/values/time.ts';
import {
  assignments,
  expression,
  reference,
  references,
  someReferences,
} from '../../spec/keys/common.ts';
import { anything, integer, parsed, scalar } from '../../spec/yaml/scalars.ts';
import {
  either,
  list,
  located,
  named,
  nonEmpty,
  optional,
  record,
  required,
  type ValueOf,
} from '../../spec/yaml/shape.ts';

const target = scalar('a `$name`');
const amount = integer(0, Number.MAX_SAFE_INTEGER);

const linkHolder = record({
  link: required(reference, 'A role with byLink.'),
  of: required(target, 'The record that the link opens.'),
});

const answer = {
  status: optional(integer(200, 599), "The reply's HTTP status. The default is 200."),
  body: optional(
    anything,
    'The JSON of a reply or of a request, or what the body of a call must hold.',
  ),
};

const step = record({
  as: optional(
    either((node) => node.kind === 'mapping', linkHolder, reference),
    'Who acts: a person, or { link, of }. Without it, a visitor does.',
  ),
  within: optional(target, 'The organisation that the request is narrowed to.'),
  create: optional(reference, 'The entity to create a record of.'),
  form: optional(scalar('a path'), 'With create: the address of the form screen that is sent.'),
  do: optional(reference, 'The transition to run.'),
  update: optional(target, 'The record to change.'),
  delete: optional(target, 'The record to delete.'),
  read: optional(target, 'The record to read.'),
  comment: optional(target, 'The record to comment on.'),
  list: optional(reference, 'The entity to list.'),
  setConstant: optional(reference, 'The editable constant to change.'),
  value: optional(anything, "The constant's new value."),
  wait: optional(scalar('a duration such as 3d'), 'How far to move the clock.'),
  called: optional(reference, 'The call to count.'),
  reply: optional(
    either((node) => node.kind === 'mapping', record(answer), reference),
    "The call whose oldest pending delivery is answered; with `do`, the answer to the transition's `ask`.",
  ),
  receive: optional(scalar('a route'), 'The endpoint that gets a request.'),
  find: optional(reference, 'The entity whose oldest record without a name is to be named.'),
  broken: optional(reference, 'The promise that must have been broken.'),
  on: optional(target, 'The record that the transition runs on, or that breaks the promise.'),
  name: optional(reference, 'What later steps call the record.'),
  values: optional(assignments, 'The fields to write.'),
  input: optional(assignments, "The transition's input."),
  text: optional(
    scalar('text'),
    'The comment, in Markdown; or a part of what a notification says.',
  ),
  to: optional(references, 'Everyone whom the notification reached: `$name` or an address.'),
  subject: optional(scalar('text'), "A part of the notification's subject."),
  where: optional(expression, 'Which records to list or to find.'),
  count: optional(amount, 'How many records the list must hold.'),
  times: optional(amount, 'How often the call must have been queued.'),
  ...answer,
  error: optional(reference, 'The code that the step must be refused with.'),
  expect: optional(nonEmpty(assignments), 'The values that fields must have.'),
  hidden: optional(someReferences, 'The fields that must be absent.'),
  can: optional(someReferences, 'The actions that must be on offer.'),
  cannot: optional(someReferences, 'The actions that must not be on offer.'),
});

export type StepDraft = ValueOf<typeof step>;

const steps = list(located(step));

const sharedKeys = {
  people: optional(named(assignments), 'The people who act, each with fields of User.'),
  setup: optional(steps, 'The steps to begin with.'),
};

export const demoKeys = record(sharedKeys);

export const scenarioKeys = record({
  ...sharedKeys,
  clock: optional(
    parsed('a time with its offset, such as 2026-03-02T09:00:00Z', parseTime),
    'When each scenario starts. The default is the present.',
  ),
  scenarios: required(
    nonEmpty(named(nonEmpty(steps))),
    'A map from what each scenario shows to its steps.',
  ),
});
