import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';

const DAY = 86_400_000;

const CARTS = `
entities:
  Cart:
    fields: { items: { type: related, from: Item.cart } }
  Item:
    fields: { cart: { type: ref, to: Cart, onDelete: cascade }, pinned: boolean }
  Receipt:
    fields: { item: { type: ref, to: Item } }
lifecycles:
  Cart:
    initial: open
    states: { open: { editable: false }, closed: { final: true } }
    transitions:
      empty: { from: open, effects: [{ delete: =record.items }] }
      discard: { from: open, effects: [{ delete: =record }, { delete: =record }] }
      close: { from: open, to: closed }
      purge: { from: closed, every: 1d, effects: [{ delete: =record }] }
rules:
  Item:
    keepPinned: { on: [delete], check: "!record.pinned" }
roles:
  shopper:
    grants: [{ entity: Cart, can: [read, empty, discard, close] }]
`;

onEachDatabase((database) => {
  async function startCart() {
    const site = await startApp(CARTS, database, { now: '2026-03-02T09:00:00Z' });
    const { system } = site;
    const cart = await system.create('Cart', {});
    const item = await system.create('Item', { cart });
    const shopper = await site.person('Sam', ['shopper']);
    const count = async (entity) => (await system.list(entity)).items.length;
    return { site, system, cart, item, count, run: (name) => shopper.do('Cart', cart.id, name) };
  }

  test('a delete effect needs no grant, and obeys rules and onDelete', async () => {
    const { site, system, cart, item, count, run } = await startCart();
    const pinned = await system.create('Item', { cart, pinned: true });
    await site.refuses('INVALID', () => run('empty'));
    await system.update('Item', pinned.id, { pinned: false });
    const receipt = await system.create('Receipt', { item });
    await site.refuses('IN_USE', () => run('empty'));
    await system.delete('Receipt', receipt.id);
    await run('empty');
    expect([await count('Cart'), await count('Item')]).toEqual([1, 0]);
  });

  test('a transition can delete its own record, though it is not editable', async () => {
    const { cart, count, run } = await startCart();
    expect(await run('discard')).toEqual({ id: cart.id, _can: [] });
    expect([await count('Cart'), await count('Item')]).toEqual([0, 0]);
  });

  test('a timer can delete a record in a final state, and leaves no timer behind', async () => {
    const { site, count, run } = await startCart();
    await run('close');
    await site.wait(2 * DAY);
    expect(await count('Cart')).toBe(0);
    expect(JSON.parse(await site.dump()).nf_timers).toEqual([]);
  });
});
