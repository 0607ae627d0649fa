import { afterAll, beforeAll, describe, test } from 'vitest';
import { startApp } from '../support/app.js';
import { loadNorthwind, NORTHWIND } from '../support/northwind.js';
import { browserAvailable, browserForAll, expect, press, signedIn } from './support.js';

describe.skipIf(!browserAvailable || !NORTHWIND)('Northwind', () => {
  const newPage = browserForAll();
  let site;
  let sales;
  let warehouse;

  beforeAll(async () => {
    site = await startApp(NORTHWIND, undefined, { shared: true });
    sales = await site.person('Sal', ['sales']);
    warehouse = await site.person('Wes', ['warehouse']);
    await loadNorthwind(await site.http(sales), await site.http(warehouse));
  }, 300_000);
  afterAll(() => site?.close());

  test('sales page through 830 orders and total them exactly', async () => {
    const page = await signedIn(newPage, site, sales);
    await page.goto('/_/records/Order?sort=orderID');
    await press(page, 'Display');
    await press(page, 'Show the sum of Total');
    await page.keyboard.press('Escape');
    await expect(page.locator('.totals')).toContainText('$1,265,793.0395');
    await press(page, 'Next page');
    await expect(page.getByRole('link', { name: '10298' })).toBeVisible();
    await press(page, 'Next page');
    await expect(page.getByText('101–150 of 830')).toBeVisible();
    await press(page, 'Previous page');
    await expect(page.getByRole('table').getByRole('link').first()).toHaveText('10298');
    await page.goto('/_/records/Customer?q=Ernst');
    await page.getByRole('link', { name: 'ERNSH' }).click();
    await expect(page.getByRole('main')).toContainText('Revenue$104,874.9785');
  });

  test('the warehouse finds an open order, ships it, and never sees revenue', async () => {
    const page = await signedIn(newPage, site, warehouse);
    const answers = [];
    await page.route(/\/api\/(?!events)/, async (route) => {
      const response = await route.fetch();
      answers.push(await response.text());
      await route.fulfill({ response });
    });
    await page.goto('/');
    await page.getByRole('navigation').getByRole('link', { name: 'Orders', exact: true }).click();
    await press(page.locator('.toolbar'), 'State');
    await page.getByRole('checkbox', { name: 'Open' }).check();
    await press(page, 'Apply');
    await expect(page.getByText('21 records')).toBeVisible();
    await page.getByRole('link', { name: '11008' }).click();
    await press(page, 'Ship');
    await expect(page.getByLabel('Day')).toHaveValue(/^\d\d\/\d\d\/\d{4}$/);
    await page.getByLabel('Day').fill('1/1/1990');
    await expect(page.getByRole('dialog')).toContainText('cannot ship before it was placed');
    await page.getByLabel('Day').fill('5/7/1998');
    await press(page.getByRole('dialog'), 'Ship');
    await expect(page.getByText('Order 11008 is now shipped')).toBeVisible();
    await expect(page.getByRole('article')).toContainText('Shipped dateMay 7, 1998');
    await page.getByRole('main').getByRole('link', { name: 'Orders' }).click();
    await expect(page.getByText('20 records')).toBeVisible();

    await page.goto('/_/records/Customer?q=Ernst&columns=companyName,revenue&totals=sum(revenue)');
    await expect(page.getByRole('columnheader')).toHaveText(['Company name']);
    await page.getByRole('link', { name: 'Ernst Handel' }).click();
    await expect(page.getByRole('region', { name: 'Orders' }).getByRole('row')).toHaveCount(11);
    await expect(page.getByRole('region', { name: 'Activity' })).toContainText('Created');
    await expect(page.locator('body')).not.toContainText(/revenue/i);
    await page.unrouteAll({ behavior: 'wait' });
    expect(answers.join()).toContain('Ernst Handel');
    expect(answers.join()).not.toMatch(/104874|"revenue":/);
  });
});
