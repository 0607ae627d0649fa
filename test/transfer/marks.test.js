import { buffer } from 'node:stream/consumers';
import iconv from 'iconv-lite';
import { readSheet } from 'read-excel-file/node';
import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { inferFrom } from '../../src/transfer/infer/infer.ts';
import { markedCopy } from '../../src/transfer/marks/marks.ts';
import { startApp } from '../support/app.js';
import { all, faultsIn, fileWith, imports, items, tryImport, workbook } from './support.js';

const HEADER = 'Import faults (not imported)';

async function start() {
  const site = await startApp(items());
  const clerk = await site.person('Cleo', ['clerk']);
  /** Marks each refused row with the first field at fault. */
  async function marked(content, language = 'en') {
    const { refused } = await tryImport(clerk, 'Item', content, { dryRun: true });
    const rows = refused.map(({ line, errors }) => ({ line, text: `<${errors[0].field}>` }));
    const request = { into: 'Item', file: fileWith(content) };
    return buffer(await markedCopy(clerk.context(), request, { language, rows }));
  }
  return { site, clerk, marked };
}

test.for([
  ['utf8', '', ',', '\n'],
  ['utf8', '\ufeff', ';', '\r\n'],
  ['utf16le', '\ufeff', '\t', '\r\n'],
  ['utf16be', '', ',', '\n'],
  ['win1252', '', '|', '\r'],
])('a text file keeps every byte: %s %j %j %j', async ([encoding, lead, separator, end]) => {
  const { marked } = await start();
  const fileOf = (text) =>
    iconv.encode(lead + text.replaceAll(',', separator).replaceAll('\n', end), encoding);
  const original = 'name,count\n"Café\nnoir",1\n\n="007",x\nshort\n';
  const copy = `"${HEADER}",name,count\n,"Café\nnoir",1\n\n"! <count>",="007",x\n"! <null>",short\n`;
  expect(await marked(fileOf(original))).toEqual(fileOf(copy));
});

test('marks are replaced, never imported, and never make a row or a field', async () => {
  const { clerk, marked } = await start();
  const first = await marked('sep=;\nStock\nname;count\nPen;x\nInk;y\nGlue;z\n', 'de');
  const edited = `${String(first).replace(';x', ';1').replace('Glue;z', ';')}Tape;4\n`;
  const second = String(await marked(edited));
  expect(second).toBe(
    `sep=;\nStock\n"${HEADER}";name;count\n;Pen;1\n"! <count>";Ink;y\n;;\n"! <null>";Tape;4\n`,
  );
  const mended = second.replace(';y', ';2');
  const { files } = await imports(clerk, 'Item', mended);
  expect(files[0].columns.map(({ name }) => name)).toEqual(['name', 'count']);
  expect((await all(clerk, 'Item')).map(({ count }) => count)).toEqual([1, 2, 4]);
  const { entities } = await inferFrom(fileWith(mended).path, {});
  expect(entities[0].fields.map(({ name }) => name)).toEqual(['name', 'count']);
});

test('a workbook keeps its sheets and typed cells, and gets one column of marks', async () => {
  const { marked } = await start();
  const due = new Date('2024-02-03');
  const data = [
    ['Stock'],
    ['name', 'weight', 'due'],
    ['R&D <1>', 1.25, { value: due, type: Date, format: 'dd/mm/yyyy' }],
    ['Ink', 'heavy'],
  ];
  const original = await writeExcelFile([
    { sheet: 'About', data: [['Read me']] },
    { sheet: 'List', data },
  ]).toBuffer();
  const copy = await marked(await marked(original, 'de'));
  expect(await readSheet(copy, 'About')).toEqual([['Read me']]);
  expect(await readSheet(copy, 'List')).toEqual([
    ['Stock', null, null, null],
    ['name', 'weight', 'due', HEADER],
    ['R&D <1>', 1.25, due, null],
    ['Ink', 'heavy', null, '! <weight>'],
  ]);
});

test('a formula stays a formula in the copy', async () => {
  const { clerk, marked } = await start();
  const rows = '<row><c t="str"><v>count</v></c></row><row><c><f>1+1</f><v>0</v></c></row>';
  const copy = await marked(await workbook(rows, { book: '<calcPr fullCalcOnLoad="1"/>' }));
  expect(faultsIn(await tryImport(clerk, 'Item', copy))).toEqual(['2 count NOT_CALCULATED']);
});

test('the route refuses marks that are missing or malformed', async () => {
  const { site, clerk } = await start();
  const { url, token } = await site.http(clerk);
  const headers = { 'content-type': 'application/octet-stream', authorization: `Bearer ${token}` };
  const statusOf = async (marks, length = marks.length) => {
    const address = `${url}/api/import/Item/marked?marksLength=${length}`;
    const response = await fetch(address, { method: 'POST', headers, body: `name\nPen\n${marks}` });
    await response.text();
    return response.status;
  };
  expect(await statusOf('{"language":"en","rows":[]}')).toBe(200);
  for (const marks of ['', 'null', '{"language":"xx","rows":[]}', '{"language":"en","rows":[1]}'])
    expect(await statusOf(marks), marks).toBe(400);
  for (const length of ['x', -1, 500]) expect(await statusOf('{}', length)).toBe(400);
  expect(await statusOf('{}', 2 ** 30)).toBe(413);
});
