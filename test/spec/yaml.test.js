import { describe, expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/spec/format-diagnostic.ts';
import { expectMarked, inPart, load, modelOf, named, tasks, testFaults } from './support.js';

describe('a document', () => {
  testFaults(
    (text) => text,
    [
      ['yaml-syntax', 'purpose:\n«\t»name: A', 'spaces'],
      ['yaml-syntax', 'purpose:\n  name: «A»\n    summary: B', 'same column'],
      ['yaml-syntax', 'purpose: { name: A }\n«---»\nroles: {}'],
      ['yaml-syntax', 'purpose: { name: "a«\\»d" }', 'backslash'],
      ['yaml-syntax', 'purpose: «*other»', '&other'],
      ['yaml-syntax', 'purpose: &a { name: «*a» }'],
      ['yaml-syntax', '«```yaml»\npurpose: { name: A }\n```', 'Markdown'],
      ['yaml-syntax', '«`»``yaml\n# Rooms\npurpose: { name: A }\n```', 'Markdown'],
      ['yaml-syntax', '«ninefold:\u00a01»\npurpose: { name: A }', 'U+00A0'],
      ['unknown-key', 'purpose:\n«\u00a0\u00a0name»: A', 'U+00A0'],
      ['duplicate-name', 'purpose: { name: A, «name»: B }', 'app.yaml:1'],
      ['unknown-key', '«entites»: { A: { fields: {} } }\nrules: { A: {} }', '`entities`'],
      ['unknown-key', 'purpose: { «<<»: { name: A } }', 'merge key'],
      ['unknown-key', 'purpose: { «name:A» }', 'space after'],
      ['unknown-key', '«__proto__»: { polluted: 1 }'],
      ['unknown-key', 'purpose: { «constructor»: 1, «toString»: 2 }'],
      ['wrong-shape', '«[a, b]»'],
      ['wrong-shape', '«Just some words»'],
      ['wrong-shape', 'entities: «[Task]»\nrules: { Task: {} }'],
      ['wrong-shape', 'purpose: { «[a]»: b }'],
      ['invalid-value', 'ninefold: «2»\nentities: { task: 1 }'],
      ['invalid-value', 'purpose: { name: «"a\\0"» }'],
      ['needs-quotes', 'purpose:\n  color: «#336699»', '"#336699"'],
      ['needs-quotes', 'purpose:\n  summary: «Claims: who pays»'],
      ['needs-quotes', 'purpose: { summary: «Ask, approve, pay», name: A }', '"Ask, approve, pay"'],
      ['not-text', 'purpose: «\0»'],
    ],
  );

  test.each(['', '\n', '# nothing\n', '---\n', '{}', 'not shown', 'roles:\n---\n', 'roles: []'])(
    '%j is valid and specifies nothing',
    (text) => {
      const { points, entities, roles } = modelOf(text);
      expect(points.map(({ specified }) => specified)).toEqual(Array(9).fill(false));
      expect(entities.map(({ name }) => name)).toEqual(['User']);
      expect(roles).toMatchObject([
        { name: 'public', grants: [] },
        { name: 'admin', grants: [] },
      ]);
    },
  );

  test('an alias stands for its anchor, and a fault in it is reported once', () => {
    const fields = (type) => `a: &price { type: ${type}, currency: EUR }\nb: *price`;
    const task = named(modelOf(tasks({ field: fields('money') })).entities, 'Task');
    expect(named(task.fields, 'b')).toMatchObject({ type: 'money', currency: 'EUR' });
    expectMarked(tasks({ field: fields('«mony»') }), ['invalid-value']);
  });

  const bomb = Array.from(
    { length: 30 },
    (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  test.each([
    ['an alias bomb', `a0: &a0 [x]\n${bomb.join('\n')}`],
    ['nested brackets', '['.repeat(100_000)],
    ['nested lists', '- '.repeat(100_000)],
    ['nested maps', Array.from({ length: 900 }, (_, n) => `${' '.repeat(n)}a:`).join('\n')],
  ])('%s is refused', (_name, text) => {
    expect(load(text).diagnostics.map(({ code }) => code)).toEqual(['too-large']);
  });
});

describe('an expression that YAML would mangle', () => {
  testFaults(inPart('rule'), [
    ['needs-quotes', 'a:\n  check: «!record.urgent»', '"!record.urgent"'],
    ['needs-quotes', 'a:\n  check: «!record.urgent || record.hours > 1» # why'],
    ['needs-quotes', 'a:\n  check: «! record.urgent»'],
    ['needs-quotes', 'a:\n  check: «!(record.urgent && true)»'],
    ['needs-quotes', 'a:\n  check:\n    «!record.urgent»'],
    ['needs-quotes', 'a: { check: «!record.urgent», error: NO }'],
    ['needs-quotes', 'a:\n  check: «record.urgent ? true : false»\n  error: NO'],
    ['needs-quotes', 'a: { check: «record.urgent ? true : false», error: NO }'],
    ['needs-quotes', 'a: { check: «round(record.hours, 1) > 2», error: NO }'],
    ['needs-quotes', 'a: { check: «record.steps.all(s, s.cost > 0)» }'],
    ['needs-quotes', "a: { check: «record.priority in ['low', 'high']», error: NO }"],
    ['needs-quotes', "a:\n  check: «'member' in user.roles»"],
    ['needs-quotes', 'a:\n  check: «[1, 2].exists(n, n > LIMIT)»'],
    ['empty-value', 'a:\n  «check»:'],
    ['empty-value', 'a: { check: "true", «when»: "" }'],
    [
      'needs-quotes needs-quotes unknown-field',
      'a:\n  check: «!true»\nb:\n  check: «true ? true : false»\nc:\n  check: record.«urgnt»',
    ],
  ]);
  testFaults(inPart('task'), [
    ['needs-quotes', 'title: «{{ record.title }}»'],
    ['needs-quotes', 'title: «{{ record.title }} ({{ record.due }})»'],
    ['needs-quotes', 'title: «Task #{{ record.title }}»'],
  ]);
  testFaults(inPart('field'), [['needs-quotes', 'scan: { type: file, accept: [«*/*»] }']]);
});

describe('the underline inside an expression', () => {
  testFaults(inPart('rule'), [
    ['unknown-field', 'a:\n  check: record.«huors» > 1', '`hours`'],
    ['unknown-field', 'a:\n  check: record.hours > 1 &&\n    record.«urgnt»'],
    ['unknown-field', "a:\n  check: 'record.title == ''it'' && record.«urgnt»'"],
    [
      'unknown-field',
      'a:\n  check: "record.title == \\"\\u00e9\\t\\U0001F600\\" && record.«urgnt»"',
    ],
    ['unknown-field', 'a:\n  check: "record.urgent && \\\n    record.«urgnt»"'],
    ['unknown-field', "a:\n  check: record.title == '😀' && record.«urgnt»"],
    ['unknown-field', 'a:\n  check: | # note\n    record.hours > 1\n      && record.«urgnt»'],
    ['unknown-field', 'a:\n  check: >-\n\n    record.hours > 1\n\n    && record.«urgnt»'],
    ['unknown-field unknown-name', 'a:\n  check: record.«urgnt» && 1 < «LIMT»'],
    ['unknown-option', "a:\n  check: record.state == «'opn'»", '`open`'],
    ['type-mismatch', 'a:\n  check: «record.hours»'],
    ['expression-syntax', 'a:\n  check: «=»record.urgent', 'leading `=`'],
  ]);
  testFaults(inPart('task'), [
    ['unknown-field', 'title: "{{ record.title }}: {{ record.«deu» }}"'],
    ['unclosed-template', 'title: "A «{{» record.title"'],
  ]);
});

describe('formatDiagnostic', () => {
  test('shows the place, the line, the underline and the help', () => {
    expect(formatDiagnostic(load('purpose:\n  nmae: A').diagnostics[0])).toBe(
      [
        'app.yaml:2:3: error unknown-key: `nmae` is not a key here.',
        '  2 |   nmae: A',
        '    |   ^^^^',
        '    = Did you mean `name`?',
      ].join('\n'),
    );
  });

  test.each([
    ['wide characters', '名前😀', 6],
    ['a long line', 'x'.repeat(1000), undefined],
  ])('keeps the underline in place after %s', (_name, name, width) => {
    const [diagnostic] = load(`purpose: { name: ${name}, sumary: A }`).diagnostics;
    const [, line, marks] = formatDiagnostic(diagnostic).split('\n');
    const shown = width ? line.replace(name, '.'.repeat(width)) : line;
    expect(shown.slice(marks.indexOf('^'), marks.length)).toBe('sumary');
    expect(line.length).toBeLessThan(200);
  });

  test('lets no control character through', () => {
    const text = formatDiagnostic(load('purpose: \x1b[2J').diagnostics[0]);
    expect(text).toContain('U+001B');
    expect(text).not.toContain('\x1b');
  });
});
