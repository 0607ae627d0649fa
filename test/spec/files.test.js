import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadSources, loadSpecification } from '../../src/spec/load.ts';
import { folderWith, underlined } from './support.js';

const EXPENSES = readFileSync('examples/expenses/app.yaml', 'utf8');
const loadFiles = (files) => loadSpecification(folderWith(files));
const brief = ({ diagnostics }) =>
  diagnostics.map((it) => [it.code, it.file, underlined(it).trim()]);

describe('a model', () => {
  test('is frozen plain JSON, and its own sources load to the same', () => {
    const { model } = loadSpecification('examples/expenses');
    const isFrozen = (value) =>
      Object.isFrozen(value) &&
      (typeof value !== 'object' || Object.values(value ?? {}).every(isFrozen));
    expect(isFrozen(model)).toBe(true);
    expect(JSON.parse(JSON.stringify(model))).toStrictEqual(model);
    expect(loadSources(model.sources).model).toStrictEqual(model);
  });

  const text = `# Café\n${EXPENSES}`;
  const utf16 = (content) => Buffer.from(content, 'utf16le');
  test.each([
    ['a byte order mark', `\uFEFF${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['decomposed accents', text.normalize('NFD')],
    ['UTF-16LE', utf16(`\uFEFF${text}`)],
    ['UTF-16BE', utf16(`\uFEFF${text}`).swap16()],
    ['UTF-16 without a mark', utf16(text)],
  ])('is the same from a file with %s', (_name, content) => {
    const { model } = loadFiles({ 'app.yaml': content });
    expect(model.sources).toEqual([{ path: 'app.yaml', text }]);
  });

  test('is read from Windows-1252, with a warning', () => {
    const result = loadFiles({
      'app.yaml': Buffer.from('purpose: { name: Caf\xe9 \x80 }', 'latin1'),
    });
    expect(result.model.purpose.name).toBe('Café €');
    expect(brief(result)).toEqual([['not-utf8', 'app.yaml', 'é']]);
  });
});

describe('a path', () => {
  test.each([
    ['file-not-found', {}],
    ['ambiguous-folder', { 'app.yaml': '', 'app.md': '' }],
    ['unreadable-file', { 'app.yaml/inner': '' }],
    ['not-text', { 'app.yaml': Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0, 0x90]) }],
    ['too-large', { 'app.yaml': '#'.repeat(3_000_000) }],
  ])('gives %s', (code, files) => {
    const { model, points, diagnostics } = loadFiles(files);
    expect(diagnostics).toMatchObject([{ severity: 'error', code, line: 1 }]);
    expect([model, points.length]).toEqual([undefined, 9]);
  });

  test.each(['no/such/app.yaml', 'a\0b'])('%j does not exist', (path) => {
    expect(loadSpecification(path).diagnostics).toMatchObject([{ code: 'file-not-found' }]);
  });

  test('may name a file of any name', () => {
    const folder = folderWith({ 'rooms.md': '## 1. A\n```yaml\nname: Rooms\n```' });
    expect(loadSpecification(join(folder, 'rooms.md'))).toMatchObject({
      model: { purpose: { name: 'Rooms' } },
      files: [join(folder, 'rooms.md')],
      folder,
    });
  });
});

describe('include', () => {
  const room = 'entities: { Room: { fields: {} } }';

  test('merges files, each once, by paths from the including file', () => {
    const { model, files, folder } = loadFiles({
      'app.yaml': 'include: [parts/a.yaml, ./b.yml]\nentities: { Desk: { fields: {} } }',
      'parts/a.yaml': 'include: [../b.yml]\nrules: { Room: { a: { check: "true" } } }',
      'b.yml': room,
    });
    const paths = ['app.yaml', 'parts/a.yaml', 'b.yml'];
    expect(model.sources.map(({ path }) => path)).toEqual(paths);
    expect(files).toEqual(paths.map((path) => join(folder, path)));
    expect(model.entities[1]).toMatchObject({
      position: { file: 'b.yml', line: 1, column: 13 },
      rules: [{ name: 'a' }],
    });
    expect(loadSources(model.sources).model).toEqual(model);
  });

  test.each([
    ['a.yaml', room, ['duplicate-name', 'a.yaml', 'Room']],
    ['a.yaml', 'include: app.yaml', ['invalid-include', 'a.yaml', 'app.yaml']],
    ['../a.yaml', '', ['invalid-include', 'app.yaml', '../a.yaml']],
    ['/a.yaml', '', ['invalid-include', 'app.yaml', '/a.yaml']],
    ['a.json', '', ['invalid-include', 'app.yaml', 'a.json']],
    ['b.yaml', '', ['file-not-found', 'app.yaml', 'b.yaml']],
  ])('of %s, where a.yaml is %j, is refused', (path, content, fault) => {
    const app = `include: [${path}]\n${room}`;
    expect(brief(loadFiles({ 'app.yaml': app, 'a.yaml': content }))).toEqual([fault]);
  });

  test('lists a missing file, and does not blame the names that it might hold', () => {
    const result = loadFiles({ 'app.yaml': 'include: [a.yaml]\nrules: { Room: {} }' });
    expect(result.diagnostics).toHaveLength(1);
    expect(result.files).toContain(join(result.folder, 'a.yaml'));
  });

  test('does not follow a link out of the folder', () => {
    const folder = folderWith({ 'app/app.yaml': 'include: [a.yaml]', 'outside.yaml': room });
    symlinkSync(join(folder, 'outside.yaml'), join(folder, 'app/a.yaml'));
    expect(brief(loadSpecification(join(folder, 'app')))).toEqual([
      ['invalid-include', 'app.yaml', 'a.yaml'],
    ]);
  });
});
