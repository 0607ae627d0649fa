import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { SHARED } from './available.js';

export const NORTHWIND = SHARED && join(SHARED, 'specs/northwind');

function rows(name) {
  const cast = (text) => (text === 'NULL' ? null : text.replace(/ 00:00:00\.000$/, ''));
  return parse(readFileSync(join(SHARED, `data/northwind/${name}.csv`)), { columns: true, cast });
}

/** Loads the data through the HTTP API, as clients with these roles, and ships the shipped orders. */
export async function loadNorthwind(sales, warehouse) {
  async function post(client, path, values) {
    const { status, text, body } = await client.post(`/api/records/${path}`, values);
    if (status >= 300) throw new Error(`${path}: ${text}`);
    return body.id;
  }
  async function each(items, work) {
    const queue = [...items];
    const worker = async () => {
      while (queue.length > 0) await work(queue.shift());
    };
    await Promise.all([worker(), worker(), worker(), worker()]);
  }
  const [customers, products, details] = [new Map(), new Map(), rows('order_details')];
  await each(
    rows('customers'),
    async ({ customerID, companyName, contactName, city, postalCode, country }) => {
      customers.set(
        customerID,
        await post(sales, 'Customer', {
          customerID,
          companyName,
          contactName,
          city,
          postalCode,
          country,
        }),
      );
    },
  );
  await each(rows('products'), async ({ productID, productName, unitPrice, discontinued }) => {
    const values = {
      productID: Number(productID),
      productName,
      unitPrice,
      discontinued: discontinued === '1',
    };
    products.set(productID, await post(sales, 'Product', values));
  });
  await each(
    rows('orders'),
    async ({ orderID, customerID, orderDate, requiredDate, shippedDate, shipCountry }) => {
      const lines = details
        .filter((line) => line.orderID === orderID)
        .map(({ productID, unitPrice, quantity, discount }) => ({
          productID: products.get(productID),
          unitPrice,
          quantity: Number(quantity),
          discount,
        }));
      const id = await post(sales, 'Order', {
        orderID: Number(orderID),
        customerID: customers.get(customerID),
        orderDate,
        requiredDate,
        shipCountry,
        lines,
      });
      if (shippedDate) await post(warehouse, `Order/${id}/actions/ship`, { day: shippedDate });
    },
  );
}
