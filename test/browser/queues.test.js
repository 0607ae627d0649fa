import { describe, test } from 'vitest';
import { startApp } from '../support/app.js';
import { mailReceiver } from '../support/receivers.js';
import { browserAvailable, browserForAll, expect, signedIn } from './support.js';

const TASKS = `
purpose: { locale: de }
entities:
  Task: { fields: { name: text } }
lifecycles:
  Task:
    initial: open
    states: { open: {}, lapsed: { final: true } }
    transitions:
      expire: { label: Verfallen, from: open, to: lapsed, after: 3d }
calls:
  tell: { on: [Task.create], notify: { to: =user, subject: Neu } }
roles:
  clerk:
    grants: [{ entity: Task, can: [read, create] }]
`;

describe.skipIf(!browserAvailable)('the pages of deliveries and timers', () => {
  const newPage = browserForAll();

  test("name mail in the application's language, and a transition by its label", async () => {
    const smtp = await mailReceiver();
    const site = await startApp(TASKS, undefined, { sendsMail: true, env: { SMTP_URL: smtp.url } });
    const anna = await site.person('Anna', ['admin', 'clerk']);
    const page = await signedIn(newPage, site, anna);
    await anna.create('Task', { name: 'A' });
    await page.request.post(`/api/people/${anna.id}/invitation`, {
      data: {},
      failOnStatusCode: true,
    });

    await page.goto('/_/deliveries');
    await expect(page.locator('tbody strong')).toHaveText(['E-Mail zum Konto', 'E-Mail']);
    await page.goto('/_/timers');
    await expect(page.locator('tbody strong')).toHaveText(['Verfallen']);
  });
});
