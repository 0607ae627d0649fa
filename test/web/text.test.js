import { afterEach, expect, test } from 'vitest';
import { setRegion } from '../../src/web/format/region.ts';
import { safeHref } from '../../src/web/markdown/links.ts';
import { loadLanguage } from '../../src/web/messages/catalogue.ts';
import { faultText } from '../../src/web/messages/faults.ts';
import { encodeMentions, mentionAt } from '../../src/web/timeline/mentions.ts';

afterEach(() => loadLanguage('en'));

test.each(['javascript:alert(1)', ' JaVa\nScript:alert(1)', 'data:text/html,x', 'file:///etc'])(
  '%j is no link',
  (address) => expect(safeHref(address)).toBeUndefined(),
);

test.each(['https://example.com/a', 'mailto:a@example.com', '/claims'])(
  '%j is a link',
  (address) => {
    expect(safeHref(address)).toBe(address);
  },
);

test('a mention starts at an @ that begins a word', () => {
  expect(mentionAt('Ask @an', 7)).toEqual({ start: 4, search: 'an' });
  expect(mentionAt('ann@example', 11)).toBeNull();
});

test('picked people become mentions, the longest name first', () => {
  const people = [
    { id: '1', title: 'Ann' },
    { id: '2', title: 'Ann Lee (HR)' },
  ];
  expect(encodeMentions('@Ann Lee (HR), @Ann and @Anna', people)).toBe(
    '@[Ann Lee (HR)](user:2), @[Ann](user:1) and @Anna',
  );
});

test('a fault is shown as the server worded it, but for a bound beside its field', async () => {
  await loadLanguage('de-AT');
  setRegion({ locale: 'de', timezone: 'UTC' });
  const required = { code: 'REQUIRED', field: 'x', message: 'X muss angegeben werden.' };
  const low = { ...required, code: 'OUT_OF_RANGE', limit: { kind: 'min', value: '1000.5' } };
  expect(faultText(required)).toBe('X muss angegeben werden.');
  expect(faultText({ code: 'OFFLINE', field: null, message: '' })).toContain('nicht erreichbar');
  expect(faultText(low, { type: 'decimal', scale: 2 })).toBe(
    'Der Wert muss mindestens 1.000,50 sein.',
  );
});
