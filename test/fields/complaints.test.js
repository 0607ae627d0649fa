import { expect, test } from 'vitest';
import { fileKindsInWords } from '../../src/core/fields/file-kinds.ts';
import { messagesFor } from '../../src/core/messages/catalogue.ts';
import { startApp } from '../support/app.js';

test.for([
  ['en', ['image/*', 'application/pdf', '.pdf'], 'a picture or a PDF'],
  ['de', ['image/*', 'application/pdf'], 'ein Bild oder ein PDF'],
  ['en', ['.png', 'image/svg+xml'], 'a file in PNG or SVG format'],
  ['en', ['.xlsx', 'text/csv'], 'an Excel workbook or a file in CSV format'],
])('in %s, %j is "%s"', ([locale, entries, words]) => {
  expect(fileKindsInWords(entries, messagesFor(locale))).toBe(words);
});

test('a refusal names the line, and an amount with its currency', async () => {
  const site = await startApp(`
entities:
  Claim: { fields: { lines: { type: lines, fields: { amount: { type: money, currency: EUR, max: 50 } } } } }`);
  const lines = [{ amount: '5' }, { amount: '51' }];
  const { message } = await site.refuses('INVALID', () => site.system.create('Claim', { lines }));
  expect(message).toBe('Amount in line 2 must be at most €50.00.');
});
