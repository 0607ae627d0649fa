import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, onTestFinished, test } from 'vitest';
import { setupLink } from '../../src/server/identity/accounts.ts';
import { startApp } from '../support/app.js';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  browserForAll,
  expect,
  expectAccessible,
  press,
  signedIn,
} from './support.js';

const PASSWORD = 'three plain words';

const REFUSED_TIMER = `
entities: { Door: { fields: { name: text, locked: boolean } } }
lifecycles:
  Door:
    initial: shut
    states: { shut: {}, open: {} }
    transitions: { swing: { from: shut, to: open, after: 1ms } }
rules: { Door: { unlocked: { on: [swing], check: "!record.locked", error: LOCKED } } }
errors: { LOCKED: { message: The door is locked. } }
`;

const FAILING_CALL = `
entities: { Parcel: { fields: { name: text } } }
calls:
  announce:
    on: [Parcel.create]
    http: { method: POST, url: "{{ env.RECEIVER }}/parcels" }
`;

describe.skipIf(!browserAvailable)('in production', () => {
  const newPage = browserForAll();

  async function signIn(page, email, password) {
    await page.getByLabel('Email').fill(email);
    await page.getByLabel('Password').fill(password);
    await press(page, 'Sign in');
  }

  test('the first administrator adds a person, who chooses a password and signs in', async () => {
    const site = await startApp(join(ROOT, 'examples/expenses'));
    const url = await site.serve();
    const ada = await newPage(url);
    await ada.goto('/');
    await expect(ada.getByText('There is no administrator yet')).toBeVisible();
    await expect(ada.getByText('demo person')).toBeHidden();
    await ada.goto(await setupLink(site.app));
    await ada.getByLabel('Name').fill('Ada Admin');
    await ada.getByLabel('Email').fill('ada@example.com');
    await ada.getByLabel('Password').fill('short');
    await press(ada, 'Create administrator');
    await expect(ada.getByRole('alert')).toContainText('characters');
    await ada.getByLabel('Password').fill(PASSWORD);
    await press(ada, 'Create administrator');

    await ada.getByRole('link', { name: 'People' }).click();
    await expect(ada.getByRole('link', { name: 'My claims' })).toBeHidden();
    await ada.getByRole('link', { name: 'New person' }).click();
    await ada.getByLabel('Name').fill('Eve Example');
    await ada.getByLabel('Email').fill('eve@example.com');
    await ada.getByLabel('Employee').check();
    await press(ada, 'Create');
    await press(ada, 'Create password link');
    const link = await ada.getByRole('textbox', { name: 'Password link' }).inputValue();
    await expectAccessible(ada);
    await press(ada, 'Close');

    const eve = await newPage(url);
    await eve.goto(link);
    await eve.getByLabel('New password').fill(PASSWORD);
    await press(eve, 'Save and sign in');
    await press(eve, 'Eve Example');
    await press(eve, 'Change password');
    await eve.getByLabel('Current password').fill(PASSWORD);
    await eve.getByLabel('New password').fill(`${PASSWORD}, changed`);
    await eve.keyboard.press('Enter');
    await expect(eve.getByText('Your password is changed')).toBeVisible();
    await press(eve, 'Eve Example');
    await press(eve, 'Sign out');
    await expect(eve.getByRole('heading', { name: 'Sign in', exact: true })).toBeVisible();

    // A link from an email survives signing in.
    await eve.goto('/claims?q=taxi');
    await signIn(eve, 'eve@example.com', PASSWORD);
    await expect(eve.getByRole('alert')).toHaveText('That email and password do not match.');
    await signIn(eve, 'eve@example.com', `${PASSWORD}, changed`);
    await expect(eve.getByLabel('Search this list')).toHaveValue('taxi');
    await expect(eve.getByRole('link', { name: 'People' })).toBeHidden();
    await expect(eve.getByRole('link', { name: 'Pipeline' })).toBeHidden();

    await ada.getByRole('link', { name: 'Edit' }).click();
    await ada.getByRole('checkbox', { name: 'Manager' }).check();
    await press(ada, 'Save');
    await expect(eve.getByRole('link', { name: 'Pipeline' })).toBeVisible();

    await press(ada, 'Create API token');
    await ada.getByRole('dialog').getByLabel('Name').fill('Reports');
    await press(ada, 'Create');
    const token = await ada.getByRole('textbox', { name: 'API token' }).inputValue();
    const asEve = () => fetch(`${url}/api/me`, { headers: { authorization: `Bearer ${token}` } });
    expect((await (await asEve()).json()).name).toBe('Eve Example');
    await press(ada, 'Close');
    await press(ada, 'Revoke all tokens');
    await press(ada.getByRole('dialog'), 'Revoke all tokens');
    await expect(ada.getByText('Tokens revoked')).toBeVisible();
    expect((await asEve()).status).toBe(401);
  });

  test('an administrator sees why a call failed, and sends it again', async () => {
    const statuses = [400, 200];
    const receiver = createServer((_, response) => response.writeHead(statuses.shift()).end());
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => receiver.close().closeAllConnections());
    const env = { RECEIVER: `http://127.0.0.1:${receiver.address().port}` };
    const site = await startApp(FAILING_CALL, undefined, { env });
    const page = await signedIn(newPage, site, await site.person('Ada', ['admin']));
    await site.system.create('Parcel', { name: 'Books' });
    await page.goto('/_/deliveries');
    await expect(page.getByRole('row', { name: 'Announce' })).toContainText(/Failed.*400/);
    await press(page, 'Retry');
    await expect(page.getByRole('row', { name: 'Announce' })).toContainText('Delivered');
    expect(statuses).toEqual([]);
  });

  test('an administrator sees why a timer was refused, and retries it', async () => {
    const site = await startApp(REFUSED_TIMER);
    const door = await site.system.create('Door', { name: 'Front', locked: true });
    const page = await signedIn(newPage, site, await site.person('Ada', ['admin']));
    await page.goto('/_/timers');
    await press(page, 'Refused');
    await expect(page.getByRole('row', { name: 'Swing' })).toContainText('LOCKED');
    await expectAccessible(page);
    const retried = page.waitForResponse(/\/retry$/);
    await press(page, 'Retry');
    expect((await retried).ok()).toBe(true);
    await site.system.update('Door', door.id, { locked: false });
    await expect(page.getByText('Nothing here yet')).toBeVisible();
  });
});
