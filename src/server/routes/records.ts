import type { RECORD_ROUTES } from '../../core/api/routes/records.ts';
import { refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import { contentOf, createsRecord, screensOf } from '../../core/model/screen-kinds.ts';
import { addComment, readComments } from '../../engine/comments.ts';
import { showRecord } from '../../engine/guidance/show-record.ts';
import { readHistory } from '../../engine/read/history.ts';
import { listRecords } from '../../engine/read/list.ts';
import { searchEverywhere } from '../../engine/read/overview.ts';
import { readTotals } from '../../engine/read/totals.ts';
import { type Command, type WriteOptions, write } from '../../engine/write/write.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Input } from '../http/input.ts';

type WriteInput = Pick<
  Input<'PATCH /api/records/:entity/:id'>,
  'query' | 'versions' | 'idempotency'
>;

function run(
  { app, context }: ApiRequest,
  input: WriteInput,
  command: Command,
  done?: WriteOptions['done'],
) {
  const { versions, query, idempotency } = input;
  return write(app, context.actor, command, { versions, dryRun: query.dryRun, idempotency, done });
}

/** The closing words of the form screen that a create names. */
function doneOf({ app }: ApiRequest, entity: Entity, route: string | undefined) {
  if (route === undefined) return undefined;
  const screen = screensOf(app.model.screens, entity.name).find((it) => it.route === route);
  if (screen && createsRecord(screen)) return contentOf(screen).done;
  throw refusal('BAD_REQUEST', (m) => m.requests.noSuchForm(entity.name), 'form');
}

/** MCP tools run these too, so they read nothing of the HTTP request but through their input. */
export const RECORD_HANDLERS: Handlers<typeof RECORD_ROUTES> = {
  'GET /api/records/:entity': ({ context }, { entity, query }) =>
    listRecords(context, entity, query),
  'GET /api/records/:entity/:id': ({ context }, { entity, params }) =>
    showRecord(context, entity, params.id),
  'GET /api/records/:entity/:id/history': ({ context }, { entity, params, query }) =>
    readHistory(context, entity, params.id, query),
  'POST /api/records/:entity'(call, input) {
    const { entity, body: values, query } = input;
    return run(call, input, { action: 'create', entity, values }, doneOf(call, entity, query.form));
  },
  'PATCH /api/records/:entity/:id'(call, input) {
    const { entity, params, body: values } = input;
    return run(call, input, { action: 'update', entity, id: params.id, values });
  },
  async 'DELETE /api/records/:entity/:id'(call, input) {
    await run(call, input, { action: 'delete', entity: input.entity, id: input.params.id });
  },
  'POST /api/records/:entity/:id/actions/:transition'(call, input) {
    const { entity, params, body: values } = input;
    const { id, transition } = params;
    return run(call, input, { action: 'transition', entity, id, transition, values });
  },
  'GET /api/records/:entity/:id/comments': ({ context }, { entity, params, query }) =>
    readComments(context, entity, params.id, query),
  'POST /api/records/:entity/:id/comments': (
    { app, context },
    { entity, params, body, idempotency },
  ) => addComment(app, context.actor, entity, params.id, body.text, idempotency),
  'GET /api/totals/:entity': ({ context }, { entity, query }) => readTotals(context, entity, query),
  'GET /api/search': ({ context }, { query }) => searchEverywhere(context, query.q ?? ''),
};
