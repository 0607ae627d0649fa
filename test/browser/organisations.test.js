import { join } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectState,
  PHONE,
  press,
  read,
  servedForAll,
} from './support.js';

const switcher = (page) => page.locator('.organisation');

async function switchTo(page, name) {
  await switcher(page).click();
  await press(page, name);
  await expect(switcher(page)).toContainText(name);
}

describe.skipIf(!browserAvailable)('organisations', () => {
  const site = servedForAll(join(ROOT, 'examples/hiring'));

  test('a founder arrives at their company, and a phone names the chosen one', async () => {
    const noa = await site.open('Noa', null, PHONE);
    for (const name of ['First Ltd', 'Second Ltd']) {
      await noa.goto('/_/records/Company/new');
      await noa.getByLabel('Name').fill(name);
      await press(noa, 'Create');
      await expect(noa.locator('.record-title')).toContainText(name);
    }
    await expect(noa.locator('.phone-bar')).toHaveText('Second Ltd');
  });

  test('a member of one company joins a second, creates within it, and is removed', async () => {
    const ivo = await site.open('Ivo', '/_/records/Invitation');
    await ivo.getByRole('row', { name: 'Bolt Air' }).getByRole('link').first().click();
    await press(ivo, 'Accept');
    await expect(switcher(ivo)).toContainText('Bolt Air');
    await expectState(ivo, 'Accepted');

    const jobs = ivo.getByRole('link', { name: 'Jobs', exact: true }).first();
    await jobs.click();
    await ivo.getByRole('link', { name: 'New job' }).click();
    await ivo.getByLabel('Title').fill('Navigator');
    await press(ivo, 'Create');
    await expect(ivo.getByRole('main')).toContainText('JOB-002');
    const navigator = ivo.url();

    await jobs.click();
    await switchTo(ivo, 'Acme Bakery');
    await expect(ivo.getByRole('table')).toContainText('Baker');
    await expect(ivo.getByRole('table')).not.toContainText('Navigator');

    await ivo.goto(navigator);
    await expect(switcher(ivo)).toContainText('Bolt Air');
    await expect(ivo.locator('.record-title')).toContainText('Navigator');

    const bob = await site.open('Bob');
    const { items } = await read(bob, '/api/records/Member');
    const { id, version } = items.find(({ _title }) => _title === 'Ivo Tester');
    const headers = { 'if-match': `"${version}"` };
    await bob.request.delete(`/api/records/Member/${id}`, {
      headers,
      data: {},
      failOnStatusCode: true,
    });
    await expect(switcher(ivo)).toHaveText('Acme Bakery');
    await expect(ivo.getByText('There is nothing here for you')).toBeVisible();
  });
});
