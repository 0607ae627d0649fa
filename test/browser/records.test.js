import { describe, test } from 'vitest';
import { browserAvailable, expect, jobNamed, servedForAll, WORKSHOP } from './support.js';

async function newJob(page, data) {
  const job = await (await page.request.post('/api/records/Job', { data })).json();
  return `/_/records/Job/${job.id}`;
}

describe.skipIf(!browserAvailable)('records', () => {
  const site = servedForAll(WORKSHOP);
  const column = (page, name) => page.getByRole('region', { name, exact: true });

  test('a record says why it cannot move on, and follows what others do', async () => {
    const max = await site.open('Max');
    const path = await newJob(max, { summary: 'Unpriced' });
    await max.goto(path);
    const standing = max.getByRole('region', { name: 'Where it stands' });
    await expect(standing).toContainText(/Waiting .*Since .*Agree a price first\./);
    const una = await site.open('Una', `${path}/edit`);
    await una.getByLabel('Price').fill('12');
    await una.keyboard.press('Control+Enter');
    await expect(standing).toContainText('You can do this now.');
    await expect(max.getByRole('region', { name: 'Activity' })).toContainText(
      /Una Sample Edited.*Price €12\.00/,
    );
  });

  test('a mention reaches the inbox, which leads back to the record', async () => {
    const una = await site.open('Una', '/');
    const max = await site.open('Max');
    await max.goto(await newJob(max, { summary: 'Talked about' }));
    await max.getByRole('textbox', { name: 'Comment' }).pressSequentially('Over to @un');
    await expect(max.getByRole('option')).toHaveText(['Una Sample']);
    await max.keyboard.press('Enter');
    await max.keyboard.type('**today**');
    await max.keyboard.press('Control+Enter');
    await expect(max.locator('.mention')).toHaveText('@Una Sample');
    await una.getByRole('link', { name: 'Inbox 1 unread' }).click();
    await una.getByRole('link', { name: /Over to/ }).click();
    await expect(una.getByRole('heading', { name: 'Talked about' })).toBeVisible();
    await expect(una.getByRole('link', { name: 'Inbox', exact: true })).toBeVisible();
  });

  test('the palette finds a customer, whose job is added in place', async () => {
    const page = await site.open('Max', '/');
    await page.getByRole('button', { name: 'Search' }).click();
    await page.keyboard.type('birch');
    await page.getByRole('option', { name: /^Birch & Co/ }).click();
    await page
      .getByRole('region', { name: 'Jobs' })
      .getByRole('button', { name: 'New job' })
      .click();
    await page.getByRole('dialog').getByLabel('Summary').fill('Added in place');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('row', { name: 'Added in place' })).toBeVisible();
    expect((await jobNamed(page, 'Added in place')).customer.title).toBe('Birch & Co');
  });

  test('deleting asks first', async () => {
    const page = await site.open('Max');
    await page.goto(await newJob(page, { summary: 'A mistake' }));
    await page.getByRole('button', { name: 'More actions' }).click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await expect(page.getByText('Deleted A mistake')).toBeVisible();
    expect(await jobNamed(page, 'A mistake')).toBeUndefined();
  });

  test('paper gets the record without the controls', async () => {
    const page = await site.open('Max', '/jobs', { colorScheme: 'dark' });
    await page.getByRole('link', { name: 'J-001' }).click();
    await expect(page.getByRole('textbox', { name: 'Comment' })).toBeVisible();
    await page.emulateMedia({ media: 'print' });
    await expect(page.getByRole('cell', { name: 'Hinge' })).toBeVisible();
    await expect(page.getByRole('button')).toHaveCount(0);
    await expect(page.getByRole('navigation')).toHaveCount(0);
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  });

  test('without a connection the page says so, and catches up afterwards', async () => {
    const una = await site.open('Una');
    const page = await site.open('Max', '/jobs');
    await expect(page.getByRole('link', { name: 'J-001' })).toBeVisible();
    await page.context().setOffline(true);
    await expect(page.getByText('No connection.')).toBeVisible();
    await newJob(una, { summary: 'Made meanwhile' });
    await page.context().setOffline(false);
    await expect(page.getByRole('row', { name: 'Made meanwhile' })).toBeVisible();
    await expect(page.getByText('No connection.')).toBeHidden();
  });

  test('dragging a card runs the transition and asks for its input', async () => {
    const page = await site.open('Max');
    await newJob(page, { summary: 'Dragged', price: 1 });
    await page.goto('/board');
    const card = page.getByRole('listitem').filter({ hasText: 'Dragged' });
    await card.dragTo(column(page, 'Done'));
    await expect(page.getByText('You cannot move Dragged to Done.')).toBeVisible();
    await card.dragTo(column(page, 'Started'));
    await expect(column(page, 'Started')).toContainText('Dragged');
    await expect(card).toHaveCount(1);
    await card.dragTo(column(page, 'Done'));
    await page.getByRole('dialog').getByLabel('Outcome').fill('Like new');
    await page.getByRole('button', { name: 'Finish' }).click();
    await expect(column(page, 'Done')).toContainText('Dragged');
    expect(await jobNamed(page, 'Dragged')).toMatchObject({ state: 'done', outcome: 'Like new' });
  });

  test('a card moves by keyboard and keeps the focus, or by its menu', async () => {
    const page = await site.open('Max');
    await newJob(page, { summary: 'Keyed', price: 1 });
    await page.goto('/board');
    await page.getByRole('link', { name: 'Keyed' }).press('Space');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Space');
    await expect(column(page, 'Started').getByRole('link', { name: 'Keyed' })).toBeFocused();
    await page.goto('/priorities');
    await page.getByRole('button', { name: 'Actions for Keyed' }).click();
    await page.getByRole('menuitem', { name: 'High' }).click();
    await expect(column(page, 'High')).toContainText('Keyed');
  });
});
