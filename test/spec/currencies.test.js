import { expect, test } from 'vitest';
import { modelOf, named, testFaults } from './support.js';

const OWN = 'type: money, currency: =record.currency';

const books = ({ invoice = '', payment = '', cell = '', transition = '', title = 'Bill' }) => `
entities:
  Invoice:
    title: ${title}
    fields:
      currency: { type: currency, required: true }
      other: { type: currency, required: true }
      optional: currency
      name: { type: text, required: true }
      original: { type: ref, to: Invoice }
      total: { ${OWN} }
      fee: { type: money, currency: EUR }
      abroad: { type: money, currency: =record.other }
      payments: { type: related, from: Payment.invoice }
      mentions: { type: related, from: Payment.also }
      lines:
        type: lines
        fields:
          price: { ${OWN} }
          paidIn: { type: currency, required: true, default: EUR }
          paid: { type: money, currency: =line.paidIn }
          ${cell}
      ${invoice}
  Payment:
    fields:
      invoice: { type: ref, to: Invoice, required: true }
      also: { type: ref, to: Invoice }
      amount: { type: money, currency: =record.invoice.currency }
      ${payment}
lifecycles:
  Invoice:
    initial: open
    states: { open: {} }
    transitions:
      pay:
        from: open
        input:
          sum: { ${OWN}, max: =record.total }
          code: { type: currency, required: true, default: EUR }
          foreign: { type: money, currency: =input.code }
          parts: { type: lines, fields: { part: { ${OWN} } } }
        ${transition}
`;

const computed = (source) => books({ invoice: `x: { ${OWN}, compute: "${source}" }` });
const effect = (text) => books({ transition: `effects: [${text}]` });
const copy = (values) => effect(`{ create: Invoice, values: { name: a, other: EUR, ${values} } }`);

test.for([
  'record.total * 2 + 1',
  'record.total - record.payments.map(p, p.amount).sum()',
  'record.payments.filter(p, p.amount > record.total).first().amount',
  'record.payments.map(p, p.invoice).map(i, i.total).max()',
  'record.lines.map(l, l.price).sum()',
  'amount(record.fee) + amount(record.abroad)',
  'record.total * (record.abroad / record.abroad)',
  'Invoice.map(i, amount(i.total)).sum()',
  'Invoice.exists(i, i.payments.exists(p, p.amount > i.total)) ? record.total : 0',
])('%s is in the currency of its record', (source) => {
  modelOf(computed(source));
});

testFaults(computed, [
  ['mixed-currencies', '«record.total + record.fee»'],
  ['mixed-currencies', '«record.total + record.abroad»'],
  ['mixed-currencies', '«record.original.total»'],
  ['mixed-currencies', '«record.mentions.map(p, p.amount).sum()»'],
  ['mixed-currencies', 'amount(«Invoice.map(i, i.total).sum()»)'],
  ['mixed-currencies', 'amount(«Invoice.map(i, i).map(j, j.total).sum()»)'],
  ['mixed-currencies', 'amount(«Invoice.map(i, i.payments.first()).map(p, p.amount).sum()»)'],
  ['mixed-currencies', 'amount(«record.lines.map(l, l.paid).max()»)'],
  ['mixed-currencies', '«max(record.total, record.abroad)»'],
  ['mixed-currencies', '«record.total / record.abroad»'],
  ['mixed-currencies', 'Invoice.exists(i, «i.total > record.total») ? 1 : 0'],
  ['mixed-currencies', '«Invoice.first().total + Invoice.first().total»'],
]);

test.for([
  { payment: 'x: { type: money, currency: =record.invoice.currency, max: =record.invoice.total }' },
  {
    payment:
      'x: { type: boolean, compute: "record.invoice.payments.all(p, p.amount <= record.amount)" }',
  },
  { cell: `x: { ${OWN}, compute: line.price * 2 + record.total }` },
  { cell: 'x: { type: money, currency: =line.paidIn, default: =line.paid }' },
  { transition: 'set: { total: "=record.total - input.sum - input.parts.map(p, p.part).sum()" }' },
  { transition: 'set: { currency: =input.code, total: =input.foreign }' },
  { transition: 'set: { other: EUR, abroad: =record.fee }' },
  { transition: 'set: { lines: { each: record.payments, values: { price: =item.amount } } }' },
])('%j mixes nothing', (parts) => {
  modelOf(books(parts));
});

