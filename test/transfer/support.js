import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { ZipFile } from 'yazl';
import { entityNamed } from '../../src/engine/context.ts';
import { exportRecords } from '../../src/transfer/export/export.ts';
import { importFile } from '../../src/transfer/import/import.ts';
import { temporaryFolder } from '../support/databases.js';

export function fileWith(content, name = 'file.csv') {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const path = join(folder.path, name);
  writeFileSync(path, content);
  return { path, name };
}

/** Gives the report. `lines` is the second file's content, and `choices` are about the first. */
export function tryImport(person, into, content, { lines, choices, ...request } = {}) {
  const file = { ...fileWith(content), ...choices };
  return importFile(person.context(), {
    into,
    file,
    lines: lines && fileWith(lines, 'lines.csv'),
    ...request,
  });
}

export const faultsIn = ({ files, refused }) => [
  ...files.flatMap(({ faults }) => faults.map(({ field, code }) => `${field} ${code}`)),
  ...refused.flatMap(({ file, line, errors }) =>
    errors.map(({ field, code }) => `${file ? 'lines ' : ''}${line} ${field} ${code}`),
  ),
];

export async function imports(...args) {
  const report = await tryImport(...args);
  expect([report.files.flatMap(({ faults }) => faults), report.refused]).toEqual([[], []]);
  expect(report.outcome).toBe('stored');
  return report;
}

/** Asserts that nothing changed, and gives the report. */
export async function isRefused(site, ...args) {
  const before = await site.dump();
  const report = await tryImport(...args);
  expect(report.outcome).toBe('refused');
  expect(await site.dump()).toBe(before);
  return report;
}

export async function exported(person, entity, format = 'csv', view = {}) {
  const context = person.context();
  const bytes = await buffer(
    await exportRecords(context, entityNamed(context.app, entity), { format, ...view }),
  );
  return format === 'xlsx' ? bytes : bytes.toString();
}

export async function all(client, entity, request = {}) {
  const items = [];
  for (let after; after !== null; ) {
    const page = await client.list(entity, { ...request, limit: 200, after });
    items.push(...page.items);
    after = page.next;
  }
  return items;
}

/** A workbook of one sheet, from the XML inside its `sheetData`. */
export function workbook(rows, { book = '', styles = '', strings = '' } = {}) {
  const zip = new ZipFile();
  const related = ['worksheet', 'styles', 'sharedStrings'].map(
    (type) => `<Relationship Id="${type}" Type="x/${type}" Target="/xl/${type}.xml"/>`,
  );
  const parts = {
    '_rels/workbook.xml.rels': `<Relationships>${related.join('')}</Relationships>`,
    'workbook.xml': `<workbook>${book}<sheets><sheet name="Data" r:id="worksheet"/></sheets></workbook>`,
    'styles.xml': `<styleSheet>${styles}</styleSheet>`,
    'sharedStrings.xml': `<sst>${strings}</sst>`,
    'worksheet.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  };
  for (const [name, xml] of Object.entries(parts)) zip.addBuffer(Buffer.from(xml), `xl/${name}`);
  zip.end();
  return buffer(zip.outputStream);
}

export const items = (locale = 'en-GB', more = '') => `
purpose: { locale: ${locale}, timezone: Europe/Berlin }
entities:
  Item:
    fields:
      code: { type: text, unique: true }
      name: text
      unitPrice: { type: money, currency: EUR, label: Price each }
      weight: { type: decimal, scale: 3 }
      count: integer
      due: date
      seen: datetime
      lead: duration
      active: boolean
      grade: { type: choice, options: { inStock: Available, A+: A+, A-: A- } }
      tags: { type: choices, options: [red, darkBlue] }
      note: longtext
roles:
  clerk:
    grants: [{ entity: Item, can: [read, create, import, export, adopt] }]
${more}`;

export const ORDERS = `
entities:
  User:
    fields:
      manager: { type: ref, to: User }
  Customer:
    title: "{{ record.name }}"
    fields:
      name: text
      code: { type: text, unique: true }
      account: { type: integer, unique: true }
      secret: boolean
      parent: { type: ref, to: Customer }
      orders: { type: related, from: Order.customer }
      credit: { type: integer, default: 1000 }
  Order:
    number: ORD-{0000}
    fields:
      reference: { type: text, unique: true }
      customer: { type: ref, to: Customer }
      copies: { type: refs, to: Customer }
      follows: { type: ref, to: Order }
      owner: { type: ref, to: User, default: =user }
      urgent: boolean
      reason: { type: text, required: true, when: record.urgent }
      approvedOn: { type: date, readonly: true }
      margin: text
      lines:
        type: lines
        fields:
          product: { type: text, required: true }
          quantity: { type: integer, min: 1, default: 1 }
      total: { type: integer, compute: "record.lines.map(l, l.quantity).sum()" }
lifecycles:
  Order:
    initial: draft
    states: { draft: {}, approved: { final: true }, lapsed: { final: true } }
    transitions:
      approve: { from: draft, to: approved, set: { approvedOn: =today } }
      lapse: { from: draft, to: lapsed, after: 30d }
rules:
  Customer:
    withinCredit: { check: "record.orders.map(o, o.total).sum() <= record.credit", error: OVER_CREDIT }
  Order:
    small: { check: record.total <= 100, error: TOO_MANY }
calls:
  tell: { on: [Order.create], notify: { to: { role: chief }, subject: New order } }
errors:
  TOO_MANY: { message: An order has at most 100 pieces. }
  OVER_CREDIT: { message: The customer has no credit left. }
roles:
  chief:
    grants:
      - { entity: User, can: [read] }
      - { entity: Customer, can: [read, create, update, import, export, adopt] }
      - { entity: Order, can: [read, create, update, approve, import, export, adopt] }
  clerk:
    grants:
      - { entity: Customer, can: [read], where: "!record.secret" }
      - { entity: Order, can: [read, create, update], except: [margin] }
      - { entity: Order, can: [import], where: "!record.urgent", except: [follows] }
      - { entity: Order, can: [export], where: record.owner == user }
      - { entity: Order, can: [export], where: record.urgent, fields: [reference] }
  typist:
    grants: [{ entity: Order, can: [read, create] }]
`;
