import { describe, test } from 'vitest';
import { browserAvailable, expect, PNG, servedForAll, WORKSHOP } from './support.js';

const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
const MARKDOWN = `${MARKUP}

[click](javascript:window.ran=1) ![tracker](https://elsewhere.invalid/a.png) **bold**`;

// Every page of every test also fails on a policy violation or a request to another origin.
describe.skipIf(!browserAvailable)('markup', () => {
  const site = servedForAll(WORKSHOP);

  test('the policy allows no inline script, eval or other origin, and is enforced', async () => {
    const page = await site.open('Max');
    const response = await page.goto('/jobs');
    const policy = response.headers()['content-security-policy'];
    expect(policy).toContain("default-src 'self'");
    expect(policy).not.toMatch(/unsafe-|https?:|\*/);
    await expect(page.addScriptTag({ content: 'window.ran = 1' })).rejects.toThrow();
    await expect
      .poll(() => page.mishaps.splice(0))
      .toEqual([expect.stringContaining('script-src')]);
  });

  test('names, Markdown, comments and file names stay text on every screen', async () => {
    const page = await site.open('Max');
    const post = async (url, options) => (await page.request.post(`/api${url}`, options)).json();
    const me = await (await page.request.get('/api/me')).json();
    await page.request.patch(`/api/records/User/${me.id}`, { data: { name: MARKUP } });
    const customer = await post('/records/Customer', { data: { name: MARKUP } });
    const fileName = '<img src=x onerror=ran=1>.png';
    const file = await post('/files', {
      params: { name: fileName, entity: 'Job', field: 'papers' },
      headers: { 'content-type': 'application/octet-stream' },
      data: PNG,
    });
    const data = {
      summary: MARKUP,
      notes: MARKDOWN,
      customer: customer.id,
      papers: [file.id],
      due: '2026-01-05',
      price: 1,
    };
    const job = await post('/records/Job', { data });
    await post(`/records/Job/${job.id}/comments`, { data: { text: MARKDOWN } });

    async function expectInert() {
      await expect(page.locator('body :is(img, script), a[href^="javascript"]')).toHaveCount(0);
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
    }

    await page.goto(`/_/records/Job/${job.id}`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(MARKUP);
    await expect(page.locator('.prose strong')).toHaveText(['bold', 'bold']);
    await expect(page.locator('.prose')).toContainText([MARKUP, MARKUP]);
    await expect(page.getByRole('button', { name: fileName })).toBeVisible();
    await expectInert();
    for (const path of ['/', '/jobs', '/board', '/calendar?month=2026-01', '/figures']) {
      await page.goto(path);
      await expect(page.getByRole('main')).toContainText(MARKUP);
      await expectInert();
    }
    await page.goto('/guide');
    await expect(page.locator('.prose strong')).toHaveText('one');
    await expect(page.getByRole('main')).toContainText('<img src=x');
    await expectInert();
  });
});
