import { narrowedTo, withinOf } from '../../core/access/actor.ts';
import type { ToolKey } from '../../core/api/routes.ts';
import { Refusal, refusal } from '../../core/errors.ts';
import type { Values } from '../../core/values/value.ts';
import { requireTexts } from '../../engine/client-arguments.ts';
import { entityNamed } from '../../engine/context.ts';
import { refusalForCaller } from '../../engine/error-overrides.ts';
import { requireCurrent } from '../../engine/revision.ts';
import { ApiRequest } from '../http/api-request.ts';
import type { AnyHandler, Handler } from '../http/handlers.ts';
import type { AnyInput } from '../http/input.ts';
import { missing, readValue, requireKnown } from '../http/validate.ts';
import { CONSTANT_HANDLERS } from '../routes/constants.ts';
import { LINK_HANDLERS } from '../routes/links.ts';
import { RECORD_HANDLERS } from '../routes/records.ts';
import type { Offer } from './tools.ts';

const TOOL_HANDLERS: { [Key in ToolKey]: Handler<Key> } = {
  ...LINK_HANDLERS,
  ...RECORD_HANDLERS,
  ...CONSTANT_HANDLERS,
};

/** Besides these, a tool takes the query parameters of its route. */
type Arguments = { id?: string; version?: number; values?: Values; within?: string };

/** What is inside `values` is left to the engine, which has the codes for it. */
function readArguments({ accepted, operation }: Offer, given: Values): Arguments {
  requireKnown(given, Object.keys(accepted), (m) => m.requests.unknownArgument);
  const read: Arguments = Object.fromEntries(
    Object.entries(given)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, readValue(name, accepted[name] ?? {}, value)]),
  );
  if (accepted.id && read.id === undefined) throw missing('id');
  // As `Client.comment` does, a tool calls a comment without text a bad request.
  if (operation.key === 'POST /api/records/:entity/:id/comments')
    requireTexts({ text: read.values?.text });
  return read;
}

/** An agent that was connected to one organisation cannot name another. */
function narrowed(call: ApiRequest, within: string): ApiRequest {
  const { site, context, request, reply } = call;
  if ((withinOf(context.actor) ?? within) !== within)
    throw refusal('BAD_REQUEST', (m) => m.input.otherWithin, 'within');
  return new ApiRequest(
    site,
    { ...context, actor: narrowedTo(context.actor, within) },
    request,
    reply,
  );
}

/** Runs the handler of a tool's route. One that gives nothing, as a deletion, gives `{ id }`. */
export async function invoke(message: ApiRequest, offer: Offer, given: Values): Promise<object> {
  const { key, entity, transition } = offer.operation;
  const { id = '', version, values = {}, within, ...query } = readArguments(offer, given);
  const call = within === undefined ? message : narrowed(message, within);
  const params = { entity: entity?.name ?? '', transition: transition?.name ?? '', id };
  const input: AnyInput = {
    params,
    query,
    body: values,
    get entity() {
      return entityNamed(call.app, params.entity);
    },
    versions: version === undefined ? undefined : [version],
    idempotency: undefined,
  };
  try {
    const handler = TOOL_HANDLERS[key as ToolKey] as AnyHandler;
    return (await handler(call, input)) ?? { id };
  } catch (error) {
    // A migration may have renamed a column under the query.
    if (!(error instanceof Refusal)) await requireCurrent(call.app);
    throw error instanceof Refusal ? await refusalForCaller(call.context, error) : error;
  }
}
