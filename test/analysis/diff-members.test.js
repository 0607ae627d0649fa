import { test } from 'vitest';
import { expectChanges } from './changes.js';

const seated = (where, person = 'person') =>
  `heldThrough: { entity: Seat, person: ${person}, where: ${where} },`;
const denying = (where) => `denies: [{ entity: Seat, can: [read], where: ${where} }],`;
const MEMBER = seated('record.rank > 1');

const spec = ({ member = MEMBER, trainee = '' }) => `
entities:
  Team: { fields: { name: text } }
  Seat:
    within: team
    fields:
      team: { type: ref, to: Team, required: true }
      person: { type: ref, to: User, required: true }
      deputy: { type: ref, to: User, required: true }
      rank: { type: integer, required: true }
roles:
  member: { ${member} grants: [{ entity: Seat, can: [read] }] }
  trainee: { ${trainee} }
`;

test.each([
  ['a denial is added', {}, { member: MEMBER + denying('record.rank > 5') }, 'access-narrowed'],
  [
    'a denial covers less',
    { member: MEMBER + denying('record.rank > 5') },
    { member: MEMBER + denying('record.rank > 6') },
    'access-widened',
  ],
  [
    'a denial is only reworded',
    { member: MEMBER + denying('record.rank > 5') },
    { member: MEMBER + denying('record.rank >= 6') },
  ],
  ["a role denies another's grant", {}, { trainee: denying('record.rank > 5') }, 'access-narrowed'],
  [
    'more memberships give a role',
    {},
    { member: seated('record.rank > 0') },
    'is held',
    'access-widened',
  ],
  [
    'another field gives a role',
    {},
    { member: seated('record.rank > 1', 'deputy') },
    '`Seat.deputy`, not `Seat.person`',
    'access-widened',
    'access-narrowed',
  ],
  [
    'a role becomes a member role',
    { member: '' },
    {},
    'people who were given it lose it',
    '`external`',
    'some seats',
    'some users',
  ],
  [
    'a member role becomes ordinary',
    {},
    { member: '' },
    'then covers every Team',
    '`external`',
    'more seats',
    'more users',
  ],
])('%s', (_, old, next, ...expected) => expectChanges(spec(old), spec(next), expected));
