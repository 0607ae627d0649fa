import type { RECORD_ROUTES } from '../../core/api/routes/records.ts';
import { addComment, readComments } from '../../engine/comments.ts';
import { showRecord } from '../../engine/guidance/show-record.ts';
import { readHistory } from '../../engine/read/history.ts';
import { listRecords } from '../../engine/read/list.ts';
import { searchEverywhere } from '../../engine/read/overview.ts';
import { readTotals } from '../../engine/read/totals.ts';
import { formAt } from '../../engine/screens/form.ts';
import { type Command, write } from '../../engine/write/write.ts';
import type { ApiRequest } from '../http/api-request.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Input } from '../http/input.ts';

type WriteInput = Pick<
  Input<'PATCH /api/records/:entity/:id'>,
  'query' | 'versions' | 'idempotency'
>;

function run({ app, context }: ApiRequest, input: WriteInput, command: Command) {
  const { versions, query, idempotency } = input;
  return write(app, context.actor, command, { versions, dryRun: query.dryRun, idempotency });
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
    const form = formAt(call.context, entity, query.form);
    return run(call, input, { action: 'create', entity, values, form });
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
