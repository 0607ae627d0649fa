import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatTimeSpan } from '../../src/core/values/localized.ts';
import {
  dateForTyping,
  dayOf,
  formatDate,
  parseDate,
  parseTime,
  timeForTyping,
} from '../../src/web/format/dates.ts';
import { parseDuration } from '../../src/web/format/durations.ts';
import {
  formatNumber,
  hasOtherSign,
  numberForTyping,
  parseNumber,
} from '../../src/web/format/numbers.ts';
import { region, setRegion } from '../../src/web/format/region.ts';

const LOCALES = [
  'en-GB',
  'en-US',
  'en-IN',
  'de',
  'de-CH',
  'fr',
  'sv',
  'es',
  'ja',
  'ko',
  'th',
  'ar',
  'bg',
  'hu',
];

describe('numbers', () => {
  test.each([
    ['en-GB', '1,234.50', '1234.50'],
    ['en-GB', ' €12 ', '12'],
    ['en-GB', '-.5', '-0.5'],
    ['en-GB', '007', '7'],
    ['en-GB', '1,5', null],
    ['en-GB', '1.2.3', null],
    ['en-GB', '1e3', null],
    ['en-GB', '-', null],
    ['en-GB', '1_000', null],
    ['de', '1.234,50', '1234.50'],
    ['de', '1.500', '1500'],
    ['de', '1.5', null],
    ['de', '0.125', null],
    ['de', '1,234.50', null],
    ['fr', '1 234,5', '1234.5'],
    ['fr', '1.5', '1.5'],
  ])('in %s, %j is %j', (locale, typed, expected) => {
    setRegion({ locale, timezone: 'UTC' });
    expect(parseNumber(typed)).toBe(expected);
  });

  test('no digit is lost on the way to the screen', () => {
    setRegion({ locale: 'de', timezone: 'UTC' });
    expect(formatNumber('9007199254740993.01', { scale: 2, currency: 'EUR' })).toBe(
      '9.007.199.254.740.993,01\u00a0€',
    );
    expect(formatNumber('1.23456', { scale: 2 })).toBe('1,23456');
  });

  test('identifiers and years are not grouped', () => {
    setRegion({ locale: 'en', timezone: 'UTC' });
    expect(formatNumber(10248, { unique: true })).toBe('10248');
    expect([formatNumber(2026), formatNumber(10248)]).toEqual(['2026', '10,248']);
  });

  test.each(LOCALES)('what %s shows can be typed back', (locale) => {
    setRegion({ locale, timezone: 'UTC' });
    const cents = fc
      .bigInt({ min: -(10n ** 16n), max: 10n ** 16n })
      .filter((whole) => whole !== 0n);
    fc.assert(
      fc.property(cents, fc.integer({ min: 10, max: 99 }), (whole, fraction) => {
        const value = `${whole}.${fraction}`;
        expect(parseNumber(numberForTyping(value, 2))).toBe(value);
        expect(parseNumber(formatNumber(value, { scale: 2 }))).toBe(value);
      }),
      { seed: 9 },
    );
  });
});

describe('dates', () => {
  test.each([
    ['en-GB', '3/4/2026', '2026-04-03'],
    ['en-US', '3/4/2026', '2026-03-04'],
    ['de', '3.4.26', '2026-04-03'],
    ['de', '3.4.85', '1985-04-03'],
    ['en-US', '2026-04-03', '2026-04-03'],
    ['en-GB', '31/02/2026', null],
    ['en-GB', '3/4/202', null],
    ['en-GB', '3 May 12', '2012-05-03'],
    ['en-GB', '3 Mud 12', null],
    ['en-GB', ' 3/4 ', `${new Date().getUTCFullYear()}-04-03`],
    ['ja', '3/4', `${new Date().getUTCFullYear()}-03-04`],
    ['ja', '26/3/4', '2026-03-04'],
    ['bg', '3.04.2026 г.', '2026-04-03'],
    ['en-US', '13/4/2026', null],
    ['en-GB', '2026-04', null],
    ['en-GB', '3/4/2026 10:30', null],
    ['en-GB', '3', null],
  ])('in %s, %j is %j', (locale, typed, expected) => {
    setRegion({ locale, timezone: 'UTC' });
    expect(parseDate(typed)).toBe(expected);
  });

  test.each(LOCALES)('a date and a time in %s can be typed back', (locale) => {
    setRegion({ locale, timezone: 'Asia/Kolkata' });
    expect(parseDate(dateForTyping('2026-02-03'))).toBe('2026-02-03');
    expect(parseTime(timeForTyping('2026-02-03T20:15:00.000Z'))).toBe('2026-02-03T20:15:00.000Z');
  });

  test.each(['Pacific/Auckland', 'Pacific/Honolulu'])('a date stays its day in %s', (zone) => {
    setRegion({ locale: 'en-GB', timezone: zone });
    expect(formatDate('2026-01-31')).toBe('31 Jan 2026');
  });

  test("times are typed on the application's clock", () => {
    setRegion({ locale: 'en-US', timezone: 'America/New_York' });
    expect(parseTime('7/1/2026 12:30 am')).toBe('2026-07-01T04:30:00.000Z');
    expect(parseTime('1/1/2026 9:05 PM')).toBe('2026-01-02T02:05:00.000Z');
    expect(parseTime('1/1/2026 24:00')).toBeNull();
    expect(dayOf('2026-01-02T02:05:00.000Z')).toBe('2026-01-01');
  });
});

describe('durations', () => {
  test.each([
    ['1d 2h 30m', '1d2h30m'],
    ['90 min', '90m'],
    ['1:30', '1h30m'],
    ['250ms', '250ms'],
    ['1 5h', null],
    ['3', null],
    ['2h 1d', null],
  ])('%j is %j', (typed, expected) => {
    expect(parseDuration(typed)).toBe(expected);
  });

  test('long ones are shown without their seconds', () => {
    setRegion({ locale: 'en-US', timezone: 'UTC' });
    expect(formatTimeSpan('1d2h30m5s', region)).toBe('1 day 2 hr 30 min');
    expect(formatTimeSpan('2m5s', region)).toBe('2 min 5 sec');
  });
});

test.each([
  ['£100', 'USD', true],
  ['$100', 'CHF', true],
  ['$100', 'USD', false],
  ['100', 'USD', false],
  ['￥100', 'JPY', false],
])('%s, typed for %s, names another currency: %s', (typed, currency, expected) => {
  expect(hasOtherSign(typed, currency)).toBe(expected);
});
