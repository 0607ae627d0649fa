import { stringify } from 'csv-stringify/sync';
import { fieldsOf } from './reads.js';
import { isWritable } from './reference.js';
import { isFile } from './stage.js';

// Each action is tried by the API and by MCP, writes as dry runs. One that gets past access counts
// as permitted, even if a rule or a missing input then refuses it.

const BARS = ['NOT_FOUND', 'FORBIDDEN', 'WRONG_STATE'];
const FAILURES = ['BAD_REQUEST', 'UNAUTHENTICATED', 'RATE_LIMITED', 'INTERNAL', 'UNAVAILABLE'];
const UNKNOWN_TOOL = -32602;

/** An effect may find another record in the wrong state. Its refusal then names another transition. */
const isOfEffect = ({ code, errors }, transition) =>
  code === 'WRONG_STATE' &&
  transition?.effects.length > 0 &&
  !errors[0].message.includes(transition.label);

const verdictOn =
  (transition) =>
  (answer = {}) =>
    answer.errors && [...BARS, ...FAILURES].includes(answer.code) && !isOfEffect(answer, transition)
      ? answer.code
      : 'permitted';

/** Gives what the API answered. */
async function tryBoth(table, cell, expected, { action, request, tool }) {
  const [{ http, mcp, reference }, entity] = cell;
  const verdictOf = verdictOn(entity.lifecycle?.transitions.find(({ name }) => name === action));
  const { body } = await http.send(...request);
  const isOffered = [action, action === 'create' ? action : 'read'].every((it) =>
    reference.has(entity, it),
  );
  table.compare('API', cell, verdictOf(body), expected);
  const byTool = await mcp?.use(...tool).then(verdictOf, (error) => {
    if (error.code !== UNKNOWN_TOOL) throw error;
    return 'not offered';
  });
  if (mcp) table.compare('MCP', cell, byTool, isOffered ? expected : 'not offered');
  return body;
}

function* attemptsOn(entity, view) {
  const [{ name }, { id }] = [entity, view];
  const path = `/api/records/${name}/${id}`;
  const reading = (label, action, suffix, tool) => ({
    label,
    action,
    request: ['GET', path + suffix],
    tool: [tool + name, { id }],
  });
  const writing = (action, method, suffix, tool, values) => ({
    label: action,
    action,
    request: [method, `${path}${suffix}?dryRun=true`, values],
    tool: [tool, { id, dryRun: true, ...(values && { values }) }],
  });
  yield reading('read', 'read', '', 'read');
  yield reading('history', 'read', '/history', 'history');
  yield reading('comments', 'comment', '/comments', 'listComments_');
  yield {
    label: 'comment',
    action: 'comment',
    request: ['POST', `${path}/comments`, { text: 'Noted' }],
    tool: [`addComment_${name}`, { id, values: { text: 'Noted' } }],
  };
  yield writing('delete', 'DELETE', '', `delete${name}`);
  for (const { name: field } of entity.fields.filter(isWritable)) {
    const attempt = writing('update', 'PATCH', '', `update${name}`, { [field]: view[field] });
    yield { ...attempt, label: `update ${field}`, field };
  }
  for (const { name: action } of entity.lifecycle?.transitions ?? [])
    yield writing(action, 'POST', `/actions/${action}`, `do${name}_${action}`);
}

export async function compareActions(table, { tables, views }, actor, entity) {
  for (const row of tables[entity.name]) {
    const shown = actor.reference.shown(entity, row).sort();
    for (const attempt of attemptsOn(entity, views.get(row.id))) {
      const { label, action, field } = attempt;
      const cell = [actor, entity, row, label];
      const expected = actor.reference.verdict(entity, row, action, field);
      if (!table.wants(cell, expected)) continue;
      const body = await tryBoth(table, cell, expected, attempt);
      if (label === 'read' && body.id) table.compare('API', cell, fieldsOf(body), shown);
      if (label === 'history' && body.items) {
        const changed = body.items.flatMap(({ changes }) => Object.keys(changes));
        const past = actor.reference.shown(entity, row, 'history');
        const beyond = changed.filter((name) => !past.includes(name));
        table.compare('API', cell, [body.items.length > 0, beyond], [past.length > 0, []]);
      }
    }
  }
}

const isCopied = (field) => isWritable(field) && !isFile(field) && !field.when;

/** What a person would type to make a record like this one, with one line at most. */
function copyOf(fields, view) {
  const copy = (field, value) => {
    if (field.fields)
      return value.slice(0, 1).map((line) => copyOf(field.fields.filter(isCopied), line));
    if (Array.isArray(value)) return value.map((item) => item.id ?? item);
    return field.unique && typeof value === 'string' ? `x${value}` : (value?.id ?? value);
  };
  return Object.fromEntries(fields.map((field) => [field.name, copy(field, view[field.name])]));
}

function csvOf(values) {
  const cells = Object.entries(values).flatMap(([name, value]) =>
    typeof value[0] === 'object'
      ? Object.entries(value[0]).map(([cell, held]) => [`${name}.${cell}`, held])
      : [[name, value]],
  );
  return stringify([0, 1].map((side) => cells.map((cell) => [cell[side]].flat().join('; '))));
}

/** Tries to create, and to import, the least of each record, and that with each further field. */
export async function compareCreation(table, { tables, views }, actor, entity) {
  const { name } = entity;
  for (const row of tables[name]) {
    const filled = entity.fields.filter(
      (it) => isCopied(it) && [row[it.name] ?? []].flat().length > 0,
    );
    for (const further of filled) {
      const fields = filled.filter(
        (it) => it === further || (it.required && !it.default) || (it.min && it.fields),
      );
      const values = copyOf(fields, views.get(row.id));
      const [creating, importing] = [['create'], ['create', 'import']].map((actions) =>
        actor.reference.creation(entity, row, Object.keys(values), actions),
      );
      const cell = [actor, entity, undefined, `create with ${further.name}`];
      if (!table.wants(cell, creating)) continue;
      const created = await tryBoth(table, cell, creating, {
        action: 'create',
        request: ['POST', `/api/records/${name}?dryRun=true`, values],
        tool: [`create${name}`, { values, dryRun: true }],
      });
      const response = await fetch(`${actor.http.url}/api/import/${name}?dryRun=true&name=a.csv`, {
        method: 'POST',
        headers: {
          'content-type': 'application/octet-stream',
          ...(actor.http.token && { authorization: `Bearer ${actor.http.token}` }),
        },
        body: csvOf(values),
      });
      const answer = (await response.text()).trim().split('\n').at(-1);
      const isTaken = JSON.parse(answer).report?.outcome === 'checked';
      const isDue = Boolean(actor.id && created.id) && importing === 'permitted';
      table.compare(
        'import',
        cell,
        isTaken ? 'permitted' : 'FORBIDDEN',
        isDue ? 'permitted' : 'FORBIDDEN',
        answer,
      );
    }
  }
}
