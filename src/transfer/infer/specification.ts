import { stringify } from 'yaml';
import { nameInWords } from '../../core/model/names.ts';
import type { Inferred, InferredEntity, InferredField } from './infer.ts';
import { capitalised } from './names.ts';

const flow = (value: unknown) =>
  stringify(value, { collectionStyle: 'flow', lineWidth: 0, blockQuote: false })
    .trim()
    .replace(/(?<=options: )\[ (.*) \]/, '[$1]');

function fieldLine({ name, column, keys }: InferredField): string {
  // A header that is written as a name is better put into words.
  const isName =
    /^[a-z]+([A-Z_][A-Za-z]*)*$/.test(column) && column.replaceAll('_', '').length === name.length;
  const needsLabel = !isName && nameInWords(name).toLowerCase() !== column.toLowerCase();
  const all = { ...keys, ...(needsLabel && { label: capitalised(column) }) };
  return `      ${name}: ${Object.keys(all).length === 1 ? keys.type : flow(all)}`;
}

function entityLines({ name, title, fields }: InferredEntity): string[] {
  const texts = fields.filter(({ keys }) => keys.type === 'text');
  const named = texts.find(({ column }) => /name|title|subject|titel/i.test(column)) ?? texts[0];
  const shown = named ?? fields.find(({ keys }) => keys.unique) ?? fields[0];
  const isPlural = nameInWords(name).toLowerCase() !== title.toLowerCase();
  return [
    `  ${name}:`,
    ...(isPlural ? [`    plural: ${flow(capitalised(title))}`] : []),
    ...(shown ? [`    title: "{{ record.${shown.name} }}"`] : []),
    '    fields:',
    ...fields.map(fieldLine),
  ];
}

export const OWNER_EMAIL = 'you@example.com';

export const DEMO = `# The person as whom \`ninefold dev\` shows the application. Changing this file empties its database.
people:
  you: { name: Example Owner, email: ${OWNER_EMAIL}, roles: [admin, member] }
`;

/** Only what the spreadsheet shows is specified, besides one role without which nobody could see it. */
export function specificationOf({ name, entities }: Inferred): string {
  const can = '[read, create, update, delete, comment, import, export]';
  return `## Inferred from a spreadsheet. Check the types and options, then add what no spreadsheet shows.
ninefold: 1

## 1. What the product does and for whom
purpose:
  name: ${flow(name || 'Records')}

## 2. Screens and routes. Every entity gets a table, a form and a record screen without asking.
screens:

## 3. Entities and their fields
entities:
${entities.flatMap(entityLines).join('\n')}

## 4. States and transitions
lifecycles:

## 5. Validation rules. They bind everyone, on every path.
rules:

## 6. Roles and permissions. Whatever is not granted is refused.
roles:
  member:
    grants:
${entities.map((entity) => `      - { entity: ${entity.name}, can: ${can} }`).join('\n')}

## 7. The calls it makes: notifications, HTTP requests and your own code
calls:

## 8. The error catalogue
errors:

## 9. Business constants and limits
constants:
`;
}
