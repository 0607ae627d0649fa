import { expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse.ts';
import { modelOf, underlined } from '../spec/support.js';
import { orders } from './orders.js';

const warningsOf = (changes) => analyse(modelOf(orders(changes)));

/** Each row is a title, changes to the orders, and every warning that follows as "code underlined". */
export function testWarnings(rows) {
  test.each(rows)('%s', async (_, changes, expected, ...words) => {
    const found = await warningsOf(changes);
    const marks = found.map((warning) => `${warning.code} ${underlined(warning)}`);
    expect(marks.sort(), JSON.stringify(found, null, 1)).toEqual(expected.toSorted());
    const said = found.map(({ message, help }) => `${message} ${help}`).join('\n');
    for (const word of words) expect(said).toContain(word);
  });
}

export const transition = (name, keys) => ({ [`lifecycles.Order.transitions.${name}`]: keys });
export const state = (name, keys) => ({ [`lifecycles.Order.states.${name}`]: keys });
export const rules = (named) => ({ 'rules.Order': named });
export const role = (...grants) => ({
  'roles.other': { grants: grants.map((grant) => ({ entity: 'Order', ...grant })) },
});
export const field = (name, keys) => ({ [`entities.Order.fields.${name}`]: keys });
export const screen = (keys) => ({ 'screens./list': keys });
export const branches = (...to) => ({ 'lifecycles.Order.transitions.approve.to': to });
