import { gzipSync } from 'node:zlib';
import { describe, test } from 'vitest';
import { browserAvailable, expect, jobNamed, PHONE, servedForAll, WORKSHOP } from './support.js';

const numbers = (page) => page.getByRole('table').getByRole('link');

describe.skipIf(!browserAvailable)('tables', () => {
  const site = servedForAll(WORKSHOP);

  test('the first table needs at most 200 kB of gzipped script', async () => {
    const page = await site.open('Max');
    const scripts = [];
    page.on('response', (response) => {
      if (response.request().resourceType() === 'script') scripts.push(response);
    });
    await page.goto('/jobs');
    await expect(numbers(page)).toHaveCount(3);
    const bodies = await Promise.all(scripts.map((response) => response.body()));
    const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThanOrEqual(200_000);
    for (const [link, chunk] of [
      ['Board', /board-page/],
      ['Figures', /dashboard-page/],
    ]) {
      expect(scripts.filter((script) => chunk.test(script.url()))).toEqual([]);
      await Promise.all([
        page.waitForRequest(chunk),
        page.getByRole('link', { name: link }).click(),
      ]);
    }
  });

  test('filters, order, columns and totals live in the address and in a saved view', async () => {
    const page = await site.open('Max', '/jobs');
    await expect(page.getByText('€150.50')).toBeVisible();
    await page.getByRole('button', { name: 'Filter', exact: true }).click();
    await page.locator('.popover').getByRole('button', { name: 'Due' }).click();
    await page.getByLabel('Condition').selectOption('is on or after');
    await page.getByLabel('Value').fill('31/1/2026');
    await page.getByRole('button', { name: 'Apply' }).click();
    await expect(numbers(page)).toHaveText(['J-001', 'J-003']);
    await expect(page.locator('.totals')).toContainText('€120.50');
    await page.getByRole('button', { name: 'Number' }).click();
    await page.getByRole('button', { name: 'Display' }).click();
    await page.getByRole('checkbox', { name: 'Priority' }).check();
    await page.getByRole('button', { name: 'Save view' }).click();
    await page.getByLabel('Name of the view').fill('From February');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('link', { name: 'From February' })).toBeVisible();

    await page.goto('/');
    await page.getByRole('link', { name: 'From February' }).click();
    await expect(numbers(page)).toHaveText(['J-003', 'J-001']);
    await expect(page.getByRole('columnheader', { name: 'Priority' })).toBeVisible();
    await page.getByRole('button', { name: 'Remove view' }).click();
    await expect(page.getByRole('link', { name: 'From February' })).toBeHidden();
  });

  test('a reference filter and a search narrow the list, down to nothing', async () => {
    const page = await site.open('Max', '/jobs');
    await page.locator('.toolbar').getByRole('button', { name: 'Customer' }).click();
    await page.getByRole('checkbox', { name: 'Acme' }).check();
    await page.getByRole('button', { name: 'Apply' }).click();
    await expect(page.getByRole('button', { name: 'Customer is Acme' })).toBeVisible();
    await page.getByLabel('Search this list').fill('clock');
    await expect(numbers(page)).toHaveText(['J-003']);
    await page.getByLabel('Search this list').fill('zebra 100%25');
    await page.getByRole('button', { name: 'Clear filters' }).click();
    await expect(numbers(page)).toHaveCount(3);
  });

  test('on a phone, the lines of a row without a checkbox start at the same edge', async () => {
    const page = await site.open('Max', null, PHONE);
    const data = { name: 'Vera', question: 'Kites?' };
    const visitor = await site.open(null);
    await visitor.request.post('/api/records/Enquiry', { data, failOnStatusCode: true });
    await page.goto('/_/records/Enquiry');
    const title = await page.getByRole('link', { name: 'Vera' }).boundingBox();
    const next = await page.locator('tbody td[data-label]').first().boundingBox();
    expect(title.x).toBe(next.x);
  });

  test('a menu opens beside its button each time, and hands the focus back', async () => {
    const page = await site.open('Max', '/jobs');
    const button = page.getByRole('button', { name: 'Display' });
    for (const width of [1280, 900]) {
      await page.setViewportSize({ width, height: 800 });
      await button.press('Enter');
      await expect(page.getByLabel('Sort by')).toBeFocused();
      const anchor = await button.boundingBox();
      await page.getByRole('dialog').hover();
      const menu = await page.getByRole('dialog').boundingBox();
      expect(menu.x + menu.width).toBeCloseTo(anchor.x + anchor.width, 0);
      expect(menu.y).toBeCloseTo(anchor.y + anchor.height + 4, 0);
      await page.keyboard.press('Escape');
      await expect(button).toBeFocused();
      await expect(button).toHaveAttribute('aria-expanded', 'false');
    }
  });

  test('the list of a picker opens below its input each time', async () => {
    const page = await site.open('Max', '/_/records/Job/new');
    const input = page.getByRole('combobox', { name: 'Customer' });
    const list = page.locator(':popover-open');
    for (const width of [1280, 900]) {
      await page.setViewportSize({ width, height: 800 });
      await input.press('ArrowDown');
      await expect(list.getByRole('option')).toHaveCount(2);
      const anchor = await input.locator('..').boundingBox();
      const { x, y } = await list.boundingBox();
      expect(x).toBeCloseTo(anchor.x, 0);
      expect(y).toBeCloseTo(anchor.y + anchor.height + 4, 0);
      await page.keyboard.press('Escape');
      await expect(list).toHaveCount(0);
    }
  });

  test('a tile opens the records behind it', async () => {
    const page = await site.open('Max', '/figures');
    await expect(page.getByRole('link', { name: 'Value: €150.50' })).toBeVisible();
    await page.getByRole('link', { name: 'Jan 2026: €150.50' }).click();
    await expect(numbers(page)).toHaveText(['J-002', 'J-001']);
    await page.goBack();
    await page.getByRole('link', { name: 'Birch & Co' }).click();
    await expect(numbers(page)).toHaveText(['J-002']);
  });

  test('the calendar shows a span in each month that it touches', async () => {
    const page = await site.open('Max', '/calendar?month=2026-01');
    await expect(page.getByRole('link', { name: 'Glue a chair' })).toBeVisible();
    await page.getByRole('button', { name: 'Next month' }).click();
    await expect(page.getByRole('heading', { name: 'February 2026' })).toBeVisible();
    await expect(page.getByRole('link', { name: 'Mend the gate' })).toHaveCount(2);
    await expect(page.getByRole('link', { name: 'Glue a chair' })).toBeHidden();
  });
});

