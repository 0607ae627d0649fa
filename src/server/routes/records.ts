import { refusal } from '../../core/errors.ts';
import { getRecord } from '../../engine/read/get.ts';
import { readHistory } from '../../engine/read/history.ts';
import { listRecords } from '../../engine/read/list.ts';
import type { Outcome } from '../../engine/write/idempotency.ts';
import { type Command, type WriteOptions, write } from '../../engine/write/write.ts';
import { type Call, PAGE_QUERY, type Route } from '../http/call.ts';
import { idempotencyOf } from '../http/idempotency.ts';

function versionsOf(header: string | undefined): number[] | undefined {
  if (header === undefined || header.trim() === '*') return undefined;
  // A proxy that compresses may have weakened the tag.
  const tags = header.split(',').map((tag) => /^\s*(?:(?:W\/)?"([^"]*)"|(\d+))\s*$/.exec(tag));
  if (tags.includes(null))
    throw refusal('BAD_REQUEST', '`If-Match` holds the quoted version, such as "3".');
  return tags.map((tag) => Number(tag?.[1] ?? tag?.[2]));
}

function optionsOf(call: Call): WriteOptions {
  return {
    versions: versionsOf(call.request.headers['if-match']),
    dryRun: call.flag('dryRun'),
    idempotency: idempotencyOf(call),
  };
}

function tagged(call: Call, outcome: Outcome): Outcome {
  if ('version' in outcome) call.reply.header('etag', `"${outcome.version}"`);
  return outcome;
}

async function run(call: Call, command: Command, more?: WriteOptions): Promise<Outcome> {
  return tagged(
    call,
    await write(call.app, call.context.actor, command, { ...optionsOf(call), ...more }),
  );
}

/** The closing words of the form screen that a create names. */
function doneOf(call: Call) {
  const route = call.query('form');
  if (route === undefined) return undefined;
  const screen = call.app.model.screens.find((candidate) => candidate.route === route);
  if (screen?.kind === 'form' && screen.entity === call.entity.name) return screen.done;
  throw refusal('BAD_REQUEST', `There is no form for ${call.entity.name} at that route.`, 'form');
}

const [ALL, ONE] = ['/api/records/:entity', '/api/records/:entity/:id'];
const writes = { stores: true, query: ['dryRun'] };

export const RECORD_ROUTES: Route[] = [
  {
    method: 'GET',
    path: ALL,
    query: ['where', 'q', 'sort', 'count', ...PAGE_QUERY],
    handle(call) {
      const [where, q, sort] = [call.query('where'), call.query('q'), call.query('sort')];
      return listRecords(call.context, call.entity, {
        where,
        q,
        sort,
        count: call.flag('count'),
        ...call.page,
      });
    },
  },
  {
    method: 'POST',
    path: ALL,
    stores: true,
    query: ['dryRun', 'form'],
    async handle(call) {
      const outcome = await run(
        call,
        { action: 'create', entity: call.entity, values: call.body },
        { done: doneOf(call) },
      );
      call.reply.code(201).header('location', `/api/records/${call.entity.name}/${outcome.id}`);
      return outcome;
    },
  },
  {
    method: 'GET',
    path: ONE,
    handle: async (call) => tagged(call, await getRecord(call.context, call.entity, call.id)),
  },
  {
    method: 'PATCH',
    path: ONE,
    ...writes,
    handle: (call) =>
      run(call, { action: 'update', entity: call.entity, id: call.id, values: call.body }),
  },
  {
    method: 'DELETE',
    path: ONE,
    ...writes,
    handle: async (call) =>
      void (await run(call, { action: 'delete', entity: call.entity, id: call.id })),
  },
  {
    method: 'POST',
    path: `${ONE}/actions/:transition`,
    ...writes,
    handle: (call) =>
      run(call, {
        action: 'transition',
        entity: call.entity,
        id: call.id,
        transition: call.param('transition'),
        values: call.body,
      }),
  },
  {
    method: 'GET',
    path: `${ONE}/history`,
    query: PAGE_QUERY,
    handle: (call) => readHistory(call.context, call.entity, call.id, call.page),
  },
];
