import { join } from 'node:path';
import { describe, test } from 'vitest';
import { areDeliveriesPaused, PAUSED } from '../../src/engine/calls/pause.ts';
import { inSnapshot } from '../../src/store/migration/snapshot.ts';
import { openDatabase } from '../../src/store/open.ts';
import { metaTable } from '../../src/store/tables/meta.ts';
import {
  browserAvailable,
  expect,
  expectAccessible,
  servedForAll,
  WORKSHOP,
} from '../browser/support.js';

describe.skipIf(!browserAvailable)('the deliveries screen', () => {
  const site = servedForAll(WORKSHOP);

  test('says that they are paused, and resumes them', async () => {
    const file = join(site.folder(), '.ninefold', 'dev.db');
    const database = await openDatabase(file);
    await database.transaction((transaction) =>
      metaTable.put(transaction, { [PAUSED]: '2026-01-01' }),
    );
    await database.close();
    const page = await site.open('Max', '/_/deliveries');
    const banner = page.getByText('restored from a backup');
    await expect(banner).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Resume deliveries' }).click();
    await expect(banner).toBeHidden();
    expect(await inSnapshot(file, areDeliveriesPaused)).toBe(false);
  });
});
