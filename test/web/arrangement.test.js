import { expect, test } from 'vitest';
import { layOutDay, layOutWeek, placeInTime } from '../../src/web/calendar/entries.ts';
import { scaleOf, seriesOf } from '../../src/web/dashboard/series.ts';
import { weeksOf } from '../../src/web/format/dates.ts';

test("a month's weeks start on Monday, as those of totals do", () => {
  expect(weeksOf('2026-02')).toEqual([
    '2026-01-26',
    '2026-02-02',
    '2026-02-09',
    '2026-02-16',
    '2026-02-23',
  ]);
  expect(weeksOf('2027-02')).toHaveLength(4);
});

test.for([
  ['2026-02-02', '2026-02-03', ['2026-02-02', 0, '2026-02-03', 1440, false]],
  ['2026-02-02', '2026-02-01', ['2026-02-02', 0, '2026-02-02', 1440, false]],
  ['2026-02-02T12:00:00Z', '2026-02-03T00:00:00Z', ['2026-02-02', 720, '2026-02-02', 1440, false]],
  ['2026-02-02T00:00:00Z', '2026-02-02T12:00:00Z', ['2026-02-02', 0, '2026-02-02', 720, false]],
  ['2026-02-02T12:00:00Z', null, ['2026-02-02', 720, '2026-02-02', 720, true]],
  ['2026-02-02T22:30:00Z', '2026-02-03T01:00:00Z', ['2026-02-02', 1350, '2026-02-03', 60, true]],
])('an entry from %s to %s takes its part of the days', ([start, end, expected]) => {
  const { first, from, last, until, clock } = placeInTime(start, end);
  expect([first, from, last, until, clock !== undefined]).toEqual(expected);
});

test('entries that overlap share the width of their day, and no others do', () => {
  const at = (from, until) => placeInTime(`2026-02-02T${from}:00Z`, `2026-02-02T${until}:00Z`);
  const placed = layOutDay('2026-02-02', [
    at('09:00', '11:00'),
    at('10:00', '10:45'),
    at('11:00', '11:30'),
  ]);
  expect(placed.map(({ lane, lanes }) => `${lane} of ${lanes}`)).toEqual([
    '0 of 2',
    '1 of 2',
    '0 of 1',
  ]);
});

test('spans are clipped to the week, and share a lane only if they do not touch', () => {
  const placed = layOutWeek('2026-02-02', [
    { first: '2026-01-20', last: '2026-02-03' },
    { first: '2026-02-03', last: '2026-02-03' },
    { first: '2026-02-04', last: '2026-03-01' },
    { first: '2026-02-09', last: '2026-02-10' },
  ]);
  expect(placed.map(({ from, to, lane }) => [from, to, lane])).toEqual([
    [0, 1, 0],
    [1, 1, 1],
    [2, 6, 0],
  ]);
});

test('a month without records keeps its place on the axis, and has no link', () => {
  const entity = { fields: [{ name: 'day', type: 'date' }] };
  const tile = {
    title: 'Orders',
    entity: 'Order',
    measure: { of: 'count' },
    by: 'day',
    per: 'month',
  };
  const groups = ['2026-03-01', '2026-01-01'].map((key) => ({ key, values: [2], where: 'true' }));
  expect(
    seriesOf(entity, tile, { groups }).map(({ key, size, href }) => [key, size, Boolean(href)]),
  ).toEqual([
    ['2026-01-01', 2, true],
    ['2026-02-01', 0, false],
    ['2026-03-01', 2, true],
  ]);
});

test('an axis includes zero and negative values', () => {
  const scale = scaleOf([{ size: -10 }, { size: 30 }]);
  expect([scale(-10), scale(0), scale(30)]).toEqual([0, 25, 100]);
});
