import { describe, expect, test } from 'vitest';
import { expectMarked, inPart, load, modelOf, named, tasks, testFaults } from './support.js';

const taskWith = (more) => named(modelOf(tasks(more)).entities, 'Task');
const fieldOf = (text) => named(taskWith({ field: text }).fields, 'a');

describe('names', () => {
  testFaults(inPart('field'), [
    ['invalid-name', '«due_date»: date\nb: { type: date, compute: record.dueDate }', '`dueDate`'],
    ['invalid-name', '«__proto__»: text'],
    ['invalid-name', `«${'a'.repeat(49)}»: text`],
    ['reserved-name', '«constructor»: text\n«toString»: text'],
    ['reserved-name', '«number»: integer\nb: { type: integer, compute: record.number }'],
    ['reserved-name', '«createdat»: date'],
    ['duplicate-name', '«title»: text'],
    ['duplicate-name', '«oWner»: text'],
    ['duplicate-name', 'a: { type: text, was: «title» }'],
  ]);
  testFaults(inPart('entity'), [
    ['invalid-name', '«work order»: { fields: {} }', '`WorkOrder`'],
    ['duplicate-name', '«TASK»: { fields: {} }'],
    ['duplicate-name', '«LIMIT»: { fields: {} }'],
    ['reserved-name', '«USER»: { fields: {} }'],
    ['reserved-name', 'User: { fields: { «email»: email, «active»: boolean } }'],
    ['misplaced-key', 'User: { «number»: "U{0}", fields: {} }'],
    ['missing-key', '«Room»: {}\nDesk: { fields: { room: { type: ref, to: Room } } }'],
  ]);

  test('an entity has at most 300 fields', () => {
    const fields = Array.from({ length: 300 }, (_, n) => `f${n}: text`).join(', ');
    expect(load(`entities: { A: { fields: { ${fields} } } }`).diagnostics).toEqual([]);
    expectMarked(`entities:\n A:\n  fields: { ${fields},\n   «more»: text }`, ['too-large']);
  });

  test('one place defines at most 1000 names', () => {
    const roles = Array.from({ length: 1000 }, (_, n) => `  r${n}: { includes: [more] }`);
    expectMarked(`roles:\n${roles.join('\n')}\n  «more»: {}`, ['too-large']);
  });

  test('members of Object.prototype are ordinary names elsewhere', () => {
    const model = modelOf(
      tasks({
        state: 'constructor: {}',
        transition: 'toString: { from: constructor }',
        role: 'valueOf: { grants: [{ entity: Task, can: [toString] }] }',
        field: 'a: { type: choice, options: { __proto__: Odd } }',
      }),
    );
    expect(named(model.roles, 'valueOf').grants[0].can).toEqual(['toString']);
    expect(named(named(model.entities, 'Task').fields, 'a').options).toEqual([
      { value: '__proto__', label: 'Odd' },
    ]);
  });
});

