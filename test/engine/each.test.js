import { expect, test } from 'vitest';
import { loadSources } from '../../src/spec/load.ts';
import { faultsOf, startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { eventually, httpReceiver } from '../support/receivers.js';

const SPECIFICATION = `
entities:
  Product:
    fields: { name: text, price: decimal }
  Invoice:
    fields:
      products: { type: refs, to: Product }
      note: text
      lines:
        type: lines
        default:
          - { each: record.products, values: { text: =item.name, net: =item.price, rate: 19 } }
          - { text: =record.products.first().name + ' by post', net: 5, rate: 7 }
        fields:
          text: text
          net: decimal
          rate: integer
          tax: { type: decimal, compute: line.net * line.rate / 100 }
      taxes:
        type: lines
        compute:
          each: "[7, 19].filter(r, record.lines.exists(l, l.rate == r))"
          values:
            rate: =item
            net: =record.lines.filter(l, l.rate == item).map(l, l.net + l.tax * 0).sum()
        fields:
          rate: integer
          net: decimal
          tax: { type: decimal, compute: line.net * line.rate / 100 }
      tax: { type: decimal, compute: "record.taxes.map(t, t.tax).sum()" }
lifecycles:
  Invoice:
    initial: open
    states: { open: {} }
    transitions:
      double:
        from: open
        set:
          lines: { each: record.lines, values: { text: =item.text, net: =item.net * 2, rate: =item.rate } }
      split:
        from: open
        effects:
          - create: Invoice
            each: record.taxes
            values:
              note: credit
              lines:
                each: record.lines.filter(l, l.rate == item.rate)
                values: { text: =item.text, net: =-item.net, rate: =item.rate }
      send: { from: open }
calls:
  book:
    on: Invoice.send
    http:
      url: "{{ env.LEDGER }}/entries"
      body:
        items: { each: record.products, values: { name: =item.name, days: { each: "[1, 2]", values: =item } } }
        plain: { each: day, values: [1, 2] }
roles:
  clerk:
    grants: [{ entity: Invoice, can: [read, update] }]
`;

const cells = (rows, ...names) => rows.map((row) => names.map((name) => row[name]).join(' '));

onEachDatabase((database) => {
  async function start(options) {
    const site = await startApp(SPECIFICATION, database, options);
    const { system } = site;
    const pen = await system.create('Product', { name: 'Pen', price: '10' });
    const ink = await system.create('Product', { name: 'Ink', price: '20' });
    const invoice = await system.create('Invoice', { products: [pen.id, ink.id] });
    return { site, system, invoice };
  }

  test('`each` gives rows in a default, a computed field, `set` and an effect', async () => {
    const { system, invoice } = await start();
    expect(cells(invoice.lines, 'text', 'net')).toEqual([
      'Pen 10.00',
      'Ink 20.00',
      'Pen by post 5.00',
    ]);
    expect(cells(invoice.taxes, 'rate', 'net', 'tax')).toEqual(['7 5.00 0.35', '19 30.00 5.70']);
    expect(invoice.tax).toBe('6.05');

    const doubled = await system.do('Invoice', invoice.id, 'double');
    expect(cells(doubled.taxes, 'net')).toEqual(['10.00', '60.00']);
    expect(doubled.tax).toBe('12.10');

    await system.do('Invoice', invoice.id, 'split');
    const { items } = await system.list('Invoice', {
      where: "record.note == 'credit'",
      sort: 'tax',
    });
    expect(items.map(({ tax }) => tax)).toEqual(['-11.40', '-0.70']);
  });

  test('computed rows cannot be written, and change only with what they read', async () => {
    const { site, invoice } = await start();
    const clerk = await site.person('Cleo', ['clerk']);
    const refusal = await site.refuses('INVALID', () =>
      clerk.update('Invoice', invoice.id, { taxes: [] }),
    );
    expect(faultsOf(refusal)).toEqual(['taxes READ_ONLY']);
    expect((await clerk.update('Invoice', invoice.id, { note: 'x' })).taxes).toEqual(invoice.taxes);
    await clerk.update('Invoice', invoice.id, { lines: [{ net: '100', rate: 19 }] });
    expect(cells((await clerk.get('Invoice', invoice.id)).taxes, 'rate', 'tax')).toEqual([
      '19 19.00',
    ]);
  });

  test("`each` gives a list in a call's body", async () => {
    const receiver = await httpReceiver();
    const { site, system, invoice } = await start({ env: { LEDGER: receiver.url } });
    await site.serve();
    await system.do('Invoice', invoice.id, 'send');
    await eventually(() => expect(receiver.requests).toHaveLength(1));
    expect(JSON.parse(receiver.requests[0].body)).toEqual({
      items: ['Pen', 'Ink'].map((name) => ({ name, days: [1, 2] })),
      plain: { each: 'day', values: [1, 2] },
    });
  });
});

test.each([
  ['default: { each: record.note, values: { a: 1 } }', '{ a: integer }', ['type-mismatch']],
  ['default: { each: "[1]", values: { b: =item } }', '{ a: integer }', ['unknown-field']],
  ['compute: { each: Note, values: { a: 1 } }', '{ a: integer }', ['unsuitable-field']],
  ['compute: { each: record.rows, values: { a: 1 } }', '{ a: integer }', ['circular']],
  [
    'compute: { each: "[1]", values: { a: 1 } }',
    '{ a: { type: integer, default: 2 } }',
    ['misplaced-key'],
  ],
  ['default: { each: day, values: some }', '{ each: text, values: text }', []],
])('lines with %s and the cells %s', (value, fields, codes) => {
  const text = `entities: { Note: { fields: { note: text, rows: { type: lines, ${value}, fields: ${fields} } } } }`;
  const { diagnostics } = loadSources([{ path: 'app.yaml', text }]);
  expect(
    diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code),
  ).toEqual(codes);
});
