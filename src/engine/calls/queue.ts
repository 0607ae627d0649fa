import { memoize } from '../../core/memo.ts';
import type { Call, Trigger } from '../../core/model/call.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Model } from '../../core/model/model.ts';
import { outboxTable } from '../../store/tables/outbox.ts';
import { messagesOf } from '../context.ts';
import { getRecord } from '../read/get.ts';
import { holds } from '../resolve.ts';
import { type Step, variablesOf, type Writing } from '../write/writing.ts';
import { type CodePayload, enqueue } from './delivery.ts';
import { httpPayload } from './http-payload.ts';
import { notifyAll } from './notify.ts';

const triggersOf = memoize((model: Model): { call: Call; trigger: Trigger }[] =>
  model.calls.flatMap((call) => call.triggers.map((trigger) => ({ call, trigger }))),
);

const hasHandler = (trigger: Trigger) => Boolean(trigger.success ?? trigger.failure);

/** Queues the calls of a step's event, in its transaction. */
export async function queueCalls(writing: Writing, step: Step): Promise<void> {
  const { entity, after } = step;
  for (const { call, trigger } of triggersOf(writing.app.model)) {
    if (trigger.entity !== entity.name || trigger.event !== step.action) continue;
    const variables = variablesOf(writing, step);
    if (!(await holds(writing, trigger.when, variables))) continue;
    const { action } = trigger;
    const row = {
      call: call.name,
      kind: action.kind,
      entity: entity.name,
      record: after.id,
      event: step.action,
    };
    if (action.kind === 'notify') {
      await notifyAll(writing, step, call.name, action);
      await enqueue(writing, { ...row, status: 'delivered', due_at: null });
      continue;
    }
    const payload =
      action.kind === 'http'
        ? await httpPayload(writing, action, variables)
        : ({
            module: action.module,
            export: action.export,
            record: await getRecord({ ...writing, actor: 'system' }, entity, after.id),
          } satisfies CodePayload);
    await enqueue(writing, {
      ...row,
      payload: JSON.stringify(payload),
      stay: hasHandler(trigger) ? Number(after._stay) : null,
    });
  }
}

/** A call that is being sent is left to its reply. */
export async function cancelCalls(writing: Writing, entity: Entity, id: string): Promise<void> {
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
