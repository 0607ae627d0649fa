import { expect, test } from 'vitest';
import { Decimal } from '../../src/core/values/decimal.ts';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { loadNorthwind, NORTHWIND } from '../support/northwind.js';

const sum = (texts) =>
  texts
    .map(Decimal.from)
    .reduce((a, b) => a.plus(b))
    .toString();

onEachDatabase((database) => {
  test.skipIf(!NORTHWIND)('Northwind goes in through the API and adds up', async () => {
    const site = await startApp(NORTHWIND, database);
    const sales = await site.http(await site.person('Sam', ['sales']));
    const warehouse = await site.http(await site.person('Wen', ['warehouse']));
    await loadNorthwind(sales, warehouse);

    const orders = await sales.all('/api/records/Order', { limit: 200 });
    expect(orders).toHaveLength(830);
    expect(orders.flatMap((order) => order.lines)).toHaveLength(2155);
    expect(sum(orders.map((order) => order.total))).toBe('1265793.0395');
    const open = await warehouse.get('/api/records/Order', {
      where: "record.state == 'open'",
      count: true,
      limit: 1,
    });
    expect(open.body.count).toBe(21);
    const totals = await sales.get('/api/totals/Order', { measure: 'count,sum(total)' });
    expect(totals.body.groups[0].values).toEqual([830, '1265793.0395']);

    const customers = await sales.all('/api/records/Customer', { sort: '-revenue', limit: 20 });
    expect(customers).toHaveLength(91);
    expect(sum(customers.map((customer) => customer.revenue))).toBe('1265793.0395');
    expect(customers[0]).toMatchObject({ customerID: 'QUICK', revenue: '110277.3050' });
    const found = await warehouse.get('/api/records/Customer', { q: 'MEXICO trujillo' });
    expect(found.body.items).toMatchObject([{ customerID: 'ANATR', postalCode: '05021' }]);
    expect(found.text).not.toContain('revenue');
    const probe = await warehouse.get('/api/records/Order', {
      where: 'record.customerID.revenue > 0',
    });
    expect(probe.body.items).toEqual([]);
    const byCustomer = await warehouse.get('/api/records/Order', { q: 'alfreds', count: true });
    expect(byCustomer.body.count).toBe(6);
  });
});