describe('a field', () => {
  testFaults(inPart('field'), [
    ['invalid-value', 'a: «txet»\nb: { type: text, compute: record.a }', '`text`'],
    ['unknown-key', 'a: { «tpye»: text }', '`type`'],
    ['missing-key', '«a»:'],
    ['missing-key', '«a»: money', 'currency'],
    ['missing-key', '«a»: choice\n«b»: ref\n«c»: lines\n«d»: related'],
    ['wrong-shape', 'a: { type: text, required: «yes» }'],
    ['misplaced-key', 'a: { type: integer, «scale»: 2 }'],
    ['misplaced-key', 'a: { type: longtext, «unique»: true }'],
    ['misplaced-key', 'a: { type: refs, to: User, «unique»: true }'],
    ['misplaced-key', 'a: { type: file, «compute»: "null" }'],
    ['misplaced-key', 'a: { type: integer, compute: "1", «default»: 2 }'],
    ['invalid-value', 'a: { type: money, currency: «euro» }'],
    ['invalid-value', 'a: { type: decimal, scale: «19» }'],
    ['invalid-value', 'a: { type: file, accept: [«pdf»], maxMb: «0» }'],
    ['invalid-value', 'a: { type: integer, min: «9», max: =LIMIT }'],
    ['invalid-value', 'a: { type: text, min: «300» }'],
    ['invalid-value', 'a: { type: text, max: «-1» }'],
    ['invalid-value', 'a: { type: date, min: «2027-01-02», max: 2027-01-01 }'],
    ['invalid-value', 'a: { type: integer, default: «1.5» }'],
    ['invalid-value', 'a: { type: decimal, default: «1e17» }'],
    ['invalid-value', 'a: { type: integer, max: 10, default: «11» }'],
    ['invalid-value', 'a: { type: text, pattern: "[A-Z]+", default: «abc» }'],
    ['invalid-literal', 'a: { type: date, default: «today» }', '`=today`'],
    ['invalid-literal', 'a: { type: date, default: «2027-02-30» }'],
    ['invalid-literal', 'a: { type: ref, to: User, default: «user» }', '`=user`'],
    ['invalid-literal', 'a: { type: integer, max: «LIMIT» }', '`=LIMIT`'],
    ['invalid-literal', 'a:\n  type: decimal\n  default: «1,000.50»', 'no separators'],
    ['invalid-pattern', 'a: { type: text, pattern: «"(?=x)"» }'],
    ['unknown-option', 'a: { type: choices, options: [red, blue], default: [«rde»] }', '`red`'],
    ['duplicate-name', 'a: { type: choice, options: [x, «x»] }'],
    ['empty-value', 'a: { type: choice, options: «[]» }'],
    ['taken-as-text', 'a: { type: text, default: «user.name» }', '`=user.name`'],
    ['taken-as-text', 'a: { type: text, default: «LIMIT» }', '`=LIMIT`'],
    ['not-in-scope', 'a: { type: text, when: «user» == null }'],
    ['unknown-entity', 'a: { type: ref, to: «Projct» }\nb: { type: text, compute: record.a.name }'],
    ['unknown-field', 'a: { type: ref, to: Project, where: target.«led» == user }'],
    ['invalid-value', 'a: { type: ref, to: Project, required: true, onDelete: «clear» }'],
    [
      'unsuitable-field',
      'a: { type: lines, fields: { «b»: { type: lines, fields: { c: text } } } }',
    ],
    ['invalid-value', 'a: { type: related, from: «Project» }'],
    ['unknown-entity', 'a: { type: related, from: «Projects».lead }'],
    ['unsuitable-field', 'a: { type: related, from: Project.«lead» }'],
    [
      'unsuitable-field',
      'a: { type: related, from: Task.«b» }\nb: { type: ref, to: Task, compute: record }',
    ],
  ]);

  test.each([
    ['{ type: decimal, default: 9007199254740993.01 }', '9007199254740993.01'],
    ['{ type: text, default: 00123 }', '00123'],
    ['{ type: text, default: 1.10 }', '1.10'],
    ['{ type: text, default: true }', 'true'],
    ['{ type: text, default: "null" }', 'null'],
    ['{ type: text, default: !!str null }', 'null'],
    ['{ type: choice, options: [yes, no], default: no }', 'no'],
    ['{ type: boolean, default: True }', true],
    ['{ type: duration, default: 1h30m }', 5_400_000],
    ['{ type: datetime, default: "2027-01-01T01:00:00+01:00" }', '2027-01-01T00:00:00.000Z'],
  ])('%s keeps its value', (text, value) => {
    expect(fieldOf(`a: ${text}`).default.root).toMatchObject({ kind: 'literal', value });
  });

  test('gets its defaults', () => {
    expect(fieldOf('a: text').max.root.value).toBe('255');
    expect(fieldOf('a: longtext')).not.toHaveProperty('max');
    expect(fieldOf('a: decimal').scale).toBe(2);
    expect(fieldOf('a: { type: refs, to: User }').onDelete).toBe('refuse');
    expect(fieldOf('a: { type: choice, options: [inReview, EU, 1.0] }').options).toEqual([
      { value: 'inReview', label: 'In review' },
      { value: 'EU', label: 'EU' },
      { value: '1.0', label: '1.0' },
    ]);
  });

  test('may have rows as its default', () => {
    const { root } = fieldOf(
      'a: { type: lines, fields: { n: integer }, default: [{ n: 2 }] }',
    ).default;
    expect(root.items).toMatchObject([
      {
        kind: 'row',
        type: { kind: 'line', field: 'a' },
        members: [{ name: 'n', value: { value: '2' } }],
      },
    ]);
  });
});

