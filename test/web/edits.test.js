import { expect, test } from 'vitest';
import { payloadOf, rowsOf, toFormPreview, unparsedFaults } from '../../src/web/form/edits.ts';

const fields = [
  { name: 'owner', type: 'ref' },
  { name: 'note', type: 'text' },
  { name: 'count', type: 'integer' },
  {
    name: 'lines',
    type: 'lines',
    fields: [
      { name: 'price', type: 'money' },
      { name: 'reason', type: 'text' },
      { name: 'amount', type: 'money', computed: true },
    ],
  },
];
const stored = { note: 'old', lines: [{ id: 'a', price: '1.00', reason: 'x', amount: '1.00' }] };
const none = new Set();

test('only touched fields are sent, and references as ids', () => {
  const edits = { owner: { id: 'u1', title: 'Ann' }, count: '12' };
  expect(payloadOf(fields, edits, none, stored)).toEqual({ owner: 'u1', count: 12 });
});

test('the preview does not repeat what was typed, which may be discarded before the next answer', () => {
  const preview = { values: { note: 'typed', count: 3 }, hidden: [], errors: [] };
  expect([...toFormPreview(preview, fields, { note: 'typed' }).values]).toEqual([['count', 3]]);
});

test('an integer that JavaScript cannot hold goes as text, for the server to judge', () => {
  expect(payloadOf(fields, { count: '9007199254740993' }, none)).toEqual({
    count: '9007199254740993',
  });
});

test('stored rows keep their id, new ones have none, and computed cells stay behind', () => {
  const lines = [...rowsOf(stored.lines), { key: 'new', cells: { price: '2.50' } }];
  expect(payloadOf(fields, { lines }, none, stored).lines).toEqual([
    { id: 'a', price: '1.00', reason: 'x' },
    { price: '2.50' },
  ]);
});

test('what a condition hides is not sent', () => {
  const edits = { note: 'typed', lines: rowsOf(stored.lines) };
  expect(payloadOf(fields, edits, new Set(['note', 'lines[a].reason']), stored)).toEqual({
    lines: [{ id: 'a', price: '1.00' }],
  });
});

test('typing that is no value is a fault on its own cell', () => {
  const lines = [{ key: 'k', cells: { price: { unparsed: 'ten' } } }];
  expect(unparsedFaults(fields, { lines }).map(({ field }) => field)).toEqual(['lines[k].price']);
});

test('answers about a row follow its key, not its place', () => {
  const lines = [
    { key: 'first', cells: {} },
    { key: 'second', cells: {} },
  ];
  const preview = {
    values: { lines: [{ amount: '1.00' }, { amount: '2.00' }] },
    hidden: ['lines[0].reason'],
    errors: [{ code: 'REQUIRED', field: 'lines[1].price', message: '' }],
  };
  const shown = toFormPreview(preview, fields, { lines });
  expect(shown.values.get('lines[second].amount')).toBe('2.00');
  expect([...shown.hidden]).toEqual(['lines[first].reason']);
  expect(shown.faults[0].field).toBe('lines[second].price');
});
