import { describe } from 'vitest';
import { field, grants, reading, testChanges } from './changes.js';

describe('access', () => {
  const small = { 'constants.CAP': 100, ...reading('record.amount <= CAP') };
  const isSmall = field('small', { type: 'boolean', compute: 'record.amount <= CAP' });
  const lines = field('lines', { type: 'lines', fields: { cost: 'integer' } });
  const updating = (...wheres) =>
    grants({}, ...wheres.map((where) => ({ can: 'update', where, fields: ['kind'] })));
  testChanges([
    [
      'is widened to a state',
      {},
      { 'roles.boss.grants.0.where': undefined },
      '6 access-widened The role `boss` can now read orders in the state `draft`. For example: the order (state: Draft).',
    ],
    [
      'is narrowed',
      reading('record.size > 1'),
      reading('record.size > 2'),
      '6 access-narrowed The role `other` can no longer read some orders. For example: the order (size: 2).',
    ],
    [
      'loses history',
      grants({ can: 'read' }),
      grants({ can: 'read', history: false }),
      '6 access-narrowed The role `other` can no longer read the history of orders.',
    ],
    [
      'gains the history of a field',
      grants({ can: 'read', history: false }, { can: 'read', fields: ['size'] }),
      grants({ can: 'read', history: false }, { can: 'read', fields: ['size', 'kind'] }),
      '6 access-widened The role `other` can now read the history of `kind` of orders.',
    ],
    [
      'is both',
      reading('record.urgent'),
      reading('!record.urgent'),
      '6 access-widened',
      '6 access-narrowed',
    ],
    [
      'is widened to empty fields',
      reading('record.size <= 1'),
      reading('!(record.size > 1)'),
      'can now read more orders. For example: the order (size: empty).',
    ],
    [
      'is the same where a field is required',
      reading('record.amount <= 1'),
      reading('!(record.amount > 1)'),
    ],
    ['is the same for whole numbers', reading('record.size > 1'), reading('2 <= record.size')],
    [
      'is the same for the other states',
      reading("record.state != 'draft'"),
      reading("record.state in ['done', 'sent']"),
    ],
    [
      'is the same for a list',
      { ...lines, ...reading('record.lines.all(l, l.cost > 1)') },
      reading('!record.lines.exists(x, !(x.cost >= 2))'),
    ],
    [
      'is the same in two grants',
      reading('record.urgent || record.size > 1'),
      grants({ where: 'record.size > 1' }, { where: 'record.urgent' }),
    ],
    [
      'is the same through a role',
      { 'roles.other': { includes: 'boss' } },
      grants({ can: ['approve', 'read'], where: "record.state != 'draft'" }),
    ],
    [
      'is the same where the lifecycle decides',
      grants({}, { can: 'approve', where: "record.state == 'sent'" }),
      grants({}, { can: 'approve' }),
    ],
    [
      'follows a constant',
      small,
      { 'constants.CAP': 100.01 },
      'can now read more orders. For example: the order (amount: €100.01).',
      '9 changed The `value` of the constant `CAP` changes from `100` to `100.01`.',
    ],
    [
      'follows a constant through a computed field',
      { ...small, ...isSmall, ...reading('record.small') },
      { 'constants.CAP': 50 },
      '3 changed The `compute` of the field `small` of Order changes with the constant `CAP`.',
      '6 access-narrowed The role `other` can no longer read some orders.',
      '9 changed',
    ],
    [
      'is undecided',
      reading("record.title.matches('^a+$')"),
      reading("record.title.matches('^aa*$')"),
      '6 access-changed',
      '6 access-changed',
    ],
    [
      'is undecided where the calendar changes',
      reading('addBusinessDays(record.due, 1) > today'),
      { 'purpose.holidays': ['2027-01-04'] },
      '1 added',
      '6 access-changed',
      '6 access-changed',
    ],
    [
      'to a field',
      grants({ except: ['size', 'due'] }),
      grants({}),
      '6 access-widened The role `other` can now read `size` and `due` of orders.',
    ],
    [
      'to a field is lost',
      grants({}),
      grants({ except: ['size'] }),
      '6 access-narrowed The role `other` can no longer read `size` of orders.',
    ],
    [
      'names the fields of new records',
      grants(),
      grants({ fields: ['title'] }),
      'can now read orders (only `title`).',
    ],
    [
      'comes with an included role',
      grants(),
      { 'roles.other.includes': 'boss' },
      '`other` can now read orders in the states `sent` and `done`',
      '`other` can now `approve` orders',
    ],
    [
      'reaches including roles',
      { 'roles.other': { includes: 'boss' } },
      { 'roles.boss.grants.0.can': ['read'] },
      '6 access-narrowed The roles `boss` and `other` can no longer `approve` orders',
    ],
    [
      'reaches visitors only without `user`',
      { roles: {} },
      {
        'roles.public': {
          grants: [{ entity: 'Order', can: 'read', where: 'record.owner == user' }],
        },
      },
      '6 access-widened Signed-in people with no role and the role `admin` can now read some orders.',
    ],
    [
      'reaches visitors',
      { roles: {} },
      { 'roles.public': { grants: [{ entity: 'Order', can: 'read' }] } },
      '6 access-widened The `public` (visitors',
    ],
    [
      'needs a second role',
      grants(),
      reading("'boss' in user.roles"),
      '6 access-widened People with several roles can now read',
    ],
    [
      "to people's names",
      { 'roles.other': { external: true } },
      { 'roles.other': {} },
      '6 changed The `external`',
      '6 access-widened The role `other` can now read more users (only `name`).',
    ],
    [
      'by signing up',
      grants(),
      { 'roles.other.signUp': { domains: ['example.com'] } },
      '6 access-widened People with an address at `example.com` can now',
    ],
    [
      'to move a record between two grants',
      updating("record.kind == 'goods' || record.kind == 'service'"),
      updating("record.kind == 'goods'", "record.kind == 'service'"),
      '6 access-narrowed The role `other` can no longer change `kind` of orders to some values.',
    ],
  ]);
});
