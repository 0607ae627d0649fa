import { readSheet } from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { ALLOW_LOSS, Live } from '../migration/support.js';
import { startApp } from '../support/app.js';
import { onEachDatabase } from '../support/databases.js';
import { all, exported, imports, tryImport, workbook } from '../transfer/support.js';

const offers = (locale = 'en') => `
purpose: { locale: ${locale} }
constants:
  MOST: { value: 2, type: percent }
entities:
  Offer:
    title: "{{ record.discount }} of {{ record.price }}, at most {{ MOST }}"
    fields:
      price: { type: money, currency: EUR, default: 200 }
      discount: { type: percent, min: -0.5, max: =MOST, label: Discount % }
      saved: { type: money, currency: EUR, compute: record.price * record.discount }
      percent: decimal
roles:
  clerk:
    grants: [{ entity: Offer, can: [read, create, import, export] }]
`;

async function start(locale) {
  const clerk = await (await startApp(offers(locale))).person('Clerk', ['clerk']);
  const column = async (name) => (await all(clerk, 'Offer', { sort: name })).map((it) => it[name]);
  return { clerk, column };
}

test.for([
  ['en', '15.5% of €200.00, at most 200%'],
  ['de', '15,5\u00a0% of 200,00\u00a0€, at most 200\u00a0%'],
])('it is a fraction to programs, and a percentage to people in %s', async ([locale, _title]) => {
  const { clerk } = await start(locale);
  const offer = await clerk.create('Offer', { discount: '0.155' });
  expect(offer).toMatchObject({ discount: '0.1550', saved: '31.00', _title });
});

test('its bounds are fractions, and are named as percentages', async () => {
  const { clerk } = await start();
  await expect(clerk.create('Offer', { discount: '2.01' })).rejects.toThrow('at most 200%');
  await expect(clerk.create('Offer', { discount: '-0.51' })).rejects.toThrow('at least -50%');
});

test('a German file imports, and a decimal field named percent keeps its meaning', async () => {
  const { clerk, column } = await start('de');
  await imports(clerk, 'Offer', 'discount;percent\n-7,5 %;15%\n0,25;20\n');
  expect(await column('discount')).toEqual(['-0.0750', '0.2500']);
  expect(await column('percent')).toEqual(['15.00', '20.00']);
});

test('a number above 1 without a sign is refused, since it could mean two things', async () => {
  const { clerk, column } = await start();
  const { refused } = await tryImport(clerk, 'Offer', 'discount\n1\n1.5\n');
  expect(refused).toMatchObject([
    {
      line: 3,
      errors: [{ message: 'Discount % needs a percent sign, since it could mean 1.5% or 150%.' }],
    },
  ]);
  expect(await column('discount')).toEqual([]);
});

test('too many decimal places are counted as the cell has them', async () => {
  const { clerk } = await start('de');
  const { refused } = await tryImport(clerk, 'Offer', 'discount;percent\n12,34%;\n12,345%;\n');
  const message = 'Discount % darf höchstens 2 Nachkommastellen haben.';
  expect(refused).toMatchObject([{ line: 3, errors: [{ code: 'OUT_OF_RANGE', message }] }]);
});

test('percent cells of a workbook import, and export as numbers', async () => {
  const { clerk, column } = await start();
  const rows = [
    '<c t="inlineStr"><is><t>discount</t></is></c>',
    '<c s="1"><v>0.15</v></c>',
    '<c s="2"><f>1/3</f><v>0.33333333333333331</v></c>',
    '<c s="1"><v>1.5</v></c>',
  ].map((cell) => `<row>${cell}</row>`);
  const styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="10"/></cellXfs>';
  await imports(clerk, 'Offer', await workbook(rows.join(''), { styles }));
  expect(await column('discount')).toEqual(['0.1500', '0.3333', '1.5000']);
  const book = await exported(clerk, 'Offer', 'xlsx', { fields: ['discount'], sort: 'discount' });
  expect(await readSheet(book)).toEqual([['discount'], [0.15], [0.3333], [1.5]]);
});

onEachDatabase((database) => {
  test('a decimal becomes a percent with its numbers, and going back may lose places', async () => {
    const items = (type) => `entities:\n  Item: { fields: { x: ${type} } }\n`;
    const live = await Live.start(database, items('decimal'));
    await live.system.create('Item', { x: '0.15' });
    await live.change(items('percent'));
    await live.system.create('Item', { x: '0.1275' });
    expect(await live.column('Item', 'x')).toEqual(['0.1500', '0.1275']);
    expect(await live.refused(items('decimal'))).toEqual([expect.stringContaining('Item.x')]);
    await live.change(items('decimal'), ALLOW_LOSS);
    expect(await live.column('Item', 'x')).toEqual(['0.15', '0.13']);
  });
});
