import { byKind } from '../../core/kinds.ts';
import { memoize } from '../../core/memo.ts';
import type { Call, Trigger } from '../../core/model/call.ts';
import type { CallAction } from '../../core/model/call-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import type { Values } from '../../core/values/value.ts';
import { outboxTable } from '../../store/tables/outbox.ts';
import { messagesOf } from '../context.ts';
import { quotedByCall } from '../erasure/shown.ts';
import { noteLinks } from '../links/unsent.ts';
import { getRecord } from '../read/get.ts';
import { holds } from '../resolve.ts';
import { type Step, variablesOf, type WriteContext } from '../write/write-context.ts';
import { type CodePayload, enqueue } from './delivery.ts';
import { httpPayload } from './http-payload.ts';
import { notifyAll } from './notify.ts';
import { stayOf } from './stay.ts';

const triggersOf = memoize((model: Model): { call: Call; trigger: Trigger }[] =>
  model.calls.flatMap((call) => call.triggers.map((trigger) => ({ call, trigger }))),
);

const hasHandler = (trigger: Trigger) => Boolean(trigger.success ?? trigger.failure);

interface Occasion {
  writing: WriteContext;
  step: Step;
  /** The call's name. */
  call: string;
  /** The id that its delivery is to have. */
  id: string;
  variables: Values;
  quoted: string[];
}

/** Gives the payload that the sender will need, or null if the call is already done. */
const prepare = byKind<CallAction, Promise<object | null>, [Occasion]>({
  notify: async (action, { writing, step, call, id, quoted }) => {
    const told = await notifyAll(writing, step, call, action, quoted);
    writing.app.afterNotifying?.(id, told);
    return null;
  },
  http: (action, { writing, variables }) => httpPayload(writing, action, variables),
  code: async (action, { writing, step }): Promise<CodePayload> => ({
    module: action.module,
    export: action.export,
    record: await getRecord({ ...writing, actor: 'system' }, step.entity, step.after.id),
  }),
});

/** Queues the calls of a step's event, in its transaction. */
export async function queueCalls(writing: WriteContext, step: Step): Promise<void> {
  const { entity, after } = step;
  for (const { call, trigger } of triggersOf(writing.app.model)) {
    if (trigger.entity !== entity.name || trigger.event !== step.action) continue;
    const variables = variablesOf(writing, step);
    if (!(await holds(writing, trigger.when, variables))) continue;
    const { action } = trigger;
    const id = writing.app.newId();
    const row = {
      id,
      call: call.name,
      kind: action.kind,
      entity: entity.name,
      record: after.id,
      event: step.action,
    };
    const quoted = await quotedByCall(writing, action, entity, variables);
    const payload = await prepare(action, {
      writing,
      step,
      call: call.name,
      id,
      variables,
      quoted,
    });
    if (!payload) {
      await enqueue(writing, { ...row, status: 'delivered', due_at: null });
      continue;
    }
    const json = JSON.stringify(payload);
    await noteLinks(writing, id, json);
    await enqueue(writing, {
      ...row,
      payload: json,
      quoted: quoted.join(' '),
      stay: hasHandler(trigger) ? stayOf(after) : null,
    });
  }
}

/**
 * Cancels the record's unsent calls that have a handler. One that is being sent now is settled by
 * its reply.
 */
export async function cancelCalls(
  writing: WriteContext,
  entity: Entity,
  id: string,
): Promise<void> {
  if (
    !triggersOf(writing.app.model).some(
      ({ trigger }) => trigger.entity === entity.name && hasHandler(trigger),
    )
  )
    return;
  await outboxTable.cancelForRecord(
    writing.transaction,
    id,
    messagesOf(writing.app).deliveries.movedOn,
  );
}
