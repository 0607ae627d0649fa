import { expect, test } from 'vitest';
import { diff } from '../../src/analysis/diff/diff.ts';
import { modelOf } from '../spec/support.js';
import { orders } from './orders.js';

export async function expectChanges(old, next, expected) {
  const changes = await diff(modelOf(old), modelOf(next));
  const lines = changes.map(({ point, kind, message }) => `${point} ${kind} ${message}`);
  expect(lines).toEqual(expected.map((start) => expect.stringContaining(start)));
}

/** Each row is a title, the orders before, what changes in them, and the start of each change. */
export function testChanges(rows) {
  test.each(rows)('%s', (_, base, changes, ...expected) =>
    expectChanges(orders(base), orders({ ...base, ...changes }), expected),
  );
}

export const grants = (...all) => ({
  'roles.other': { grants: all.map((grant) => ({ entity: 'Order', can: 'read', ...grant })) },
});
export const reading = (where) => grants({ where });
export const field = (name, keys) => ({ [`entities.Order.fields.${name}`]: keys });
