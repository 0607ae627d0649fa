import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { SaxesParser } from 'saxes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { handbookOf } from '../../src/analysis/handbook/handbook.ts';
import { run } from '../../src/cli/run.ts';
import { POINTS } from '../../src/core/model/names.ts';
import { modelOf } from '../support/app.js';
import { temporaryFolder } from '../support/databases.js';

const HEADINGS = POINTS.map(({ number, title }) => `## ${number}. ${title}`);

function folderOf(files) {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return { path, read: (name) => readFileSync(join(path, name), 'utf8') };
}

async function docs(...args) {
  let output = '';
  const keep = (text) => {
    output += text;
  };
  for (const method of ['log', 'error']) vi.spyOn(console, method).mockImplementation(keep);
  vi.spyOn(process.stderr, 'write').mockImplementation(keep);
  try {
    return { status: await run(['docs', ...args]), output };
  } finally {
    vi.restoreAllMocks();
  }
}

/** Throws unless it is well-formed. */
function tagsOfXml(text) {
  const [parser, tags] = [new SaxesParser(), new Set()];
  parser.on('opentag', ({ name }) => tags.add(name));
  parser.write(text).close();
  return [...tags].sort();
}

test('a blank specification gives nine headings, each with "not shown"', async () => {
  const blank = HEADINGS.map((heading) => `${heading}\n\nnot shown\n`).join('\n');
  const { path, read } = folderOf({ 'app.md': blank });
  expect((await docs(path)).status).toBe(0);
  expect(readdirSync(join(path, 'handbook')).sort()).toEqual(['handbook.html', 'handbook.md']);
  expect(read('handbook/handbook.md')).toContain(`# Handbook\n\n${blank}`);
  expect(read('handbook/handbook.html').match(/<p>not shown<\/p>/g)).toHaveLength(9);
});

