import { expect, test } from 'vitest';
import { Book } from '../../src/analysis/handbook/book.ts';
import { conditionInWords, valueInWords } from '../../src/analysis/handbook/clauses.ts';
import { checkExpression } from '../../src/core/expression/check.ts';
import { FUNCTIONS } from '../../src/core/expression/functions.ts';
import { DATE, DATETIME, recordType } from '../../src/core/expression/types.ts';
import { handbook as de } from '../../src/core/messages/de/handbook.ts';
import { handbook as en } from '../../src/core/messages/en/handbook.ts';
import { modelOf } from '../support/app.js';

const model = modelOf('examples/expenses');
const record = recordType('Claim');
const variables = { record, before: record, user: recordType('User'), today: DATE, now: DATETIME };
const german = { ...model, purpose: { ...model.purpose, locale: 'de-AT' } };

function checked(source) {
  const { expression, problems } = checkExpression(source, { ...model, variables });
  if (!expression) throw new Error(problems[0].message);
  return expression;
}

test.each([
  [
    "record.claimant.manager == user && record.state != 'draft'",
    'the claimant’s manager is you, and the expense claim is not “Draft”',
  ],
  ['user != record.approvedBy', '“Approved by” is not you'],
  ['!(user != record.claimant)', 'the claimant is you'],
  ['!!(record.auditNote != null)', 'the audit note is filled in'],
  ['record.total > FINANCE_THRESHOLD', 'the total is more than €1,000.00 (finance threshold)'],
  // An empty total passes this, so it is not "less than".
  ['!(record.total >= 5)', 'it is not so that the total is at least €5.00'],
  ["!(record.state in ['paid', 'draft'])", 'the expense claim is none of “Paid” or “Draft”'],
  ["'finance' in user.roles", 'you have the role “Finance”'],
  ['!user.active || user.manager == null', 'you are not marked “Active”, or your manager is empty'],
  ['!same(before.purpose, record.purpose)', 'the previous purpose differs from the purpose'],
  ["before.state == 'draft'", 'the previous state is “Draft”'],
  [
    "record.total > 1 && (record.purpose.startsWith('A') || record.createdBy == user)",
    'the total is more than €1.00, and (the purpose starts with “A”, or the creator is you)',
  ],
  [
    "!(record.state == 'paid' && user == null)",
    'it is not so that (the expense claim is “Paid”, and nobody is signed in)',
  ],
  [
    'record.lines.all(l, l.spentOn >= addDays(today, -30))',
    'for each of the lines, its “Spent on” is no earlier than 30 days before today',
  ],
  [
    '!Claim.exists(c, c.purpose == record.purpose && c.lines.exists(l, l.amount > c.total))',
    'there is no expense claim (entry 1) where entry 1’s purpose is this expense claim’s purpose, and (among entry 1’s lines there is one where its amount is more than entry 1’s total)',
  ],
  [
    "now - record.stateSince > duration('40h')",
    'the time from the start of the present state to now is more than 40 hours',
  ],
])('the condition %s', (source, words) => {
  expect(conditionInWords(new Book(model), checked(source), { addressed: true })).toBe(words);
});

test.each([
  ['(record.total + 1) * 2', '(the total + 1) × 2'],
  ['record.total - (record.total - 1) / 2', 'the total − (the total − 1) ÷ 2'],
  ['record.total - (record.total - 1)', 'the total − (the total − 1)'],
  ['record.lines.map(l, l.amount).sum()', 'the sum of its amount, over the lines'],
  ['user.manager', 'the person acting’s manager'],
  ['record.lines.size() > 1', 'yes if the number of lines is more than 1, otherwise no'],
  ["'No. ' + string(record.total)", '“No. ” followed by the total'],
])('the value %s', (source, words) => {
  expect(valueInWords(new Book(model), checked(source))).toBe(words);
});

test('German', () => {
  const condition = checked("record.claimant.manager == user && record.state != 'draft'");
  expect(conditionInWords(new Book(german), condition)).toBe(
    '„Manager“ von „Claimant“ ist die handelnde Person, und „Expense claim“ ist nicht „Draft“',
  );
});

test('every function is put in words that hold its arguments, in both languages', () => {
  for (const [name, { parameters, result }] of Object.entries(FUNCTIONS)) {
    const args = parameters.map((kind, at) => ({
      kind: 'variable',
      name: `v${at}`,
      type: { kind },
    }));
    const root = { kind: 'call', name, args, type: { kind: result } };
    const said = name === 'numberText' ? args.slice(0, 1) : args;
    for (const book of [new Book(model), new Book(german)]) {
      const text = valueInWords(book, { source: '', root });
      for (const arg of said) expect(text, name).toContain(arg.name);
      expect(text, name).not.toMatch(/undefined|[{}]/);
      if (!name.endsWith('Text')) expect(text, name).not.toBe('v0');
    }
  }
});

test('each German text has the gaps of the English one', () => {
  const gaps = (words) =>
    typeof words === 'string'
      ? (words.match(/\{\d\}/g) ?? []).sort().join('')
      : Object.fromEntries(Object.entries(words).map(([key, inner]) => [key, gaps(inner)]));
  expect(gaps({ ...de, builtIn: {} })).toEqual(gaps({ ...en, builtIn: {} }));
});
