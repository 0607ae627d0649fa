import { describe, expect, test } from 'vitest';
import { expectMarked, inPart, modelOf, named, tasks, testFaults } from './support.js';

describe('purpose', () => {
  testFaults(
    (keys) => `purpose: { ${keys} }`,
    [
      ['invalid-value', 'locale: «en_US»'],
      ['invalid-value', 'locale: «english»'],
      ['invalid-value', 'timezone: «Europe/Dubln»'],
      ['invalid-value', 'timezone: «BST»'],
      ['invalid-value', 'hours: «17:00-09:00»'],
      ['invalid-value', 'workdays: [mon, «8», «funday»]'],
      ['empty-value', 'workdays: «[]»'],
      ['invalid-value', 'holidays: [«25/12/2027», «2027-02-29»]'],
      ['invalid-value', 'color: «navy»'],
    ],
  );

  test('is normalised', () => {
    const { purpose } = modelOf(`purpose:
  name: 1984
  locale: de-ch
  timezone: europe/zurich
  workdays: [Sunday, mon, 2, tue]
  hours: 8:30-24:00
  holidays: [2027-12-25, 2027-01-01]
  color: "#0AF"`);
    expect(purpose).toEqual({
      name: '1984',
      locale: 'de-CH',
      timezone: 'Europe/Zurich',
      workdays: [1, 2, 7],
      hours: { open: 510, close: 1440 },
      holidays: ['2027-01-01', '2027-12-25'],
      color: '#00aaff',
    });
  });
});

describe('a constant', () => {
  testFaults(inPart('constant'), [
    ['invalid-name', '«maxHours»: 1', '`MAX_HOURS`'],
    ['missing-key', '«A»:'],
    ['invalid-value', 'A: «=LIMIT * 2»'],
    ['invalid-value', 'A: [«[1]»]'],
    ['invalid-literal', 'A: { type: duration, value: «3» }'],
    ['invalid-value', 'A: { type: integer, value: «1.5» }'],
    ['invalid-value', 'MAX_PAGE_SIZE: «0»'],
    ['invalid-value', 'MAX_UPLOAD_MB: «lots»'],
  ]);

  test('that is at fault is not reported again where it is used', () => {
    const rule = 'a: { check: record.hours < CAP }';
    expectMarked(tasks({ rule, constant: 'CAP: { type: money, value: «€5» }' }), [
      'invalid-literal',
    ]);
  });

  test.each([
    ['0.10', { kind: 'number', scale: 2 }, '0.1'],
    ['123456789012345678901', { kind: 'number', scale: 0 }, '123456789012345678901'],
    ['{ type: money, value: 5 }', { kind: 'number', scale: 2 }, '5'],
    ['3d', { kind: 'duration' }, 259_200_000],
    ['2027-01-31', { kind: 'date' }, '2027-01-31'],
    ['false', { kind: 'boolean' }, false],
    ['"3d"', { kind: 'text' }, '3d'],
    ['00123', { kind: 'text' }, '00123'],
    ['[1, 2.5]', { kind: 'list', item: { kind: 'number', scale: 1 } }, undefined],
    ['[IE, 1]', { kind: 'list', item: { kind: 'text' } }, undefined],
  ])('%s has its type and value', (text, type, value) => {
    const constant = named(modelOf(`constants:\n  A: ${text}`).constants, 'A');
    expect([constant.type, constant.value.root.value]).toEqual([type, value]);
  });

  test('that is built in sets its limit, and is in scope when it is not set', () => {
    const error = 'BIG: { message: "{{ MAX_UPLOAD_MB }}" }';
    const { limits, errors } = modelOf(tasks({ constant: 'REQUESTS_PER_MINUTE: 0', error }));
    expect(limits).toMatchObject({ REQUESTS_PER_MINUTE: 0, MAX_PAGE_SIZE: 200 });
    expect(named(errors, 'BIG').message[0].root.value).toBe('25');
  });
});
