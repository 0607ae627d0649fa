import { describe, expect, test } from 'vitest';
import { expectMarked, inPart, modelOf, named, tasks, testFaults } from './support.js';

describe('a rule', () => {
  testFaults(inPart('rule'), [
    ['missing-key', '«a»: { error: NO }'],
    ['misplaced-key', 'a: { check: "true", «never»: "true" }'],
    ['unknown-error', 'a: { check: "true", error: «N0» }', '`NO`'],
    ['unknown-field', 'a: { check: "true", field: «hour» }'],
    ['unknown-action', 'a: { on: [«finsh»], check: input.why != null }'],
    ['unknown-action', 'a: { on: [«read»], check: "true" }'],
    ['not-in-scope', 'a: { on: [finish, update], check: «input».why != null }'],
    ['before-equality', 'a: { check: «before.title == record.title» }'],
  ]);

  test('sees the input that all its transitions share', () => {
    const spec = (check) =>
      tasks({
        transition: 'drop: { from: open, input: { why: text, who: text } }',
        rule: `a: { on: [drop, finish], check: ${check} != null, field: why }`,
      });
    const [rule] = named(modelOf(spec('input.why')).entities, 'Task').rules;
    expect(rule).toMatchObject({ on: ['drop', 'finish'], field: 'why' });
    expectMarked(spec('input.«who»'), ['unknown-field']);
  });

  test('may be about User', () => {
    const { entities } = modelOf(
      tasks({ rules: 'User: { a: { check: record.name.size() > 1 } }' }),
    );
    expect(named(entities, 'User').rules).toHaveLength(1);
  });
});

describe('an error', () => {
  const rule = 'a: { check: "true", error: BIG }';
  testFaults(inPart('error'), [
    ['invalid-name', '«tooBig»: { message: A }', '`TOO_BIG`'],
    ['wrong-shape', 'BIG: «Too big»'],
    ['invalid-value', 'BIG: { message: A, status: «200» }'],
    ['invalid-value', 'FORBIDDEN: { message: A, status: «404» }'],
    ['unknown-name', 'BIG: { message: "Over {{ «LIMT» }}" }'],
    ['not-in-scope', 'BIG: { message: "{{ «record».title }}" }'],
  ]);

  test('sees the record only when the rules of one entity use it', () => {
    const error = (record) => `BIG: { message: "{{ ${record}.hours }} is over {{ LIMIT }}" }`;
    const { errors } = modelOf(tasks({ rule, error: error('record') }));
    expect(named(errors, 'BIG')).toMatchObject({
      status: 422,
      message: [{ source: 'record.hours' }, ' is over ', { root: { value: '8' } }],
    });
    const rules = `Project: { ${rule} }`;
    expectMarked(tasks({ rule, rules, error: error('«record»') }), ['not-in-scope']);
  });

  test('that is built in keeps its status', () => {
    const { errors } = modelOf(tasks({ error: 'STALE: { message: Reload. }' }));
    expect(named(errors, 'STALE').status).toBe(412);
  });
});

describe('a role', () => {
  testFaults(inPart('role'), [
    ['unknown-role', 'a: { includes: [«membr»] }'],
    ['circular', 'a: { includes: [member, «b»] }\nb: { includes: [a] }'],
    ['circular', 'a: { includes: [«a»] }'],
    ['invalid-value', 'a: { signUp: true, «includes»: [admin] }'],
    ['invalid-value', 'public: { «includes»: [a] }\na: { includes: [admin] }'],
    ['misplaced-key', 'admin: { «signUp»: true }'],
  ]);
  testFaults(inPart('grant'), [
    ['unknown-entity', '{ entity: «Tasks», can: [finish], where: record.urgent }'],
    ['unknown-action', '{ entity: Task, can: [read, «finsh»] }', '`finish`'],
    ['empty-value', '{ entity: Task, can: «[]» }'],
    ['empty-value', '{ entity: Task, can: [read], «where»: }'],
    ['empty-value', '{ entity: Task, can: [read], «fields»: }'],
    ['not-for-user', '{ entity: User, can: [«create», «delete», «import»] }'],
    ['unsuitable-field', '{ entity: User, can: [read, update], fields: [name, «roles»] }'],
    ['unsuitable-field', '{ entity: Task, can: [update], fields: [«cost», «state»] }'],
    ['unsuitable-field', '{ entity: Task, can: [read], except: [«state»] }'],
    ['unknown-field', '{ entity: Task, can: [read], except: [«note»] }'],
    ['misplaced-key', '{ entity: Task, can: [read], fields: [title], «except»: [due] }'],
    ['unknown-option', `{ entity: Task, can: [read], where: "«'public'» in user.roles" }`],
  ]);

  test('includes what its included roles include', () => {
    const { roles, entities } = modelOf(
      tasks({ role: 'b: { includes: [a] }\na: { includes: [member, public] }' }),
    );
    expect(named(roles, 'b').includes).toEqual(['a', 'member']);
    const { options } = named(named(entities, 'User').fields, 'roles');
    expect(options.map(({ value }) => value)).toEqual(['member', 'b', 'a', 'admin']);
  });

  test('that is built in takes grants, and except is resolved', () => {
    const role = 'public: { grants: [{ entity: Project, can: read, except: [lead, createdBy] }] }';
    const { roles } = modelOf(tasks({ role }));
    expect(roles.map(({ name }) => name)).toEqual(['member', 'public', 'admin']);
    expect(roles[1].grants[0].fields.join()).toBe(
      'id,version,createdAt,updatedAt,updatedBy,name,tasks',
    );
  });
});
