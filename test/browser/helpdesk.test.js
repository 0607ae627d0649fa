import { join } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../support/available.js';
import {
  browserAvailable,
  expect,
  expectAccessible,
  expectState,
  PHONE,
  PNG,
  press,
  servedForAll,
} from './support.js';

async function reply(page, text, { internal } = {}) {
  await press(page, 'New reply');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('textbox', { name: 'Text' }).fill(text);
  if (internal) await dialog.getByLabel('Internal note').check();
  await press(dialog, 'Create');
  await expect(dialog).toBeHidden();
}

async function answer(page, action, field, text) {
  await press(page, action);
  await page.getByRole('dialog').getByRole('textbox', { name: field }).fill(text);
  await press(page.getByRole('dialog'), action);
}

describe.skipIf(!browserAvailable)('helpdesk', () => {
  const site = servedForAll(join(ROOT, 'examples/helpdesk'));

  test('a visitor asks for help, and the lead hands it to an agent', async () => {
    const visitor = await site.open(null, '/promise', PHONE);
    await visitor.getByRole('main').getByRole('link', { name: 'Ask for help' }).click();
    await visitor.getByLabel('Name').fill('Vic Visitor');
    await visitor.getByLabel('Email').fill('vic@example.org');
    await visitor.getByLabel('Subject').fill('The printer prints backwards');
    await visitor.getByLabel('Description').fill('Since Tuesday.');
    await visitor
      .getByLabel('Attachments')
      .setInputFiles({ name: 'page.png', mimeType: 'image/png', buffer: PNG });
    await expect(visitor.getByRole('button', { name: 'Remove page.png' })).toBeVisible();
    await press(visitor, 'Send');
    await expect(visitor.getByText('We have your message')).toBeVisible();

    const lea = await site.open('Lea', '/service');
    await lea.getByRole('link', { name: 'Not yet taken' }).click();
    await lea.getByRole('row', { name: 'prints backwards' }).click();
    await expect(lea.getByRole('button', { name: 'page.png' })).toBeVisible();
    await press(lea, 'Assign');
    await lea.getByRole('combobox', { name: 'Agent' }).click();
    await expect(lea.getByRole('option', { name: 'Ivy Sample' })).toBeVisible();
    await expect(lea.getByRole('option', { name: 'Cal Fictional' })).toBeHidden();
    await lea.getByRole('option', { name: 'Ivy Sample' }).click();
    await press(lea.getByRole('dialog'), 'Assign');
    await expectState(lea, 'Open');
    const ivy = await site.open('Ivy', '/_/inbox');
    await expect(ivy.getByRole('link', { name: 'is yours: The printer' })).toBeVisible();
    await press(ivy, 'Mark all as read');
    await expect(ivy.getByText('unread')).toHaveCount(0);
  });

  test('an administrator manages people, and sees no ticket', async () => {
    const ada = await site.open('Ada', '/_/records/User');
    await expect(ada.getByRole('row', { name: 'Cal Fictional' })).toContainText('Customer');
    await expect(ada.getByRole('link', { name: 'Tickets' })).toBeHidden();
    await ada.goto('/queue');
    await expect(ada.getByText('There is nothing here for you')).toBeVisible();
  });

  test('a customer and an agent talk a ticket through, and the internal note stays internal', async () => {
    const cal = await site.open('Cal', '/tickets');
    await cal.getByRole('link', { name: 'New ticket' }).click();
    await expect(cal.getByLabel('Name')).toHaveValue('Cal Fictional');
    await cal.getByLabel('Subject').fill('Reports are empty');
    await cal.getByLabel('Description').fill('All of them.');
    await press(cal, 'Create');
    await expectState(cal, 'New');

    const abe = await site.open('Abe', '/queue');
    await abe.getByRole('row', { name: 'Reports are empty' }).click();
    await press(abe, 'Take');
    await expectState(abe, 'Open');
    await reply(abe, 'Probably the date range', { internal: true });
    await answer(abe, 'Ask customer', 'Question', 'Which dates did you pick?');
    await expect(cal.getByText('Which dates did you pick?')).toBeVisible();
    await reply(cal, 'Next year, I now see.');
    await expect(abe.getByText('Next year, I now see.')).toBeVisible();
    await expectState(abe, 'Open');
    await expectAccessible(abe);
    await answer(abe, 'Solve', 'Solution', 'Pick this year.');
    await answer(cal, 'Rate and close', 'Rating', '5');
    await expectState(cal, 'Closed');
    await expect(cal.getByRole('article')).not.toContainText(/date range|Internal|Deadline/);
  });
});
