import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasStates } from '../../../src/core/model/lifecycle.ts';
import { contextOf } from '../../../src/engine/context.ts';
import { storeUpload } from '../../../src/engine/files/storage.ts';
import { allRows } from '../../../src/store/rows.ts';
import { mcpClient } from '../../integration/support.js';
import { holderOf } from '../../outside/support.js';
import { ROOT } from '../../support/available.js';
import { liveEvents } from '../support/events.js';
import { isWritable, Reference } from './reference.js';

const PDF = Buffer.from('%PDF-1.4 example');
const PNG = readFileSync(join(ROOT, 'examples/hiring/files/acme.png'));

export const isFile = ({ type }) => type === 'file' || type === 'files';
export const isMarked = (field) => isWritable(field) && /text$/.test(field.type) && !field.pattern;

/** A word that is planted in one field, so that a search for it asks about that field alone. */
export const markerOf = (entity, field) => `zq${entity.name}${field.name}qz`.toLowerCase();

async function readTables({ model, database }) {
  const tables = {};
  for (const entity of model.entities) {
    tables[entity.name] = [];
    for await (const row of allRows(database, model, entity)) tables[entity.name].push(row);
  }
  return tables;
}

/** Puts records into states by SQL, since no walk through a lifecycle would reach every pairing. */
export async function forceStates({ app }, stateOf) {
  const tables = await readTables(app);
  await app.database.transaction(async (transaction) => {
    for (const entity of app.model.entities.filter(hasStates)) {
      for (const [index, { id }] of tables[entity.name].entries()) {
        const sql = `UPDATE "${entity.name}" SET state = $1 WHERE id = $2`;
        await transaction.run(sql, [stateOf(entity.lifecycle.states, index).name, id]);
      }
    }
    // Nothing may move while it is compared.
    for (const table of ['nf_timers', 'nf_outbox']) await transaction.run(`DELETE FROM ${table}`);
  });
}

async function plantingFor({ app }, entity, field, view) {
  const upload = async (path, { accept } = field) => {
    const [name, bytes] =
      !accept || /pdf/.test(accept) ? ['planted.pdf', PDF] : ['planted.png', PNG];
    const file = { entity, field: path, name, content: [bytes] };
    return (await storeUpload(contextOf(app, 'system'), file)).id;
  };
  if (isMarked(field)) return `${view[field.name] ?? ''} ${markerOf(entity, field)}`;
  if (isFile(field)) return field.type === 'file' ? upload(field.name) : [await upload(field.name)];
  const cell = field.fields?.find(({ type }) => type === 'file');
  if (!cell) return undefined;
  const file = await upload(`${field.name}.${cell.name}`, cell);
  return view[field.name].map(({ id }) => ({ id, [cell.name]: file }));
}

/** Gives each record its markers and files, wherever the application takes them. */
export async function plant(site) {
  await forceStates(
    site,
    (states) => states.find(({ editable }) => editable === true) ?? states[0],
  );
  for (const entity of site.app.model.entities) {
    for (const view of (await site.system.list(entity.name, { limit: 200 })).items) {
      for (const field of entity.fields.filter(isWritable)) {
        const value = await plantingFor(site, entity, field, view);
        if (value === undefined) continue;
        await site.system.update(entity.name, view.id, { [field.name]: value }).catch((error) => {
          if (error.name !== 'Refusal') throw error;
        });
      }
    }
  }
}

/** A visitor, the demo's people, and for each assignable role a newcomer who holds it alone, and the holders of links. */
export async function castOf(site) {
  for (const { name } of site.app.model.roles.filter((role) => !role.heldThrough && !role.byLink))
    await site.person(`New.${name}`, name === 'public' ? [] : [name]);
  const cast = [];
  for (const person of [null, ...(await readTables(site.app)).User.filter((row) => row.active)]) {
    const http = await site.http(person);
    cast.push({
      id: person?.id,
      name: person?.email ?? 'a visitor',
      role: person ? person.roles.join('+') : 'visitor',
      http,
      mcp: person && (await mcpClient(http)),
      events: await liveEvents(http),
    });
  }
  for (const { name: role, byLink } of site.app.model.roles.filter((it) => it.byLink)) {
    for (const { id: record } of (await readTables(site.app))[byLink.entity].slice(1, 3)) {
      const http = await holderOf(site, role, record);
      cast.push({ name: `a link to ${record}`, role, link: { role, record }, http, events: [] });
    }
  }
  return cast;
}

/** The records as they are now, and each actor with the reference's view of them. */
export async function sceneOf(site, cast) {
  const { app } = site;
  const [tables, { now, today }] = [await readTables(app), contextOf(app, 'system')];
  const views = new Map();
  for (const { name } of app.model.entities) {
    for (const view of (await site.system.list(name, { limit: 200 })).items)
      views.set(view.id, view);
  }
  const actors = cast.map((actor) => {
    const person = tables.User.find(({ id }) => id === actor.id) ?? null;
    return { ...actor, reference: new Reference(app, tables, { now, today }, person, actor.link) };
  });
  return { app, tables, views, actors };
}
