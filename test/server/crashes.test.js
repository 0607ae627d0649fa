import { expect, test } from 'vitest';
import { issueToken } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { httpClient } from '../support/http.js';
import { launch } from '../support/process.js';
import { eventually, httpReceiver, mailReceiver } from '../support/receivers.js';

const SECRET = `whsec_${Buffer.from('a secret of some length').toString('base64')}`;

onEachDatabase((database) => {
  test('kills between commit and delivery, and during delivery, lose no call and double no reply', async () => {
    // This process only reads and prepares: it runs no worker.
    const site = await startApp('examples/expenses', database);
    const manager = await site.person('Mia', ['manager']);
    const eve = await site.person('Eve', ['employee'], { manager: manager.id });
    const [bank, smtp] = [await httpReceiver(() => undefined), await mailReceiver()];
    const env = { PAYMENTS_URL: bank.url, PAYMENTS_SECRET: SECRET, SMTP_URL: smtp.url };
    const serve = (more) =>
      launch(['serve', 'examples/expenses', '--database', site.location, '--port', '0'], {
        env: { ...env, ...more },
      });
    const { id } = await eve.create('Claim', {
      purpose: 'Trip',
      lines: [{ spentOn: '2026-02-27', category: 'travel', amount: 5 }],
    });
    smtp.answer = () => undefined;

    // Without its variable the first process cannot send the payout, so it dies with the call committed only.
    const first = serve({ PAYMENTS_URL: '' });
    const url = await first.address();
    expect(first.err).toContain('PAYMENTS_URL is not set');
    const act = async (person, transition) =>
      httpClient(url, await issueToken(site.app, person.id)).post(
        `/api/records/Claim/${id}/actions/${transition}`,
      );
    await act(eve, 'submit');
    expect((await act(manager, 'approve')).body.state).toBe('approved');
    await first.stop('SIGKILL');
    expect(bank.requests).toEqual([]);

    const second = serve();
    await eventually(() => expect(bank.requests.length * smtp.mails.length).toBeGreaterThan(0));
    await second.stop('SIGKILL');

    const stalled = smtp.mails.length;
    bank.answer = (_, response) => response.end('{"id": "PAY-1"}');
    smtp.answer = (done) => done();
    const survivors = [serve(), serve()];
    await eventually(async () =>
      expect(
        await site.app.database.cells("SELECT id FROM nf_outbox WHERE status <> 'delivered'"),
      ).toEqual([]),
    );
    expect(smtp.mails).toHaveLength(stalled + 1);
    expect(new Set(smtp.mails.map(({ messageId, subject }) => messageId + subject)).size).toBe(1);
    expect(
      new Set(bank.requests.map(({ headers, body }) => headers['webhook-id'] + body)).size,
    ).toBe(1);
    expect((await eve.history('Claim', id)).items.map(({ action }) => action)).toEqual([
      'create',
      'submit',
      'approve',
      'pay',
    ]);
    for (const survivor of survivors) {
      await survivor.address();
      expect([await survivor.stop(), survivor.err.includes(SECRET)]).toEqual([0, false]);
    }
  });
});
