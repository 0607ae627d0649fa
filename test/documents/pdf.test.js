import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Typesetter } from '../../src/server/documents/typesetter.ts';
import { startApp } from '../support/app.js';
import { PDF_READERS } from '../support/available.js';
import { DATABASES } from '../support/databases.js';
import { BILLING, documentPath, download, pagesOf, qrCodeIn } from './support.js';

for (const kind of DATABASES) {
  describe.skipIf(kind.skip || !PDF_READERS)(`a PDF on ${kind.name}`, () => {
    let site, clerk, helper;
    beforeAll(async () => {
      site = await startApp(BILLING, kind, { shared: true, folder: BILLING });
      clerk = await site.http(await site.person('Clerk', ['clerk']));
      helper = await site.http(await site.person('Helper', ['helper']));
    });
    afterAll(() => site?.close());
    const invoice = (values) => site.system.create('Invoice', values);
    const copyOf = async (values) => download(clerk, documentPath(await invoice(values), 'copy'));

    test('200 lines break over pages, each under the header', async () => {
      const lines = Array.from({ length: 200 }, (_, at) => ({
        description: `Item ${at}`,
        quantity: 2,
        price: '10.25',
      }));
      const file = await copyOf({ lines });
      expect(file.headers.get('content-type')).toBe('application/pdf');
      expect(file.headers.get('content-disposition')).toMatch(
        /^attachment; filename="INV-\d{4}.pdf"$/,
      );
      const pages = pagesOf(file);
      expect(pages.length).toBeGreaterThan(3);
      for (const [at, page] of pages.entries()) {
        expect(page).toContain('Description Quantity Price');
        expect(page).toMatch(new RegExp(` ${at + 1} ?/ ?${pages.length}$`));
      }
      expect(pages.join(' ').match(/Item \d+ 2 €10\.25/g)).toEqual(
        lines.map(({ description }) => `${description} 2 €10.25`),
      );
      expect(pages.at(-1)).toContain('Total €4,100.00');
    });

    test('Polish, Greek, Cyrillic and markup come out as they were typed', async () => {
      const texts = [
        'Łukasz Żółć',
        'Γιώργος Παπαδόπουλος',
        'Наталья Щербакова',
        '#panic("x") *b* $x$ ] \\ <a> @b // -- "q"',
      ];
      const [page] = pagesOf(
        await copyOf({ lines: texts.map((description) => ({ description })) }),
      );
      for (const text of texts) expect(page).toContain(text);
    });

    test('a character that no font has is named', async () => {
      expect(await copyOf({ note: 'a \u{10FFFD} b' })).toMatchObject({
        status: 422,
        detail: expect.stringContaining('(U+10FFFD)'),
      });
    });

    test('a QR code decodes to its value, and one that is too long is refused', async () => {
      const paymentCode = 'BCD\n002\n1\nSCT\n\nŻółć\nDE02120300000000202051\nEUR12.30';
      expect(qrCodeIn(await copyOf({ paymentCode }))).toBe(paymentCode);
      expect((await copyOf({ paymentCode: 'x'.repeat(3000) })).detail).toContain(
        'too long for a QR code',
      );
    });

    test('it holds only what its reader may read', async () => {
      const customer = await site.system.create('Customer', {
        name: 'Acme',
        address: 'Hidden Lane',
      });
      const path = documentPath(await invoice({ customer: customer.id, margin: 'Thin' }), 'copy');
      const [[whole], [part]] = [
        pagesOf(await download(clerk, path)),
        pagesOf(await download(helper, path)),
      ];
      for (const text of ['Hidden Lane', 'Margin', 'Thin', 'Urgent']) {
        expect(whole).toContain(text);
        expect(part).not.toContain(text);
      }
      expect(part).toContain('Acme');
      const hidden = await invoice({ urgent: true });
      expect((await download(helper, documentPath(hidden, 'copy'))).status).toBe(404);
      expect((await download(helper, `/api/documents/Invoice/copy?ids=${hidden.id}`)).status).toBe(
        404,
      );
      expect([401, 404]).toContain((await download(await site.http(), path)).status);
      expect((await download(clerk, documentPath(hidden, 'constructor'))).detail).toContain(
        'has no document',
      );
    });

    test('one file holds many records, kept and live, in the order asked for', async () => {
      const made = [];
      for (const urgent of [false, false, true])
        made.push(await invoice({ dueOn: '2031-01-01', urgent }));
      await clerk.post(`/api/records/Invoice/${made[1].id}/issue`);
      const numbers = async (who, name, query) =>
        pagesOf(
          await download(who, `/api/documents/Invoice/${name}?${new URLSearchParams(query)}`),
        ).map((page) => /INV-\d+/.exec(page)[0]);
      const [a, b, c] = made.map(({ number }) => number);
      const where = "record.dueOn == date('2031-01-01')";
      expect(await numbers(clerk, 'original', { where, sort: '-number' })).toEqual([c, b, a]);
      expect(await numbers(helper, 'copy', { where, sort: 'number' })).toEqual([a, b]);
      expect(await numbers(clerk, 'copy', { ids: [made[2].id, made[0].id] })).toEqual([c, a]);
      expect((await download(clerk, '/api/documents/Invoice/copy?where=false')).detail).toContain(
        'No record matches',
      );
      const ids = Array.from({ length: 501 }, (_, at) => at);
      expect((await download(clerk, `/api/documents/Invoice/copy?ids=${ids}`)).detail).toContain(
        'at most 500',
      );
    });
  });
}

describe('the limits of rendering', () => {
  const job = (source) => ({ files: new Map([['a.typ', source]]), main: 'a.typ', seconds: 0 });
  const limited = (limits) =>
    new Typesetter(BILLING, { seconds: 20, memoryMb: 1024, fileMb: 32, ...limits });

  test('a template that takes too long is stopped, while this thread goes on', async () => {
    const typesetter = limited({ seconds: 1 });
    let ticks = 0;
    const ticking = setInterval(() => ticks++, 20);
    const endless = job('#for a in range(99999) { for b in range(99999) {} }');
    await expect(typesetter.run(endless)).rejects.toThrow('within 1 seconds');
    clearInterval(ticking);
    expect(ticks).toBeGreaterThan(5);
  });

  test('memory and size are bounded, and the next document is made', async () => {
    const typesetter = limited({ memoryMb: 400, fileMb: 0.001 });
    await expect(typesetter.run(job('#range(99999999).len()'))).rejects.toThrow('400 MB of memory');
    await expect(typesetter.run(job('Hello'))).rejects.toThrow('larger than 0.001 MB');
  });
});
