import { expect, test } from 'vitest';
import { payloadOf, rowsOf } from '../../src/web/form/edits.ts';
import { mergeEdits } from '../../src/web/form/merge.ts';

const fields = [
  { name: 'note', type: 'text' },
  { name: 'papers', type: 'files' },
  {
    name: 'lines',
    type: 'lines',
    fields: [
      { name: 'part', type: 'text' },
      { name: 'cost', type: 'money' },
    ],
  },
];
const line = (id, part = id, cost = '1') => ({ id, part, cost });
const files = (...ids) => ids.map((id) => ({ id }));

function saved(edits, before, after) {
  return payloadOf(fields, mergeEdits(fields, edits, before, after), new Set(), after);
}

test('a single value stays as typed, and an untouched list is not sent', () => {
  const after = { note: 'theirs', papers: files('a') };
  expect(saved({ note: 'mine' }, { note: 'old', papers: [] }, after)).toEqual({ note: 'mine' });
});

test('a list gains and loses the items that either person added and removed', () => {
  const before = { papers: files('a', 'b', 'c') };
  const after = { papers: files('a', 'c', 'theirs', 'both') };
  expect(saved({ papers: files('a', 'b', 'mine', 'both') }, before, after)).toEqual({
    papers: ['a', 'mine', 'both', 'theirs'],
  });
});

test('lines merge by cell, and the typed cell wins', () => {
  const edits = { lines: rowsOf([line('a', 'mine'), line('b', 'b', '2'), line('new')]) };
  const after = { lines: [line('a', 'a', '9'), line('b', 'b', '3'), line('c')] };
  expect(saved(edits, { lines: [line('a'), line('b')] }, after).lines).toEqual([
    line('a', 'mine', '9'),
    line('b', 'b', '2'),
    { part: 'new', cost: '1' },
    line('c'),
  ]);
});

test('a removed line stays removed, unless it holds typing', () => {
  const before = { lines: [line('a'), line('b'), line('c')] };
  const edits = { lines: rowsOf([line('a'), line('b', 'typed')]) };
  expect(saved(edits, before, { lines: [line('c')] }).lines).toEqual([
    { part: 'typed', cost: '1' },
  ]);
});
