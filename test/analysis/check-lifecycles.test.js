import { describe } from 'vitest';
import { branches, rules, state, testWarnings, transition } from './warnings.js';

describe('a lifecycle', () => {
  const archive = { from: 'sent', to: 'done' };
  const handled = {
    on: 'Order.send',
    http: { url: 'https://example.com' },
    success: { do: 'archive' },
  };
  const coded = { on: 'Order.send', code: { module: 'hooks.js' } };
  const effect = { do: 'archive', on: '=record.parent' };
  testWarnings([
    ['that works', {}, []],
    ['before there are roles', { roles: undefined }, []],
    [
      'with a state that nothing leads to',
      state('lost', { final: true }),
      ['unreachable-state lost'],
    ],
    [
      'with states that only lead to each other',
      {
        ...state('a', {}),
        ...state('b', {}),
        ...transition('ab', { from: 'a', to: 'b', after: '1d' }),
        ...transition('ba', { from: 'b', to: 'a', after: '1d' }),
      },
      ['unreachable-state a', 'unreachable-state b'],
    ],
    ['with an end that is not final', state('done', { editable: false }), ['dead-end done']],
    ['whose records are edited for good', state('done', {}), []],
    [
      'that nobody may edit',
      { ...state('done', {}), 'roles.clerk.grants.0.where': "record.state != 'done'" },
      ['dead-end done'],
    ],
    [
      'that can be edited, while others are final',
      {
        ...state('parked', {}),
        ...transition('park', { from: 'sent', to: 'parked', after: '9d' }),
      },
      ['dead-end parked'],
    ],
    [
      'whose only transition stays in it',
      {
        ...state('done', { editable: false }),
        ...transition('again', { from: 'done', after: '1d' }),
      },
      [],
    ],
    [
      'with an ungranted transition',
      transition('archive', archive),
      ['unfireable-transition archive'],
    ],
    [
      'whose grant excludes the state',
      { 'roles.boss.grants.0.where': "record.state == 'draft'" },
      ['unfireable-transition approve', 'dead-end sent', 'unreachable-state done'],
      'It is granted',
    ],
    ['with a timer', transition('archive', { ...archive, after: '9d' }), []],
    [
      'with a timer that needs a user',
      transition('archive', { ...archive, after: '9d', when: 'record.owner == user' }),
      ['unfireable-transition archive'],
    ],
    ['with a handler', { ...transition('archive', archive), 'calls.tell': handled }, []],
    [
      'with a handler that waits in another state',
      { ...transition('archive', archive), 'calls.tell': { ...handled, on: 'Order.approve' } },
      ['unfireable-transition archive'],
      'the state that the event of its call leads to',
    ],
    [
      'with a handler that needs a user',
      { ...transition('archive', { ...archive, when: 'user != null' }), 'calls.tell': handled },
      ['unfireable-transition archive'],
    ],
    [
      'with a handler for any state',
      { ...transition('archive', archive), 'calls.tell': { ...handled, on: 'Order.update' } },
      [],
    ],
    ['with code that may fire it', { ...transition('archive', archive), 'calls.run': coded }, []],
    [
      'with code, which is no user',
      {
        ...transition('archive', { ...archive, when: 'record.owner == user' }),
        'calls.run': coded,
      },
      ['unfireable-transition archive'],
      '`user` is null',
    ],
    [
      'with an effect',
      { ...transition('archive', archive), ...transition('send.effects', [effect]) },
      [],
    ],
    [
      'with an effect that nothing sets off',
      transition('archive', { ...archive, effects: [effect] }),
      ['unfireable-transition archive'],
    ],
    [
      'with a hidden branch',
      branches(
        { when: 'record.amount > 10', state: 'done' },
        { when: 'record.amount > 20', state: 'draft' },
        { state: 'done' },
      ),
      ['hidden-branch approve'],
      'branch to `draft`',
    ],
    [
      'with a last branch that is never left',
      branches(
        { when: 'record.amount > 10', state: 'done' },
        { when: 'record.amount <= 10', state: 'done' },
        { state: 'draft' },
      ),
      ['hidden-branch approve'],
    ],
    [
      'with a last branch for an empty field',
      branches(
        { when: 'record.size > 10', state: 'done' },
        { when: 'record.size <= 10', state: 'done' },
        { state: 'draft' },
      ),
      [],
    ],
    [
      'with a branch that its `when` rules out',
      transition('back', {
        from: 'sent',
        after: '1d',
        when: 'record.urgent',
        to: [{ when: '!record.urgent', state: 'draft' }, { state: 'done' }],
      }),
      ['never-true back'],
    ],
    [
      'with a branch that `set` makes possible',
      transition('back', {
        from: 'sent',
        after: '1d',
        when: 'record.urgent',
        set: { urgent: false },
        to: [{ when: '!record.urgent', state: 'draft' }, { state: 'done' }],
      }),
      [],
    ],
  ]);
});

describe('automatic transitions', () => {
  const pair = (there, back) => ({
    ...transition('there', { from: 'draft', to: 'sent', auto: true, ...there }),
    ...transition('back', { from: 'sent', to: 'draft', auto: true, ...back }),
  });
  const stay = (keys) => transition('mark', { from: 'sent', auto: true, ...keys });
  testWarnings([
    ['that always return', pair(), ['automatic-loop there'], '`draft` → `sent` → `draft`'],
    [
      'whose conditions overlap',
      pair({ when: 'record.size >= 5' }, { when: 'record.size <= 5' }),
      ['automatic-loop there'],
      'size: 5',
    ],
    [
      'whose conditions do not',
      pair({ when: 'record.size > 5' }, { when: 'record.size <= 5' }),
      [],
    ],
    ['that switch themselves off', pair({ when: 'record.urgent', set: { urgent: false } }), []],
    [
      'that switch each other on',
      pair({ when: 'record.urgent', set: { urgent: false } }, { set: { urgent: true } }),
      ['automatic-loop there'],
    ],
    ['that count', pair({ when: 'record.size < 3', set: { size: '=record.size + 1' } }), []],
    [
      'that a rule stops',
      {
        ...pair({ when: 'record.urgent' }),
        ...rules({ calm: { on: 'back', check: '!record.urgent' } }),
      },
      [],
    ],
    [
      'that an earlier one overtakes',
      { ...transition('first', { from: 'sent', to: 'done', auto: true }), ...pair() },
      [],
    ],
    [
      'that stay and change nothing',
      stay({ when: 'record.size > 1', set: { urgent: true } }),
      ['automatic-loop mark'],
    ],
    ['that stay and finish', stay({ when: '!record.urgent', set: { urgent: true } }), []],
  ]);
});
