import { expect, test } from 'vitest';
import { layOutWeek, weeksOf } from '../../src/web/calendar/month.ts';
import { scaleOf, seriesOf } from '../../src/web/dashboard/series.ts';

test("a month's weeks start on the locale's first weekday", () => {
  expect(weeksOf('2026-02', 7)).toEqual(['2026-02-01', '2026-02-08', '2026-02-15', '2026-02-22']);
  expect(weeksOf('2026-02', 1)).toHaveLength(5);
  expect(weeksOf('2026-02', 1)[0]).toBe('2026-01-26');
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