test.for(
  [
    effect('{ create: Payment, values: { invoice: =record, amount: =input.sum } }'),
    effect('{ update: =record.payments, values: { amount: =record.total } }'),
    effect('{ each: record.payments, update: =record, values: { total: =item.amount } }'),
    effect('{ each: Invoice, create: Payment, values: { invoice: =item, amount: =item.total } }'),
    effect('{ do: pay, on: =record.original, input: { sum: =record.original.total } }'),
    effect(
      '{ do: pay, on: =record.original, input: { code: =record.currency, foreign: =record.total } }',
    ),
    effect(
      '{ each: Invoice, update: =item, values: { lines: { each: item.payments, values: { price: =item.amount } } } }',
    ),
    copy('currency: =record.currency, total: =record.total, lines: =record.lines'),
  ].map((text) => [/effects: .*/.exec(text)[0], text]),
)('%s keeps each currency', ([, text]) => {
  modelOf(text);
});

testFaults(effect, [
  [
    'mixed-currencies',
    '{ create: Payment, values: { invoice: =record.original, amount: «=input.sum» } }',
  ],
  ['mixed-currencies', '{ update: =record, values: { total: =«record.total - before.total» } }'],
  [
    'mixed-currencies',
    '{ each: Invoice, update: =item, values: { lines: «{ each: Invoice, values: { price: =item.total } }» } }',
  ],
  ['mixed-currencies', '{ update: =record.original, values: { total: «=record.total» } }'],
  ['mixed-currencies', '{ update: =record.mentions, values: { amount: «=record.total» } }'],
  ['mixed-currencies', '{ update: =record, values: { fee: =«record.total» } }'],
  ['mixed-currencies', '{ do: pay, on: =record.original, input: { sum: «=input.sum» } }'],
]);

testFaults(copy, [
  ['mixed-currencies', 'currency: USD, total: «=record.fee»'],
  ['mixed-currencies', 'currency: =record.other, lines: «=record.lines»'],
  ['mixed-currencies', 'currency: USD, lines: «[{ price: =record.total }]»'],
  ['mixed-currencies', 'currency: =record.currency, lines: «[{ paid: =record.total }]»'],
]);

testFaults(
  (transition) => books({ transition }),
  [
    ['mixed-currencies', 'set: { total: «=input.foreign» }'],
    ['mixed-currencies', 'set: { currency: =input.code, total: «=record.total» }'],
  ],
);

testFaults(
  (cell) => books({ cell }),
  [['mixed-currencies', `x: { ${OWN}, default: «=line.paid» }`]],
);

testFaults((title) => books({ title }), [['mixed-currencies', '"{{ «Invoice.first().total» }}"']]);

testFaults(
  (invoice) => books({ invoice }),
  [
    ['unsuitable-field', 'x: { type: money, currency: «=record.optional» }'],
    ['unsuitable-field', 'x: { type: money, currency: «=record.name» }'],
    ['unsuitable-field', 'x: { type: money, currency: «=record.original.currency» }'],
    ['mixed-currencies', 'x: { type: decimal, compute: «record.total» }'],
    ['unknown-field', 'x: { type: money, currency: «=record.curency» }'],
    ['not-in-scope', 'x: { type: money, currency: «=line.paidIn» }'],
    ['invalid-value', 'x: { type: money, currency: «=upper(record.name)» }'],
    ['invalid-value', 'x: { type: currency, options: [EUR, «EUO»] }'],
    ['unknown-option', 'x: { type: currency, options: [EUR, DEM], default: «USD» }'],
  ],
);

test('without options, a currency field takes any code in use', () => {
  const { fields } = named(modelOf(books({})).entities, 'Invoice');
  const codes = named(fields, 'currency').options.map(({ value }) => value);
  expect(codes).toEqual(expect.arrayContaining(['CHF', 'EUR', 'JPY', 'USD', 'XOF']));
  expect(codes.filter((code) => !/^[A-Z]{3}$/.test(code))).toEqual([]);
});
