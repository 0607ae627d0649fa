import { describe, expect, test } from 'vitest';
import { modelOf } from '../spec/support.js';
import { DATABASES } from '../support/databases.js';
import { APP, fileWith, load, run } from './support.js';

const MODEL = modelOf(
  APP.replace(
    'calls:\n',
    `calls:
  announce:
    on: Job.update
    notify:
      to: [=record.helpers, Desk@example.org]
      subject: "{{ record.title }} has changed"
      text: "The code is {{ record.secret }}.\\nIt costs {{ record.price }}."
  order:
    on: Job.update
    http:
      url: https://example.org/orders
      body: { title: =record.title, price: =record.price, owner: =record.owner, parts: =record.parts }
`,
  ),
);

const change = (values) => `{ as: eve, update: $job, values: { ${values} } }`;
const CHANGES = [
  change('title: Door, helpers: [$eve]'),
  change('title: Fence, helpers: [$oli], price: 2.5, parts: [{ part: Post }]'),
];

describe.each(DATABASES)('on $name', ({ skip, scratchUrl }) => {
  const failuresOf = (...steps) => run(fileWith(...CHANGES, ...steps), scratchUrl, MODEL);

  test.skipIf(skip)('the last call passes the checks that hold', async () => {
    const failures = await failuresOf(
      '{ called: announce, times: 2, to: [desk@example.org, $oli], subject: Fence has }',
      '{ called: announce, to: [desk@example.org, oli@example.com] }',
      '{ called: announce, as: oli, text: The code is . It costs }',
      '{ called: order, body: { price: 2.5, owner: $eve, parts: [{ part: Post }] } }',
    );
    expect(failures).toEqual([]);
  });

  test.skipIf(skip).each([
    ['announce, to: [$oli]', 'wrong-recipients', '[$oli]', '[$oli, desk@example.org]'],
    ['announce, to: []', 'wrong-recipients', '[]', '[$oli, desk@example.org]'],
    ['announce, as: eve', 'wrong-recipients', '$eve among them', '[$oli, desk@example.org]'],
    ['announce, as: oli, subject: Door', 'wrong-text', 'to hold "Door"', '"Fence has changed"'],
    ['order, body: { price: 2.51 }', 'wrong-value', '2.51', '"2.50"'],
    ['order, body: { cost: null }', 'wrong-value', 'null', 'absent'],
    ['order, body: { parts: [{ part: Rail }] }', 'wrong-value', '"Rail"', '"Post"'],
  ])('%s fails', async (step, code, expected, actual) => {
    expect(await failuresOf(`{ called: ${step} }`)).toMatchObject([{ code, expected, actual }]);
  });
});

test.each([
  ['order, to: [$eve]', 'misplaced-key'],
  ['announce, body: {}', 'misplaced-key'],
  ['announce, times: 0, text: Hello', 'misplaced-key'],
  ['announce, to: [$nobody]', 'unknown-person'],
])('%s is a fault in the file', (step, code) => {
  expect(load(fileWith(`{ called: ${step} }`), MODEL).diagnostics).toMatchObject([{ code }]);
});
