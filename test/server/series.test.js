import { expect, test } from 'vitest';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { folderWith } from '../outside/support.js';
import { startApp } from '../support/app.js';
import { DATABASES } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { launch } from '../support/process.js';

const [, POSTGRES] = DATABASES;
const INVOICES = `
entities:
  Firm: { fields: { name: text } }
  Invoice:
    within: firm
    number: { pattern: "{000}", on: [issue] }
    fields: { firm: { type: ref, to: Firm, required: true }, amount: integer }
lifecycles:
  Invoice:
    initial: draft
    states: { draft: {}, sent: { final: true } }
    transitions: { issue: { from: draft, to: sent } }
rules:
  Invoice:
    positive: { on: issue, check: record.amount > 0 }
roles:
  clerk: { grants: [{ entity: Invoice, can: [read, issue] }] }
`;

test.skipIf(POSTGRES.skip)(
  'forty issues at once on three processes, some refused, leave no gap in either series',
  async () => {
    const folder = folderWith({ 'app.yaml': INVOICES });
    const site = await startApp(folder, POSTGRES);
    const token = await issueToken(site.app, (await site.person('Cal', ['clerk'])).id);
    const firms = [await site.system.create('Firm', {}), await site.system.create('Firm', {})];
    const drafts = [];
    for (let index = 0; index < 40; index++)
      drafts.push(
        await site.system.create('Invoice', { firm: firms[index % 2].id, amount: index % 5 }),
      );
    const urls = await Promise.all(
      [1, 2, 3].map(() =>
        launch(['serve', folder, '--database', site.location, '--port', '0']).address(),
      ),
    );
    const answers = await Promise.all(
      drafts.map(({ id }, index) =>
        httpClient(urls[index % 3], token).post(`/api/records/Invoice/${id}/actions/issue`),
      ),
    );
    expect(answers.map(({ status }) => status)).toEqual(
      drafts.map(({ amount }) => (amount > 0 ? 200 : 422)),
    );
    for (const { id } of firms) {
      const { items } = await site.system
        .within(id)
        .list('Invoice', { where: 'record.number != null', sort: 'number' });
      expect(items.map(({ number }) => Number(number))).toEqual(
        Array.from({ length: 16 }, (_, index) => index + 1),
      );
    }
  },
);
