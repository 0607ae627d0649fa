import type { Call, Schedule } from '../../core/model/call.ts';
import { deliveryKindOf } from '../../core/model/call-kinds.ts';
import { findNamed, type Model } from '../../core/model/model.ts';
import { nextRun } from '../../core/values/cron.ts';
import { timeText } from '../../core/values/time.ts';
import { type ScheduleRow, schedulesTable } from '../../store/tables/schedules.ts';
import type { App } from '../context.ts';
import { inWrite } from '../write/write.ts';
import { reasonOf, tryInSavepoint, type WriteContext } from '../write/write-context.ts';
import { enqueue } from './delivery.ts';
import { queueCall } from './queue.ts';

// Moving a schedule on and queueing its call are one transaction, so of several processes only one
// does it. However many runs were missed, the next is counted from the present.

type Scheduled = Call & { schedule: Schedule };

export const scheduledCalls = ({ calls }: Model) =>
  calls.filter((call): call is Scheduled => call.schedule !== undefined);

const cronOf = ({ purpose }: Model, { schedule }: Scheduled) =>
  `${schedule.cron} ${purpose.timezone}`;

/** When a call is next due. Undefined if its schedule is new, or has changed. */
function dueAt(model: Model, rows: ScheduleRow[], call: Scheduled): number | undefined {
  const row = rows.find((it) => it.call === call.name && it.cron === cronOf(model, call));
  return row && Date.parse(row.due_at);
}

async function run(writing: WriteContext, { name, schedule }: Scheduled): Promise<void> {
  const refused = await tryInSavepoint(writing, () => queueCall(writing, name, schedule));
  if (!refused) return;
  const kind = deliveryKindOf(schedule.action.kind);
  await enqueue(writing, {
    call: name,
    kind,
    status: 'cancelled',
    due_at: null,
    reason: reasonOf(writing, refused),
  });
}

async function queueDue(writing: WriteContext): Promise<void> {
  const { app, transaction } = writing;
  const [calls, rows, now] = [
    scheduledCalls(app.model),
    await schedulesTable.all(transaction),
    Date.parse(writing.now),
  ];
  for (const call of calls) {
    const due = dueAt(app.model, rows, call);
    if (due !== undefined && due > now) continue;
    const next = timeText(nextRun(call.schedule.cron, now, app.model.purpose.timezone));
    await schedulesTable.put(transaction, {
      call: call.name,
      cron: cronOf(app.model, call),
      due_at: next,
    });
    if (due !== undefined) await run({ ...writing, audience: 'visitor' }, call);
  }
}

/** For a migration. A schedule that comes back later must not count as having missed its runs. */
export async function forgetRemovedSchedules({ app, transaction }: WriteContext): Promise<void> {
  for (const { call } of await schedulesTable.all(transaction))
    if (!findNamed(scheduledCalls(app.model), call)) await schedulesTable.remove(transaction, call);
}

/** Queues the calls whose time has come, and gives the time of the next. */
export async function runSchedules(app: App): Promise<number> {
  const next = async () => {
    const rows = await schedulesTable.all(app.database);
    return Math.min(...scheduledCalls(app.model).map((call) => dueAt(app.model, rows, call) ?? 0));
  };
  if ((await next()) <= app.clock()) await inWrite(app, 'system', queueDue);
  return next();
}
