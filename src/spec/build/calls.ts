import { DATE, DATETIME, inputType, RESPONSE } from '../../core/expression/types.ts';
import { kindsIn, type OfKind } from '../../core/kinds.ts';
import type { Call, CodeCall, Trigger } from '../../core/model/call.ts';
import { CALL_KINDS, type CallAction, type CallKind } from '../../core/model/call-kinds.ts';
import { findNamed } from '../../core/model/model.ts';
import type { call, code } from '../keys/calls.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { askingEvents } from './asked-calls.ts';
import {
  type Context,
  chooseKey,
  extend,
  namedFrom,
  refuseKeys,
  resolve,
  type Scope,
  scopeOf,
} from './context.ts';
import { transitionCall } from './effects.ts';
import { splitAtDot } from './entity-outline.ts';
import { conditionOf } from './expressions.ts';
import { buildHttp } from './http.ts';
import { withSecretLinks } from './link-roles.ts';
import { buildNotify } from './notify.ts';
import { ownFilePath } from './own-files.ts';

type CallDraft = ValueOf<typeof call>;

const EVENTS = ['create', 'update', 'delete', 'comment'];
const HANDLERS = ['success', 'failure'] as const;

/** Gives nothing if the draft is at fault. */
type Builder<Action> = (scope: Scope, draft: CallDraft) => Action | undefined;

const BUILDERS: { [Kind in CallKind]: Builder<OfKind<CallAction, Kind>> } = {
  notify: (scope, { notify }) => notify && buildNotify(scope, notify),
  http: (scope, { http }) => http && buildHttp(scope, http),
  code: ({ context }, { code }) => code && buildCode(context, code),
};

/** `codes` are those of the errors. */
export function buildCalls(
  context: Context,
  drafts: NamedDraft<CallDraft>[],
  codes: string[],
): Call[] {
  return drafts.flatMap(({ name, draft }): Call[] => {
    if (!draft) return [];
    const kind = chooseKey(context, draft, kindsIn(CALL_KINDS));
    const named = namedFrom(name, draft);
    if (kind && !CALL_KINDS[kind].hasReply)
      refuseKeys(context, draft, HANDLERS, `with \`${kind}\`, which has no reply`);
    const build = (event: Scalar) => buildTrigger(context, event, draft, kind) ?? [];
    if (!draft.keys.on && !draft.keys.schedule) {
      const events = askingEvents(context, name, draft, kind);
      const triggers = events.flatMap(build).map((it) => ({ ...it, isAsked: true as const }));
      return [{ ...named, triggers, error: resolve(context, draft.error, codes, 'error') }];
    }
    refuseKeys(context, draft, ['error'], 'on a call that no transition asks');
    if (chooseKey(context, draft, ['on', 'schedule']) === 'schedule')
      return [{ ...named, triggers: [], schedule: buildSchedule(context, draft, kind) }];
    // An event that is listed twice must not send twice.
    const events = new Map(draft.on?.map((event) => [event.value, event]));
    return [{ ...named, triggers: [...events.values()].flatMap(build) }];
  });
}

function buildSchedule(context: Context, draft: CallDraft, kind: CallKind | undefined) {
  refuseKeys(context, draft, HANDLERS, 'with `schedule`, which has no record');
  const scope = withSecretLinks({ context, variables: { now: DATETIME, today: DATE } });
  const when = conditionOf({ ...scope, links: undefined }, draft.when);
  const action = kind && BUILDERS[kind](scope, draft);
  return action && draft.schedule ? { cron: draft.schedule, when, action } : undefined;
}

function buildTrigger(
  context: Context,
  on: Scalar,
  draft: CallDraft,
  kind: CallKind | undefined,
): Trigger | undefined {
  const parts = splitAtDot(context, on, 'Entity.event, as in `Order.create`');
  const entity = resolve(context, parts?.[0], context.entities, 'entity');
  if (!entity) return undefined;
  const transitions = entity.lifecycle?.transitions ?? [];
  const events = [...EVENTS, ...transitions.map(({ name }) => name)];
  const event = resolve(context, parts?.[1], events, 'event', entity.name);
  if (!event) return undefined;
  if (event === 'delete') refuseKeys(context, draft, HANDLERS, 'once the record is deleted');

  const input = findNamed(transitions, event)?.input;
  const base = scopeOf(context, entity, 'before', 'user');
  const scope = input ? extend(base, { input: inputType(input, entity.name) }) : base;
  const replied = extend(scopeOf(context, entity), { response: RESPONSE });
  const [success, failure] = HANDLERS.map((key) => {
    const handler = draft[key];
    return handler && transitionCall(replied, entity, handler);
  });
  const when = conditionOf(scope, draft.when);
  const action = kind && BUILDERS[kind](withSecretLinks(scope), draft);
  return action && { entity: entity.name, event, when, action, success, failure };
}

function buildCode(context: Context, draft: ValueOf<typeof code>): CodeCall | undefined {
  const module = draft.module && ownFilePath(context, 'module', draft.module);
  return module ? { kind: 'code', module, export: draft.export?.value ?? 'default' } : undefined;
}
