import ICAL from 'ical.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { DATABASES } from '../support/databases.js';
import { BILLING, documentPath, download } from './support.js';

/** As Thunderbird's parser reads them. */
function eventsIn({ bytes, detail }) {
  if (detail) throw new Error(detail);
  return new ICAL.Component(ICAL.parse(bytes.toString()))
    .getAllSubcomponents('vevent')
    .map((part) => {
      const { uid, sequence, summary, location, startDate, endDate } = new ICAL.Event(part);
      return { uid, sequence, summary, location, start: String(startDate), end: String(endDate) };
    });
}

for (const kind of DATABASES) {
  describe.skipIf(kind.skip)(`iCalendar on ${kind.name}`, () => {
    let site, clerk;
    beforeAll(async () => {
      site = await startApp(BILLING, kind, { shared: true, now: '2027-03-01T09:00:00Z' });
      clerk = await site.http(await site.person('Clerk', ['clerk']));
    });
    afterAll(() => site?.close());

    test('an event keeps its UID, counts versions, and holds text as text', async () => {
      const note = `a, b; c\\d\nEND:VEVENT\nBEGIN:VEVENT ${'Żółć😀'.repeat(30)}`;
      const invoice = await site.system.create('Invoice', { dueOn: '2020-02-29', note });
      const path = documentPath(invoice, 'reminder');
      const file = await download(clerk, path);
      expect(file.headers.get('content-type')).toBe('text/calendar; charset=utf-8');
      const first = {
        uid: expect.stringContaining(invoice.id),
        sequence: 1,
        summary: `Pay ${invoice.number}`,
        location: note,
        start: '2020-02-29',
        end: '2020-03-01',
      };
      expect(eventsIn(file)).toEqual([first]);
      expect((await download(clerk, documentPath(invoice, 'call'))).detail).toContain('no date');

      await site.system.update('Invoice', invoice.id, { callAt: '2020-03-01T10:00:00+01:00' });
      const [{ uid }] = eventsIn(file);
      expect(eventsIn(await download(clerk, path))).toEqual([{ ...first, uid, sequence: 2 }]);
      const [call] = eventsIn(await download(clerk, '/api/documents/Invoice/call'));
      expect(call).toMatchObject({ start: '2020-03-01T09:00:00Z', end: '2020-03-01T09:30:00Z' });
      expect(call.uid).not.toBe(uid);
    });

    test('a subscription shows what its person reads, until it is replaced or revoked', async () => {
      const person = await site.person('Helper', ['helper']);
      const [helper, visitor] = [await site.http(person), await site.http()];
      const { number } = await site.system.create('Invoice', { dueOn: '2027-03-05' });
      await site.system.create('Invoice', { dueOn: '2027-03-06', urgent: true });
      const subscribe = async () =>
        new URL((await helper.post('/api/calendars', { screen: '/due' })).body.url).pathname;
      const statusOf = async (path) => (await download(visitor, path)).status;
      const first = await subscribe();
      expect(eventsIn(await download(visitor, first))).toMatchObject([
        { summary: number, start: '2027-03-05' },
      ]);

      const token = /nf_[\w-]+/.exec(first)[0];
      expect((await download({ ...visitor, token }, '/api/records/Invoice')).status).toBe(401);
      expect(
        JSON.stringify(await site.app.database.rows('SELECT * FROM nf_credentials')),
      ).not.toContain(token);
      expect(await statusOf(`/api/calendars/${helper.token}.ics`)).toBe(404);
      expect((await helper.post('/api/calendars', { screen: '/invoices' })).status).toBe(404);
      expect((await visitor.post('/api/calendars', { screen: '/due' })).status).toBe(401);

      const second = await subscribe();
      expect([await statusOf(first), await statusOf(second)]).toEqual([404, 200]);
      await helper.delete('/api/calendars?screen=/due');
      expect(await statusOf(second)).toBe(404);
      const third = await subscribe();
      await site.system.update('User', person.id, { active: false });
      expect(await statusOf(third)).toBe(404);
    });
  });
}
