import { expect } from 'vitest';
import { inboxEvent, recordEvent } from '../../../src/engine/change-events.ts';
import { eventually } from '../../support/receivers.js';
import { isFile, isMarked, markerOf } from './stage.js';

// Each function compares one way of reading with the reference, through `table.compare`.

const SINGLE_EVENTS = 20;

export const fieldsOf = (view) =>
  Object.keys(view)
    .filter((name) => !name.startsWith('_'))
    .sort();
const idsOf = (items) => items.map(({ id }) => id).sort();
const readable = ({ tables }, { reference }, entity, action) =>
  tables[entity.name].filter((row) => reference.shown(entity, row, action).length > 0);

export async function compareLists(table, scene, actor, entity) {
  const { reference, http, mcp } = actor;
  const found = { API: (await http.get(`/api/records/${entity.name}`, { limit: 200 })).body };
  if (mcp && reference.has(entity, 'read'))
    found.MCP = await mcp.use(`list${entity.name}`, { limit: 200 });
  for (const [path, { items = [], code }] of Object.entries(found)) {
    const refusal = reference.has(entity, 'read') ? undefined : 'FORBIDDEN';
    table.compare(path, [actor, entity, undefined, 'list'], code, refusal);
    for (const row of scene.tables[entity.name]) {
      const view = items.find(({ id }) => id === row.id);
      const fields = reference.shown(entity, row).sort();
      const expected = fields.length > 0 ? { fields, can: reference.can(entity, row) } : undefined;
      const observed = view && { fields: fieldsOf(view), can: view._can };
      table.compare(path, [actor, entity, row, 'list'], observed, expected);
    }
  }
}

export async function compareExport(table, scene, actor, entity) {
  const { reference, http } = actor;
  const { body } = await http.get(`/api/export/${entity.name}`, { format: 'json' });
  if (!reference.has(entity, 'export') || !reference.has(entity, 'read'))
    return table.compare('export', [actor, entity, undefined, 'export'], body.code, 'FORBIDDEN');
  for (const row of scene.tables[entity.name]) {
    const observed = fieldsOf(body.find(({ id }) => id === row.id) ?? {});
    const expected = reference.shown(entity, row, 'export').sort();
    table.compare('export', [actor, entity, row, 'export'], observed, expected);
  }
}

export async function compareSearch(table, scene, actor, entity) {
  for (const field of entity.fields.filter(isMarked)) {
    const q = markerOf(entity, field);
    const holdsMarker = (row) =>
      actor.reference.shown(entity, row).some((name) => String(row[name]).includes(q));
    const expected = idsOf(scene.tables[entity.name].filter(holdsMarker));
    const cell = [actor, entity, undefined, `search ${field.name}`];
    if (!table.wants(cell, expected.length > 0)) continue;
    const listed = await actor.http.get(`/api/records/${entity.name}`, { q, limit: 200 });
    table.compare('search', cell, idsOf(listed.body.items ?? []), expected);
    // The search across entities gives twenty, and leaves out people known by name alone.
    const { items } = (await actor.http.get('/api/search', { q })).body;
    const own = items.filter((item) => item.entity === entity.name);
    if (items.length < 20 && entity.name !== 'User')
      table.compare('search', cell, idsOf(own), expected);
    // A record is also found by one that it refers to, if both that and the reference can be read.
    const isJustified = (item) => {
      const holder = scene.app.model.entities.find(({ name }) => name === item.entity);
      const row = scene.tables[item.entity].find(({ id }) => id === item.id);
      const shown = actor.reference.shown(holder, row).flatMap((name) => row[name]);
      return shown.some((value) => expected.includes(value));
    };
    table.compare('search', cell, idsOf(items), idsOf(items.filter(isJustified)));
  }
}

export async function compareFiles(table, scene, actor, entity) {
  const filesIn = (holder, field) => {
    const held = [holder[field.name] ?? []].flat();
    if (isFile(field)) return held;
    return (field.fields ?? []).flatMap((cell) => held.flatMap((line) => filesIn(line, cell)));
  };
  for (const row of scene.tables[entity.name]) {
    for (const field of entity.fields) {
      const [file] = filesIn(row, field);
      const isShown = file && actor.reference.shown(entity, row).includes(field.name);
      const cell = [actor, entity, row, `download ${field.name}`];
      // Where files are few, the sample might hold none.
      if (!file || (table.counts.files && !table.wants(cell, isShown))) continue;
      const { status, body } = await actor.http.get(`/api/files/${file}`);
      table.compare(
        'files',
        cell,
        status === 200 ? 'permitted' : body.code,
        isShown ? 'permitted' : 'NOT_FOUND',
      );
    }
  }
}

export async function compareTools(table, { app }, actor) {
  const expected = app.model.entities.flatMap((entity) => {
    const { name } = entity;
    const transitions = entity.lifecycle?.transitions ?? [];
    const hasLinks = app.model.roles.some(({ byLink }) => byLink?.entity === name);
    const tools = {
      read: [`list${name}`, `read${name}`, `history${name}`, `totals${name}`],
      create: `create${name}`,
      update: [`update${name}`, ...(hasLinks ? [`countLinks_${name}`, `revokeLinks_${name}`] : [])],
      delete: `delete${name}`,
      comment: [`listComments_${name}`, `addComment_${name}`],
      ...Object.fromEntries(transitions.map((it) => [it.name, `do${name}_${it.name}`])),
    };
    const has = (action) => actor.reference.has(entity, action);
    const offered = Object.keys(tools).filter((it) => has(it) && (it === 'create' || has('read')));
    return offered.flatMap((action) => tools[action]);
  });
  const roles = actor.reference.person.roles;
  if (
    app.model.constants.some(({ editableBy }) => editableBy?.some((role) => roles.includes(role)))
  )
    expected.push('getConstants', 'editConstants');
  const cell = [actor, { name: 'everything' }, undefined, 'list tools'];
  table.compare('MCP', cell, (await actor.mcp.names()).sort(), [...expected, 'search'].sort());
}

/** Announces a change to every record, as a write does, and notes who hears of which. */
export async function compareLiveUpdates(table, scene) {
  const { app, actors, tables } = scene;
  const people = actors.filter(({ id }) => id);
  // Events keep their order, so once a later one is in, the earlier ones are.
  async function catchUp() {
    const inboxes = ({ events }) => events.filter(({ kind }) => kind === 'inbox').length;
    const before = people.map(inboxes);
    for (const { id } of people) app.database.publish(inboxEvent(id));
    await eventually(() => expect(people.filter((it, n) => inboxes(it) === before[n])).toEqual([]));
  }
  await catchUp();
  await catchUp();
  for (const { events } of actors) events.length = 0;
  const longest = Math.max(...Object.values(tables).map((rows) => rows.length));
  for (let start = 0; start < longest; start += SINGLE_EVENTS) {
    for (const [name, rows] of Object.entries(tables)) {
      for (const { id } of rows.slice(start, start + SINGLE_EVENTS))
        app.database.publish(recordEvent(name, id));
    }
    await catchUp();
  }
  await catchUp();
  for (const actor of actors) {
    for (const entity of app.model.entities) {
      const heard = idsOf(actor.events.filter((event) => event.entity === entity.name));
      const expected = actor.id ? idsOf(readable(scene, actor, entity)) : [];
      table.compare('live updates', [actor, entity, undefined, 'hear'], heard, expected);
    }
  }
}
