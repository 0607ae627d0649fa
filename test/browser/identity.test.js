import { join } from 'node:path';
import { Secret, TOTP } from 'otpauth';
import { describe, test } from 'vitest';
import { companyProvider } from '../identity/provider.js';
import { SPEC } from '../identity/support.js';
import { startApp } from '../support/app.js';
import { ROOT } from '../support/available.js';
import { eventually, mailReceiver } from '../support/receivers.js';
import {
  browserAvailable,
  browserForAll,
  expect,
  expectAccessible,
  PHONE,
  press,
  signedIn,
} from './support.js';

const PASSWORD = 'three plain words';

const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();

async function startWithMail(source) {
  const smtp = await mailReceiver();
  const site = await startApp(source, undefined, { sendsMail: true, env: { SMTP_URL: smtp.url } });
  const nextLink = () => eventually(() => /^http\S+/m.exec(smtp.mails.shift().text)[0]);
  return { site, url: await site.serve(), nextLink };
}

/** Reads the key off the screen, as a person without a camera would. Gives the recovery codes. */
async function enrol(page) {
  const secret = Secret.fromBase32(await page.locator('.seed code').innerText());
  await expectAccessible(page);
  await page.getByRole('textbox', { name: 'Code' }).fill(TOTP.generate({ secret }));
  await press(page, 'Verify');
  const codes = page.getByRole('dialog', { name: 'Recovery codes' }).getByRole('listitem');
  await expect(codes).toHaveCount(10);
  await expectAccessible(page);
  const texts = await codes.allInnerTexts();
  await press(page, 'I have saved them');
  return texts;
}

