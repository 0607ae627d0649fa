import { refusal } from '../../core/errors.ts';
import { recordPath } from '../../core/expression/evaluate.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { findNamed, getNamed } from '../../core/model/model.ts';
import type { Context } from '../context.ts';
import { eachRecord } from '../read/list.ts';
import { openScreen } from '../screens/open.ts';
import { findScreen } from '../screens/parameters.ts';
import { type CalendarEvent, eventUid } from './fixed.ts';

const DAYS_BACK = 90;
const MOST_EVENTS = 5000;

/** The calendar screen at this path, if the actor sees it. */
export async function calendarScreen(context: Context, path: string) {
  const screen = (await findScreen(context, path)) && (await openScreen(context, path)).screen;
  if (screen && 'start' in screen) return screen;
  throw refusal('NOT_FOUND', (m) => m.documents.noCalendar);
}

/** What a calendar screen shows its actor, from some time back onwards. */
export async function eventsOfScreen(context: Context, route: string) {
  const { model, origin } = context.app;
  const screen = await calendarScreen(context, route);
  const entity = getNamed(model.entities, screen.entity);
  const bounds = [screen.start, screen.end].flatMap(
    (it) => findNamed(entity.fields, it ?? '') ?? [],
  );
  const isRecent = bounds.map((field) => {
    const isDate = typeOfField(field, entity.name).kind === 'date';
    const first = isDate ? `addDays(today, -${DAYS_BACK})` : `now - duration('${DAYS_BACK}d')`;
    return `record.${field.name} >= ${first}`;
  });
  const conditions = [screen.where?.source, isRecent.join(' || ')].filter(Boolean);
  const events: CalendarEvent[] = [];
  for await (const record of eachRecord(context, entity, {
    where: conditions.map((condition) => `(${condition}\n)`).join(' && '),
    sort: screen.start,
    only: ['id', 'version', 'updatedAt', ...bounds.map(({ name }) => name)],
  })) {
    const [start, end = null] = bounds.map(({ name }) => record[name] as string | null);
    if (!start) continue;
    events.push({
      uid: eventUid(record.id, encodeURIComponent(route)),
      sequence: Number(record.version),
      changedAt: (record.updatedAt as string | undefined) ?? context.now,
      start,
      end,
      summary: record._title,
      url: origin + recordPath(entity.name, record.id),
    });
    if (events.length === MOST_EVENTS) break;
  }
  return { title: screen.title, events };
}
