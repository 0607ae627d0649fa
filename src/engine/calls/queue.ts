import { writeValue } from '../../core/fields/write-value.ts';
import { byKind } from '../../core/kinds.ts';
import { memoize } from '../../core/memo.ts';
import type { Call, Trigger } from '../../core/model/call.ts';
import type { CallAction } from '../../core/model/call-kinds.ts';
import type { Entity } from '../../core/model/entity.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import type { Values } from '../../core/values/value.ts';
import { outboxTable } from '../../store/tables/outbox.ts';
import { messagesOf } from '../context.ts';
import { quotedByCall } from '../erasure/shown.ts';
import { noteLinks } from '../links/unsent.ts';
import { getRecord } from '../read/get.ts';
import { holds } from '../resolve.ts';
import { type Step, variablesOf, type WriteContext } from '../write/write-context.ts';
import { type CodePayload, enqueue, occasionOf } from './delivery.ts';
import { httpPayload } from './http-payload.ts';
import { notifyAll } from './notify.ts';
import { stayOf } from './stay.ts';

const triggersOf = memoize((model: Model): { call: Call; trigger: Trigger }[] =>
  model.calls.flatMap((call) =>
    call.triggers.filter(({ isAsked }) => !isAsked).map((trigger) => ({ call, trigger })),
  ),
);

const hasHandler = (trigger: Trigger) => Boolean(trigger.success ?? trigger.failure);

interface Occasion {
  writing: WriteContext;
  /** Absent on a schedule. */
  step?: Step;
  /** The call's name. */
  call: string;
  /** The id that its delivery is to have. */
  id: string;
  variables: Values;
  quoted: string[];
  isAsked?: boolean;
}

/** A transition's input in the values that the API takes. */
function inputAsGiven({ entity, action, input }: Step) {
  const fields = findNamed(entity.lifecycle?.transitions ?? [], action)?.input ?? [];
  return Object.fromEntries(
    fields.map((field) => [field.name, writeValue(input?.[field.name] ?? null, field)]),
  );
}

/** Gives the payload that the sender will need, or null if the call is already done. */
export const prepare = byKind<CallAction, Promise<object | null>, [Occasion]>({
  notify: async (action, { writing, step, call, id, quoted }) => {
    const told = await notifyAll(writing, step, call, action, quoted);
    writing.app.afterNotifying?.(id, told);
    return null;
  },
  http: (action, { writing, variables }) => httpPayload(writing, action, variables),
  code: async (action, { writing, step, isAsked }): Promise<CodePayload> => ({
    module: action.module,
    export: action.export,
    record: step
      ? await getRecord({ ...writing, actor: 'system' }, step.entity, step.after.id)
      : null,
    input: isAsked && step ? inputAsGiven(step) : undefined,
  }),
});

/** Queues one call, if its condition holds. */
export async function queueCall(
  writing: WriteContext,
  call: string,
  { when, action }: Pick<Trigger, 'when' | 'action'>,
  step?: Step,
  stay: number | null = null,
): Promise<void> {
  const variables = step ? variablesOf(writing, step) : {};
  if (!(await holds(writing, when, variables))) return;
  const id = writing.app.newId();
  const row = { id, call, kind: action.kind, ...occasionOf(step) };
  const quoted = await quotedByCall(writing, action, step?.entity, variables);
  const prepared = await prepare(action, { writing, step, call, id, variables, quoted });
  if (!prepared)
    return void (await enqueue(writing, { ...row, status: 'delivered', due_at: null }));
  const payload = JSON.stringify(prepared);
  await noteLinks(writing, id, payload);
  await enqueue(writing, { ...row, payload, quoted: quoted.join(' '), stay });
}

/** Queues the calls of a step's event, in its transaction. */
export async function queueCalls(writing: WriteContext, step: Step): Promise<void> {
  for (const { call, trigger } of triggersOf(writing.app.model)) {
    if (trigger.entity !== step.entity.name || trigger.event !== step.action) continue;
    await queueCall(
      writing,
      call.name,
      trigger,
      step,
      hasHandler(trigger) ? stayOf(step.after) : null,
    );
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