describe.skipIf(!browserAvailable)('bulk actions', () => {
  const site = servedForAll(WORKSHOP);

  test('each record has its own outcome, and the refused stay selected', async () => {
    const page = await site.open('Max', '/jobs');
    const dialog = page.getByRole('dialog');
    await page.getByLabel('Select all on this page').check();
    await page.getByRole('button', { name: 'Start' }).click();
    await dialog.getByRole('button', { name: 'Start' }).click();
    await expect(dialog.getByRole('status')).toHaveText('1 done, 2 refused');
    await expect(dialog.getByRole('listitem').filter({ hasText: 'clock' })).toContainText(
      'Agree a price first.',
    );
    await dialog.getByRole('button', { name: 'Finish' }).click();
    await expect(page.getByText('2 selected')).toBeVisible();

    await page.getByRole('button', { name: 'Edit' }).click();
    await page.getByRole('menuitem', { name: 'Price' }).click();
    await dialog.getByRole('textbox', { name: 'Price' }).fill('9');
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(dialog.getByRole('status')).toHaveText('2 done');
    expect(await jobNamed(page, 'Look at a clock')).toMatchObject({
      price: '9.00',
      state: 'waiting',
    });
    expect(await jobNamed(page, 'Mend the gate')).toMatchObject({
      price: '120.50',
      state: 'started',
    });
  });
});
