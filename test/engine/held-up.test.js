import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const PAYMENTS = `
entities:
  Payment:
    fields: { amount: integer, till: { type: ref, to: Till }, notes: { type: related, from: Note.payment } }
  Note: { fields: { payment: { type: ref, to: Payment } } }
  Till: { fields: { cap: integer } }
  Entry: { fields: { amount: integer, till: { type: ref, to: Till } } }
lifecycles:
  Payment:
    initial: new
    states: { new: {}, booked: { final: true } }
    transitions:
      book:
        from: new
        to: booked
        auto: true
        when: record.amount > 0 && record.notes.size() >= 0
        effects: [{ create: Entry, values: { amount: =record.amount, till: =record.till } }]
rules:
  Entry: { cap: { check: record.amount <= record.till.cap, error: OVER_CAP } }
errors:
  OVER_CAP: { message: "Over the cap [{{ record.till.cap }}]." }
roles:
  public:
    grants: [{ entity: Payment, can: [create] }, { entity: Till, can: [read], fields: [id] }]
  clerk:
    grants:
      - { entity: Payment, can: [read, update] }
      - { entity: Note, can: [read, create] }
  bookkeeper:
    includes: [clerk]
    grants: [{ entity: Entry, can: [read] }, { entity: Till, can: [read] }]
`;

onEachDatabase((database) => {
  async function start() {
    const site = await startApp(PAYMENTS, database);
    const till = await site.system.create('Till', { cap: 100 });
    const [clerk, keeper] = [
      await site.person('Cy', ['clerk']),
      await site.person('Bo', ['bookkeeper']),
    ];
    const payment = await keeper.create('Payment', { amount: 500, till });
    return { site, till, clerk, keeper, payment };
  }

  test('the answer and the record say what is held up, in words for their reader', async () => {
    const { site, clerk, keeper, payment } = await start();
    const { id } = payment;
    const holdUp = { entity: 'Payment', id, transition: 'book', code: 'OVER_CAP' };
    expect(payment).toMatchObject({
      state: 'new',
      _heldUp: [{ ...holdUp, message: 'Over the cap [100].' }],
    });
    const before = await site.dump();
    expect((await keeper.get('Payment', id))._heldUp).toEqual(payment._heldUp);
    expect((await clerk.get('Payment', id))._heldUp).toEqual([
      { ...holdUp, message: 'Over the cap [].' },
    ]);
    expect(await site.dump()).toBe(before);
    const mended = await clerk.update('Payment', id, { amount: 50 });
    expect([mended.state, mended._heldUp]).toEqual(['booked', undefined]);
    expect(await clerk.get('Payment', id)).not.toHaveProperty('_heldUp');
  });

  test('a writer who cannot read their record learns only that it is held up', async () => {
    const { site, till } = await start();
    const sent = await site.visitor.create('Payment', { amount: 500, till });
    expect(sent._heldUp).toMatchObject([
      { code: null, message: 'It is saved, but could not be completed yet.' },
    ]);
    expect(await site.visitor.create('Payment', { amount: 5, till })).not.toHaveProperty('_heldUp');
  });

  test('the answer tells of a related record that the write left held up', async () => {
    const { clerk, payment } = await start();
    const note = await clerk.create('Note', { payment });
    expect(note._heldUp).toMatchObject([{ entity: 'Payment', id: payment.id, code: 'OVER_CAP' }]);
  });

  test('once the obstacle is gone, reading says so and stores nothing', async () => {
    const { site, till, keeper, payment } = await start();
    await site.system.update('Till', till.id, { cap: 900 });
    expect(await keeper.get('Payment', payment.id)).toMatchObject({
      state: 'new',
      _heldUp: [{ code: null, message: expect.stringContaining('Nothing is in its way') }],
    });
    expect((await keeper.list('Entry')).items).toEqual([]);
  });

  test('a repeated request is told again', async () => {
    const { site, till, keeper } = await start();
    const http = await site.http(keeper);
    const send = () =>
      http.post('/api/records/Payment', { amount: 500, till: till.id }, { 'idempotency-key': 'k' });
    const first = (await send()).body;
    expect(first._heldUp).toHaveLength(1);
    expect((await send()).body).toEqual(first);
    expect((await http.get(`/api/records/Payment/${first.id}`)).body._heldUp).toEqual(
      first._heldUp,
    );
  });
});