describe('a computed field', () => {
  test.each([
    ['record.hours * 2 > LIMIT', false],
    ['record.cost > 1 && record.steps.exists(s, s.cost > 1)', false],
    ['record.owner == record.createdBy', false],
    ['record.due < today', true],
    ['record.owner.active', true],
    ['Project.size() > 1', true],
    ['record.late', true],
    ['link(record) != null', true],
    ['record.children.size() > 0', true],
    ['record.rows.exists(r, r.isActive)', true],
  ])('%s is virtual: %s', (compute, virtual) => {
    const field = fieldOf(`a: { type: boolean, compute: "${compute}" }
late: { type: boolean, compute: record.createdAt < now }
parent: { type: ref, to: Task }
children: { type: related, from: Task.parent }
rows:
  type: lines
  fields: { who: { type: ref, to: User }, isActive: { type: boolean, compute: line.who.active } }`);
    expect(field.virtual ?? false).toBe(virtual);
  });

  testFaults(inPart('field'), [
    [
      'circular',
      'a: { type: integer, compute: «record.b» }\nb: { type: integer, compute: record.a }',
    ],
    ['circular', 'p: { type: ref, to: Task }\na: { type: integer, compute: «record.p.a + 1» }'],
    ['not-in-scope', 'a: { type: text, compute: «user».name }'],
    ['not-in-scope', 'a: { type: text, compute: «before».title }'],
    ['type-mismatch', 'a: { type: date, compute: «record.hours» }'],
    ['misplaced-key', 'a: { type: date, compute: today, «unique»: true, «required»: true }'],
  ]);

  test('may not build on an endless chain', () => {
    const chain = Array.from({ length: 200 }, (_, n) => {
      return `f${n}: { type: integer, compute: record.${n < 199 ? `f${n + 1}` : 'cost'} }`;
    });
    const codes = load(tasks({ field: chain.join('\n') })).diagnostics.map(({ code }) => code);
    expect([...new Set(codes)]).toEqual(['too-large']);
  });
});

describe('an entity', () => {
  testFaults(inPart('task'), [
    ['invalid-value', 'number: T-«{month}»-{000}'],
    ['invalid-value', 'number: «T-{year}»'],
    ['invalid-value', 'number: «T-{00}-{00}»'],
    ['wrong-shape', 'unique: «[title, due]»', '[[room, day]]'],
    ['unknown-field unsuitable-field', 'unique: [[«titel», «steps»]]'],
    ['not-in-scope', 'title: "{{ «user».name }}"'],
    ['taken-as-text', 'title: «=record.title»'],
    ['taken-as-text', 'title: «record.title»', '"{{ record.title }}"'],
    ['taken-as-text', 'title: «notes»', '"{{ record.notes }}"'],
    ['taken-as-text', 'title: «=LIMIT»', '"{{ LIMIT }}"'],
    ['taken-as-text', 'title: "{{ record.title }} on «{record.due}»"', '`{{ record.due }}`'],
  ]);

  test.each([
    { task: 'title: "notes"' },
    { task: 'title: Task {draft}' },
    { field: 'a: { type: text, default: "LIMIT" }' },
    { field: 'a: { type: text, default: today }' },
    { field: 'a: { type: choice, options: [LIMIT], default: LIMIT }' },
  ])('keeps text that is meant as text: %j', (more) => {
    expect(load(tasks(more)).diagnostics).toEqual([]);
  });

  test('is titled by its number, else its first text field, else its label', () => {
    expect(taskWith({ task: 'number: T-{000}' }).title[0].source).toBe('record.number');
    expect(taskWith({}).title[0].source).toBe('record.title');
    const { entities } = modelOf('entities: { TimeEntry: { fields: { day: date } } }');
    expect(entities[0]).toMatchObject({ title: ['Time entry'], plural: 'Time entries' });
  });

  test('keeps only combinations in unique', () => {
    const task = taskWith({ task: 'unique: [[title], [owner, due]]' });
    expect(task.unique).toEqual([['owner', 'due']]);
    expect(named(task.fields, 'title').unique).toBe(true);
  });
});