test('an example gives its diagrams and who can do what, the same each time', async () => {
  const { path, read } = folderOf({});
  expect((await docs('examples/expenses', '--out', path)).status).toBe(0);
  const markdown = read('handbook.md');
  expect(markdown.match(/^## .*/gm)).toEqual(HEADINGS);
  expect(markdown.match(/[\w-]+\.svg/g)).toEqual(['entities.svg', 'states-Claim.svg']);
  for (const line of [
    '| Action | Employee | Manager | Finance | Admin |',
    '| Read | Case 1 | Case 1 or 2 | Case 1 or 3 | No |',
    '| Approve | No | Case 6 | No | No |',
    '2. If the claimant’s manager is you, and the expense claim is not “Draft”. Fields: all but “Audit note”.',
    '4. If the expense claim is not “Draft”. Fields: only “Audit note”.',
    '| Remind | Stays in “Submitted”. | Automatically, after 3 days (reminder after) in that state | |',
  ])
    expect(markdown.split('\n')).toContain(line);
  expect(read('states-Claim.svg')).toContain(
    'Send back: from “Submitted” or “Finance review” to “Draft”.',
  );
  expect(read('handbook.html')).not.toMatch(/ src=|<link|<script|href="(?!#)|url\(/);
  expect((await docs('examples/expenses', '--out', path)).status).toBe(0);
  expect(read('handbook.md')).toBe(markdown);
});

test('a grant on people never covers their roles, and the table says so', () => {
  const { sections } = handbookOf(
    modelOf('roles:\n  hr: { grants: [{ entity: User, can: [read, update] }] }\n'),
  );
  const [table, notes] = sections[5].blocks.slice(-2);
  expect(table.rows.map((row) => row.join())).toContain('Change,Case 1,Yes');
  expect(notes.items).toEqual(['Fields: only “Name”.']);
});

test("an author's text stays text in Markdown, HTML and SVG", async () => {
  const text = '<img src=x onerror=a()> & | *b* [c](javascript:d) `e` {0} $&\n# </style>';
  const label = JSON.stringify(text);
  const { path, read } = folderOf({
    'app.yaml': `
purpose: { name: ${label}, summary: ${label} }
entities:
  Thing: { label: ${label}, fields: { other: { type: ref, to: Thing, label: ${label}, help: ${label} } } }
lifecycles:
  Thing:
    initial: constructor
    states: { constructor: { label: ${label} }, toString: { final: true } }
    transitions: { go: { label: ${label}, from: constructor, to: toString } }
roles:
  valueOf: { label: ${label}, grants: [{ entity: Thing, can: [read, go] }] }
`,
  });
  expect(await docs(path)).toMatchObject({ status: 0 });
  const options = { extensions: [gfm()], htmlExtensions: [gfmHtml()], allowDangerousHtml: true };
  const rendered = micromark(read('handbook/handbook.md'), options);
  const escaped = text
    .replace('&', '&amp;')
    .replace('$&', () => '$&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  expect(rendered).toContain(`<th>${escaped.replace('\n', ' ')}</th>`);
  for (const html of [rendered, read('handbook/handbook.html').split('<main>')[1]])
    expect(html).not.toMatch(/<img src=x|<em|<code|href="j|<\/style/);
  expect(tagsOfXml(read('handbook/states-Thing.svg'))).toEqual(
    'circle desc g path rect style svg text title'.split(' '),
  );
});

test("a Markdown specification's prose is kept, without its HTML, images and scripts", async () => {
  const { path, read } = folderOf({
    'app.md': `## 1. What the product does and for whom

We lend **tools**, see [the rules](https://example.com/r) and \`<code>\`.

<script>a()</script>

[Click](javascript:a()) ![Shed](https://example.com/shed.png) <b onclick=a()>x</b> [r] <javascript:a()>

[r]: javascript:a()

## 5. Validation rules

Nobody keeps a tool.
`,
  });
  expect((await docs(path)).status).toBe(0);
  const options = { allowDangerousHtml: true, allowDangerousProtocol: true };
  for (const html of [
    micromark(read('handbook/handbook.md'), options),
    read('handbook/handbook.html'),
  ]) {
    expect(html).toContain('We lend <strong>tools</strong>, see <a href="https://example.com/r">');
    expect(html).toContain('<code>&lt;code&gt;</code>');
    expect(html).toContain('&lt;script&gt;a()&lt;/script&gt;');
    expect(html).toContain('<a href="https://example.com/shed.png">Shed</a>');
    expect(html).toMatch(/Nobody keeps a tool\.<\/p>\s*<p>This point is described in words only/);
    expect(html).not.toMatch(/<script|<img|<b |href="javascript/);
  }
});

test('a German application gets a German handbook', () => {
  const { title, sections } = handbookOf(modelOf('purpose: { name: Lager, locale: de-DE }\n'));
  expect(title).toBe('Handbuch: Lager');
  expect(sections[4]).toMatchObject({ title: 'Prüfregeln', blocks: [{ text: 'nicht angegeben' }] });
});

test("it never replaces the specification or an author's file, and then writes nothing", async () => {
  const text = '## 1. What the product does and for whom\n\nMine.\n';
  const { path, read } = folderOf({ 'handbook.md': text });
  expect(await docs(join(path, 'handbook.md'), '--out', path)).toEqual({
    status: 1,
    output: expect.stringContaining('is a part of the specification, so nothing was written'),
  });
  expect((await docs('examples/leave', '--out', path)).output).toMatch(
    'was not written by this command',
  );
  expect(read('handbook.md')).toBe(text);
  expect(readdirSync(path)).toEqual(['handbook.md']);

  const [first, second] = [folderOf({}), folderOf({})];
  await docs('examples/leave', '--out', first.path);
  cpSync(join(first.path, 'handbook.md'), join(path, 'app.md'));
  symlinkSync(join(path, 'app.md'), join(second.path, 'handbook.md'));
  expect((await docs(join(path, 'app.md'), '--out', second.path)).output).toMatch(
    'is a part of the specification',
  );
});

test('a broken specification or a folder that cannot be made is an error', async () => {
  const { path } = folderOf({ 'app.yaml': 'entitys: {}\n' });
  expect(await docs(path)).toMatchObject({ status: 1, output: expect.stringContaining('1 error') });
  expect(existsSync(join(path, 'handbook'))).toBe(false);
  expect(await docs('examples/leave', '--out', join(path, 'app.yaml'))).toMatchObject({
    status: 1,
    output: expect.stringContaining('The handbook cannot be written to'),
  });
});