describe.skipIf(!browserAvailable)('accounts', () => {
  const newPage = browserForAll();

  test('a customer signs up on a phone, and later resets their password', async () => {
    const { url, nextLink } = await startWithMail(join(ROOT, 'examples/helpdesk'));
    const page = await newPage(url, PHONE);
    await page.goto('/');
    await expect(page.getByLabel('Password')).toHaveAttribute('type', 'password');
    await expect(page.getByLabel('Password')).toHaveAttribute('autocomplete', 'current-password');
    await expectAccessible(page);
    await follow(page, 'Create an account');
    await expect(page.getByRole('button', { name: 'Send link' })).toBeVisible();
    await page.getByLabel('Email').fill('cal@example.com');
    await press(page, 'Send link');
    await expect(page.getByText('A mail to cal@example.com is on its way')).toBeVisible();
    const link = await nextLink();
    await page.goto(link);
    await page.getByLabel('Name').fill('Cal Fictional');
    await page.getByLabel('Password').fill('password123');
    await press(page, 'Create account');
    await expect(page.getByRole('alert')).toContainText('most common passwords');
    await expectAccessible(page);
    await page.getByLabel('Password').fill(PASSWORD);
    await press(page, 'Create account');
    await press(page, 'Menu');
    await expect(page.getByRole('dialog').getByRole('link', { name: 'My tickets' })).toBeVisible();

    const later = await newPage(url);
    await later.goto(link);
    await expect(later.getByRole('alert')).toContainText('already been used');
    await later.goto('/_/forgot');
    await later.getByLabel('Email').fill('cal@example.com');
    await press(later, 'Send link');
    await later.goto(await nextLink());
    await later.getByLabel('New password').fill(`${PASSWORD}, changed`);
    await press(later, 'Save and sign in');
    await expect(later.getByRole('link', { name: 'My tickets' })).toBeVisible();
    await expect(page.getByRole('dialog', { name: 'Sign in again' })).toBeVisible();
  });

  test('an administrator enrols, requires a second factor, and invites someone who must enrol', async () => {
    const { site, url, nextLink } = await startWithMail(SPEC);
    const ada = await signedIn(newPage, site, await site.person('Ada', ['admin']));
    async function requireOfEveryone() {
      await follow(ada, 'Security');
      await ada.getByLabel('Everyone', { exact: true }).check();
      await press(ada, 'Save');
    }
    await ada.goto('/');
    await requireOfEveryone();
    await expect(ada.getByRole('alert')).toContainText('of your own first');
    await expectAccessible(ada);
    await press(ada, 'Ada');
    await press(ada, 'Account');
    await press(ada, 'Set up second factor');
    await ada.getByLabel('Current password').fill(PASSWORD);
    await press(ada, 'Continue');
    await enrol(ada);
    await expect(ada.getByText('Recovery codes left: 10')).toBeVisible();
    await requireOfEveryone();
    await expect(ada.getByText('Saved')).toBeVisible();

    const { id, email } = await site.person('Eve', ['member']);
    await ada.goto(`/_/records/User/${id}`);
    await press(ada, 'Send invitation');
    const eve = await newPage(url, PHONE);
    await eve.goto(await nextLink());
    await eve.getByLabel('New password').fill(PASSWORD);
    await press(eve, 'Save and sign in');
    await press(eve, 'Continue');
    const [code] = await enrol(eve);

    const elsewhere = await newPage(url);
    await elsewhere.goto('/_/account');
    await elsewhere.getByLabel('Email').fill(email);
    await elsewhere.getByLabel('Password').fill(PASSWORD);
    await press(elsewhere, 'Sign in');
    await elsewhere.getByLabel('Code').fill('not a code');
    await press(elsewhere, 'Verify');
    await expect(elsewhere.getByRole('alert')).toContainText('wrong');
    await expectAccessible(elsewhere);
    await elsewhere.getByLabel('Code').fill(code);
    await press(elsewhere, 'Verify');
    await expect(elsewhere.getByText('Recovery codes left: 9')).toBeVisible();
    await expect(elsewhere.getByRole('button', { name: 'Remove second factor' })).toBeHidden();
  });

  test('a person keeps tokens; deactivating them warns of their work, and is in the audit log', async () => {
    const site = await startApp(SPEC);
    const person = await site.person('Eve', ['member']);
    await person.create('Task', { name: 'Confidential', owner: person.id });
    const eve = await signedIn(newPage, site, person);
    await eve.goto('/_/account');
    for (const name of ['Reports', 'Backups']) {
      await press(eve, 'Create API token');
      await eve.getByLabel('Name').fill(name);
      await press(eve, 'Create');
      await expect(eve.getByRole('textbox', { name: 'API token' })).toHaveValue(/^nf_/);
      await press(eve.getByRole('dialog', { name: 'API token', exact: true }), 'Close');
    }
    await press(eve, 'Revoke Reports');
    await press(eve, 'Revoke');
    await expect(eve.locator('.tokens li')).toHaveText([/^BackupsExpires/]);
    await expectAccessible(eve);

    const ada = await signedIn(newPage, site, await site.person('Ada', ['admin']));
    await ada.goto(`/_/records/User/${person.id}`);
    await expect(ada.getByText('Backups')).toBeVisible();
    await expectAccessible(ada);
    await press(ada, 'Deactivate');
    await expect(ada.getByRole('alert')).toContainText(['wait for a step', 'Tasks (Owner): 1']);
    await expectAccessible(ada);
    await press(ada.getByRole('dialog'), 'Deactivate');
    await expect(eve.getByRole('dialog', { name: 'Sign in again' })).toBeVisible();
    await follow(ada, 'Show in the audit log');
    await expect(ada.getByRole('row', { name: 'Changed' })).toContainText(
      /Eve.*Active: Yes → No.*Ada/,
    );
    await expectAccessible(ada);
    await ada.setViewportSize(PHONE.viewport);
    await expectAccessible(ada);
  });

  test('company sign-in says why it refused, and leads to the address that was asked for', async () => {
    const company = await companyProvider();
    const env = { ...company.env, OIDC_ROLES: 'member=staff' };
    const spec = SPEC.replace('name: Tasks', 'name: Tasks, locale: de');
    const url = await (await startApp(spec, undefined, { env })).serve();
    company.register(url);
    const page = await newPage(url);
    company.account = { sub: 'eve', email: 'eve@example.com', email_verified: true, groups: [] };
    await page.goto('/_/account');
    await follow(page, 'Mit Example ID anmelden');
    await expect(page.getByRole('alert')).toContainText('keinen Zugang');
    await expectAccessible(page);
    company.account.groups = ['staff'];
    await follow(page, 'Mit Example ID anmelden');
    await expect(page.getByRole('heading', { name: 'Zweiter Faktor' })).toBeVisible();
    page.mishaps.splice(
      0,
      Infinity,
      ...page.mishaps.filter((it) => !it.startsWith(env.OIDC_ISSUER)),
    );
  });
});
