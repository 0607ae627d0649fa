import { stringify } from 'yaml';

const ORDERS = {
  entities: {
    Order: {
      fields: {
        title: 'text',
        amount: { type: 'money', currency: 'EUR', required: true, min: 0 },
        size: 'integer',
        urgent: 'boolean',
        due: 'date',
        kind: { type: 'choice', options: ['goods', 'service'] },
        owner: { type: 'ref', to: 'User', default: '=user', readonly: true },
        parent: { type: 'ref', to: 'Order' },
      },
    },
  },
  lifecycles: {
    Order: {
      initial: 'draft',
      states: { draft: {}, sent: {}, done: { final: true } },
      transitions: { send: { from: 'draft', to: 'sent' }, approve: { from: 'sent', to: 'done' } },
    },
  },
  roles: {
    clerk: {
      grants: [
        {
          entity: 'Order',
          can: ['read', 'create', 'update', 'send'],
          where: 'record.owner == user',
        },
      ],
    },
    boss: {
      grants: [{ entity: 'Order', can: ['read', 'approve'], where: "record.state != 'draft'" }],
    },
  },
};

/** A small specification without a fault, with values put at dotted paths. Undefined removes one. */
export function orders(changes = {}) {
  const spec = structuredClone(ORDERS);
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split('.');
    let holder = spec;
    for (const key of keys.slice(0, -1)) {
      holder[key] ??= {};
      holder = holder[key];
    }
    holder[keys.at(-1)] = structuredClone(value);
  }
  return stringify(spec);
}
