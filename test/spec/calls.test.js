import { describe, expect, test } from 'vitest';
import { loadSpecification } from '../../src/spec/load.ts';
import { folderWith, inPart, modelOf, tasks, testFaults } from './support.js';

const constant = 'BASE: https://example.com/v1';
const call = (keys) => tasks({ constant, call: `a: { on: [Task.create, Task.finish], ${keys} }` });
const actionOf = (keys) => modelOf(call(keys)).calls[0].triggers[0].action;
const NOTIFY = 'notify: { to: =user, subject: Hello }';
const HTTP = 'http: { url: "https://example.com" }';

describe('a call', () => {
  testFaults(inPart('call'), [
    ['missing-key', '«a»: { on: Task.create }'],
    ['invalid-value', `a: { on: [«Task»], ${NOTIFY} }`],
    ['unknown-entity unknown-event', `a: { on: [«Tsk».create, Task.«finsh»], ${NOTIFY} }`],
    [
      'misplaced-key',
      `a: { on: Task.delete, ${HTTP}, «failure»: { do: finish, input: { why: A } } }`,
    ],
    ['unknown-field', `a: { on: [Task.create, Project.create], when: record.«urgent», ${NOTIFY} }`],
  ]);
  testFaults(call, [
    ['not-in-scope', `when: «input».why != null, ${NOTIFY}`],
    ['misplaced-key', `${NOTIFY}, «http»: { url: "https://example.com" }`],
    ['invalid-value', 'notify: { to: «member», subject: A }', '{ role: member }'],
    ['invalid-value', 'notify: { to: { role: «public» }, subject: A }'],
    ['needs-quotes', 'notify: { to: [«=coalesce(record.owner, user)»], subject: A }'],
    ['unknown-role', 'notify: { to: [{ role: «boss» }], subject: A }'],
    ['type-mismatch', 'notify: { to: «=record.project», subject: A }'],
    ['not-in-scope', 'notify: { to: =user, subject: "{{ «env».KEY }}" }'],
    ['taken-as-text', `notify: { to: =user, subject: "No. «\${record.id}»" }`, '{{ record.id }}'],
    ['taken-as-text', 'http: { url: "https://example.com/«{record.id}»" }', '{{ record.id }}'],
    [
      'taken-as-text',
      `http: { url: "{{ BASE }}", headers: { A: "B «\${KEY}»" } }`,
      '{{ env.KEY }}',
    ],
    ['taken-as-text', 'http: { url: "{{ BASE }}", headers: { A: «env.KEY» } }', '{{ env.KEY }}'],
    ['taken-as-text', 'http: { url: "{{ BASE }}", body: { most: «LIMIT» } }', '`=LIMIT`'],
    ['unknown-transition', `${HTTP}, success: { do: «end» }`],
    ['missing-value', `${HTTP}, success: { do: «finish» }`],
    ['not-in-scope', `${HTTP}, success: { do: finish, input: { why: =«user».name } }`],
    ['invalid-value', 'code: { module: «../hooks.js» }'],
  ]);

  test('has one trigger for each event', () => {
    const text = tasks({
      call: `a: { on: [Task.finish, Project.comment, Task.finish], ${NOTIFY} }`,
    });
    const { triggers } = modelOf(text).calls[0];
    expect(triggers.map(({ entity, event }) => `${entity}.${event}`)).toEqual([
      'Task.finish',
      'Project.comment',
    ]);
  });

  test('notifies users, addresses and roles', () => {
    const { to } = actionOf('notify: { to: [=user, a@example.com, { role: admin }], subject: A }');
    expect(to).toMatchObject([
      { value: { source: 'user' } },
      { value: { root: { value: 'a@example.com' } } },
      { role: 'admin' },
    ]);
  });

  test('needs its module on disk', () => {
    const app = call('code: { module: ./lib/hooks.js, export: run }');
    const missing = loadSpecification(folderWith({ 'app.yaml': app }));
    expect(missing.diagnostics.map(({ code }) => code)).toEqual(['file-not-found']);
    const { model } = loadSpecification(folderWith({ 'app.yaml': app, 'lib/hooks.js': '' }));
    expect(model.calls[0].triggers[0].action).toEqual({
      kind: 'code',
      module: 'lib/hooks.js',
      export: 'run',
    });
  });
});

describe('a request', () => {
  testFaults(
    (url) => call(`http: { url: ${url} }`),
    [
      ['invalid-url', '«"{{ record.title }}/a"»'],
      ['invalid-url', '«"https://{{ record.title }}.example.com/"»'],
      ['invalid-url', '«"https://example.com{{ record.title }}"»'],
      ['invalid-url', '«"https://example.com:{{ record.cost }}/"»'],
      ['invalid-url', '«"https:///{{ record.title }}"»'],
      ['invalid-url', '«"{{ env.URL }}{{ record.title }}"»'],
      ['invalid-url', '«"{{ env.SCHEME }}://{{ record.title }}"»'],
      ['invalid-url', '«"{{ env.SCHEME }}//{{ record.title }}"»'],
      ['invalid-url', '«"ftp://example.com"»'],
      ['invalid-url', '«example.com/hook»'],
      ['not-in-scope', '"https://example.com/{{ «env.KEY + record.title» }}"'],
      ['unknown-field', '"{{ env.URL }}/{{ record.«titel» }}"'],
      ['type-mismatch', '"{{ env.URL }}/{{ «record.steps» }}"'],
    ],
  );
  testFaults(
    (keys) => call(`http: { url: "https://example.com", ${keys} }`),
    [
      ['invalid-value', 'method: «post»', '`POST`'],
      ['misplaced-key', 'method: GET, «body»: { a: 1 }'],
      ['invalid-name', 'headers: { «X Key»: a }'],
      ['reserved-name', 'headers: { «Idempotency-Key»: a }'],
      ['duplicate-name', 'headers: { X-Key: a, «x-key»: b }'],
      ['invalid-value', 'headers: { X-Key: «"a\\r\\nb: c"» }'],
      ['invalid-value', 'sign: «"{{ env.SECRET }}"»'],
      ['invalid-value', 'timeout: «10», attempts: «0»'],
      ['not-in-scope', 'body: { key: =«env».KEY }'],
    ],
  );

  test('holds constants as text, secrets by name and the rest as expressions', () => {
    const keys =
      'url: "{{ BASE }}/t/{{ record.id }}", headers: { Authorization: "Bearer {{env.KEY}}" }';
    expect(actionOf(`http: { ${keys} }`)).toMatchObject({
      method: 'POST',
      timeoutMilliseconds: 10_000,
      url: ['https://example.com/v1/t/', { source: 'record.id' }],
      headers: [{ name: 'Authorization', value: ['Bearer ', { env: 'KEY' }] }],
    });
  });

  test('keeps the kinds of the literals in its body', () => {
    const items = '1.50, "2", 007, true, null, 3d';
    const { body } = actionOf(`http: { url: "{{ env.URL }}", body: { a: [${items}] } }`);
    expect(
      body.entries[0].value.list.map(({ value: { root } }) => [root.type.kind, root.value]),
    ).toEqual([
      ['number', '1.5'],
      ['text', '2'],
      ['text', '007'],
      ['boolean', true],
      ['null', null],
      ['text', '3d'],
    ]);
  });
});
