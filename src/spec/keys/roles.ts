import { parseDuration } from '../../core/values/duration.ts';
import { boolean, parsed } from '../yaml/scalars.ts';
import { either, list, nonEmpty, optional, record, required } from '../yaml/shape.ts';
import {
  described,
  expression,
  formerName,
  reference,
  references,
  someReferences,
} from './common.ts';

const domain = parsed('domains such as `example.com`', (written) =>
  /^[\p{L}\d-]+(\.[\p{L}\d-]+)+$/u.test(written) ? written.toLowerCase() : undefined,
);

const signUp = record({
  domains: optional(nonEmpty(list(domain)), 'The email domains whose people may sign up.'),
  fields: optional(someReferences, 'Added fields of User that a newcomer fills in.'),
});

const heldThrough = record({
  entity: required(reference, 'The entity whose records make somebody a member.'),
  person: required(reference, 'Its reference to the person.'),
  where: optional(expression, 'Which of those records give this role. The default is all.'),
});

const lifetime = parsed('a duration such as `90d`', (written) => {
  const milliseconds = parseDuration(written) ?? 0;
  return milliseconds > 0 ? milliseconds : undefined;
});

export const byLink = record({
  entity: required(reference, 'The entity whose records its links open.'),
  expires: optional(lifetime, 'How long a link works once it is sent. The default is for good.'),
});

export const denial = record({
  entity: required(reference, 'The entity that it is about.'),
  can: required(someReferences, 'The actions that are refused, named as in a grant.'),
  where: optional(expression, 'On which records. The default is all.'),
});

export const grant = record({
  entity: required(reference, 'The entity that it is about.'),
  can: required(
    someReferences,
    'Any of read, create, update, delete, comment, import, export, adopt, and transition names.',
  ),
  where: optional(expression, 'Which records. The default is all.'),
  fields: optional(references, 'Which fields it reads or writes. The default is all.'),
  except: optional(references, 'In place of fields: the fields that it leaves out.'),
  history: optional(
    boolean,
    "Whether `read` includes the record's history. The default is true, but false on `public` and with `byLink`.",
  ),
});

export const role = record({
  ...described,
  was: optional(list(formerName('camelCase')), 'Former roles whose holders get this one.'),
  includes: optional(references, 'Roles whose grants this one has too.'),
  signUp: optional(
    either((node) => node.kind === 'mapping', signUp, boolean),
    'Whether people with a verified address give themselves this role: true or { domains, fields }.',
  ),
  external: optional(boolean, 'Whether these people are outsiders, who do not read user names.'),
  grants: optional(list(grant), 'What it may do. Whatever is not granted is refused.'),
  denies: optional(list(denial), 'What its holders may not do, whatever grants it.'),
  heldThrough: optional(heldThrough, 'The record by which a person holds it in an organisation.'),
  byLink: optional(byLink, 'It is held by whoever has a secret link to one record.'),
});
