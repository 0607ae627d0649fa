import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../../src/engine/client.ts';
import { contextOf } from '../../src/engine/context.ts';
import { documentOf } from '../../src/engine/documents/fix.ts';
import { migrate } from '../../src/engine/migration/migrate.ts';
import { appOf } from '../../src/engine/open.ts';
import { renderDocument } from '../../src/server/documents/render.ts';
import { renderDue } from '../../src/server/workers/documents.ts';
import { inSnapshot } from '../../src/store/migration/snapshot.ts';
import { openDatabase } from '../../src/store/open.ts';
import { writeBackup } from '../../src/transfer/backup/backup.ts';
import { restoreBackup } from '../../src/transfer/backup/restore.ts';
import { emptyLocation } from '../migration/support.js';
import { modelOf, startApp } from '../support/app.js';
import { PDF_READERS } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { eventually } from '../support/receivers.js';
import { BILLING, billingCopy, documentPath, download, pagesOf } from './support.js';

async function original(app, { id }, actor = 'system') {
  const entity = app.model.entities.find(({ documents }) => documents);
  const fixed = await documentOf(contextOf(app, actor), entity, id, 'original');
  return renderDocument({ app, folder: BILLING }, fixed);
}

const stored = (app) => app.database.rows('SELECT * FROM nf_documents');

async function issued({ system }, name = 'Acme') {
  const customer = await system.create('Customer', { name });
  const values = { customer: customer.id, margin: 'Thin', lines: [{ price: '1200.5' }] };
  const invoice = await system.create('Invoice', values);
  await system.do('Invoice', invoice.id, 'issue');
  return invoice;
}

async function migrated({ database, clock }, { path }) {
  const app = appOf(modelOf(path), database, { clock });
  return { app, ...(await migrate(app)) };
}

for (const kind of DATABASES) {
  describe.skipIf(kind.skip || !PDF_READERS)(`a kept document on ${kind.name}`, () => {
    test('is the same bytes after its record and template change, and after a restore', async () => {
      const folder = billingCopy();
      const site = await startApp(folder.path, kind);
      const [first, unrendered] = [await issued(site), await issued(site, 'Second')];
      const kept = await original(site.app, first);
      expect(pagesOf(kept)).toEqual([
        'Invoice INV-0001 Dear Acme, you owe €1,200.50 (1200.50). Thin',
      ]);

      folder.write('parts.typ', '#let greeting = "Hello"');
      const { app } = await migrated(site.app, folder);
      const system = clientFor(app, () => 'system');
      await system.do('Invoice', first.id, 'reopen');
      await system.update('Invoice', first.id, { margin: 'Wide' });
      await system.update('Customer', unrendered.customer.id, { name: 'Renamed' });
      await system.do('Invoice', first.id, 'issue');
      expect((await original(app, first)).bytes).toEqual(kept.bytes);
      expect(pagesOf(await original(app, await system.create('Invoice', {})))[0]).toContain(
        'Hello',
      );

      const [file, location] = [join(folder.path, 'backup'), await emptyLocation(kind)];
      await inSnapshot(site.location, (reader) => writeBackup(reader, file));
      await restoreBackup(app.model, file, location);
      const restored = appOf(app.model, await openDatabase(location));
      onTestFinished(() => restored.database.close());
      expect((await original(restored, first)).bytes).toEqual(kept.bytes);
      expect(pagesOf(await original(restored, unrendered))[0]).toContain('Dear Second');
    });

    test('is rendered unasked, goes only to those who read all of it, and goes with its record', async () => {
      const site = await startApp(BILLING, kind, { folder: BILLING });
      const helper = await site.http(await site.person('Helper', ['helper']));
      const draft = await site.system.create('Invoice', { margin: 'Thin' });
      expect(pagesOf(await download(helper, documentPath(draft, 'original')))[0]).not.toContain(
        'Thin',
      );
      const invoice = await issued(site);
      await eventually(async () => expect((await stored(site.app))[0].bytes).not.toBeNull());
      for (const path of [documentPath(invoice, 'original'), '/api/documents/Invoice/original'])
        expect((await download(helper, path)).status).toBe(403);
      await site.system.delete('Invoice', invoice.id);
      expect(await stored(site.app)).toEqual([]);
      expect(await site.app.database.rows('SELECT * FROM nf_document_uses')).toEqual([]);
    });

    test('that fails undoes nothing, and is retried until the template is mended', async () => {
      const folder = billingCopy();
      folder.write('parts.typ', '#let greeting = panic("broken")');
      const site = await startApp(folder.path, kind, { now: '2027-01-04T09:00:00Z' });
      const invoice = await issued(site);
      await renderDue({ app: site.app, folder: BILLING });
      expect((await site.system.get('Invoice', invoice.id)).state).toBe('issued');
      await expect(original(site.app, invoice)).rejects.toThrow('parts.typ:1');
      await site.system.update('Customer', invoice.customer.id, { name: 'Renamed' });
      folder.write('parts.typ', '#let greeting = "Mended"');
      const { app } = await migrated(site.app, folder);
      expect(await renderDue({ app, folder: BILLING })).toBe(Infinity);
      await site.wait(10_000);
      await renderDue({ app, folder: BILLING });
      expect(pagesOf((await stored(app))[0])[0]).toContain('Mended Acme');
    });

    test('follows renames, and is not dropped without consent', async () => {
      const folder = billingCopy();
      const site = await startApp(folder.path, kind);
      const [clerk, helper] = [
        await site.person('Clerk', ['clerk']),
        await site.person('Helper', ['helper']),
      ];
      const invoice = await issued(site);
      const kept = await original(site.app, invoice);
      folder.replace('app.yaml', 'Invoice', 'Bill');
      folder.replace('app.yaml', '    number: INV', '    was: Invoice\n    number: INV');
      folder.replace('app.yaml', 'margin: text', 'profit: { type: text, was: margin }');
      folder.replace('app.yaml', 'record.margin', 'record.profit');
      const { app, outcome } = await migrated(site.app, folder);
      expect(outcome).toBe('applied');
      expect((await original(app, invoice, clerk.actor)).bytes).toEqual(kept.bytes);
      await expect(original(app, invoice, helper.actor)).rejects.toThrow('may not read');
      folder.replace('app.yaml', 'original:', 'other:');
      expect(await migrated(app, folder)).toMatchObject({
        outcome: 'refused',
        changes: [{ effect: 'loss', message: '1 kept document is deleted.' }],
      });
    });
  });
}
