import { expect, test } from 'vitest';
import { formatDate, formatTime, parseDate, parseTime } from '../../src/web/format/dates.ts';
import { parseNumber, withLatinDigits } from '../../src/web/format/numbers.ts';
import { region, setRegion } from '../../src/web/format/region.ts';
import { encodeMentions, peopleNamedIn } from '../../src/web/timeline/mentions.ts';

const LOCALES = 'en en-GB de fr es pl ru fi cs hu tr he ar fa hi th vi ja ko zh lt ca el'.split(
  ' ',
);

test.for(LOCALES)('in %s, dates and times can be typed as they are shown', (locale) => {
  setRegion({ locale, timezone: 'Asia/Kolkata' });
  region.otherZone = 'UTC';
  for (let month = 0; month < 12; month++) {
    const time = new Date(Date.UTC(2027, month, 3 + month * 2, month * 2, 30)).toISOString();
    const day = time.slice(0, 10);
    expect(parseDate(formatDate(day)), formatDate(day)).toBe(day);
    expect(parseTime(formatTime(time)), formatTime(time)).toBe(time);
  }
});

test('a day that the month lacks, or the name of another zone, is refused', () => {
  setRegion({ locale: 'en-GB', timezone: 'Europe/Berlin' });
  region.otherZone = 'UTC';
  expect(parseDate('31 Feb 2027')).toBeNull();
  expect(parseTime('3 Jan 2027, 18:00 CET')).toBe('2027-01-03T17:00:00.000Z');
  expect(parseTime('3 Jan 2027, 18:00 EST')).toBeNull();
});

test('a zone is named only where the other one has another offset', () => {
  setRegion({ locale: 'en-GB', timezone: 'Europe/London' });
  region.otherZone = 'UTC';
  expect(formatTime('2027-01-03T17:00:00Z')).toBe('3 Jan 2027, 17:00');
  expect(formatTime('2027-07-03T17:00:00Z')).toBe('3 Jul 2027, 18:00 BST');
});

test.for([
  ['ar', '١٬٢٣٤٫٥'],
  ['fa', '۱۲۳۴٫۵'],
  ['hi', '१,२३४.५'],
  ['th', '๑๒๓๔.๕'],
  ['ja', '１２３４.５'],
])('in %s, %s is a number', ([locale, typed]) => {
  setRegion({ locale, timezone: 'UTC' });
  expect(parseNumber(withLatinDigits(typed))).toBe('1234.5');
});

test('a name that two people share mentions neither', async () => {
  const people = ['Ann', 'Ann Lee', 'Ann Lee', 'Bo Ek'].map((title, id) => ({
    id: `u${id}`,
    title,
  }));
  const search = async (words) => people.filter(({ title }) => title.startsWith(words.slice(0, 2)));
  const text = "@Ann Lee, @Ann-Marie, @Ann's and @Bo Ek, not bo@Ann";
  expect(encodeMentions(text, await peopleNamedIn(text, search))).toBe(
    "@Ann Lee, @Ann-Marie, @[Ann](user:u0)'s and @[Bo Ek](user:u3), not bo@Ann",
  );
});
