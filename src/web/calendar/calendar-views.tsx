import { CalendarDays } from 'lucide-react';
import type { CSSProperties } from 'react';
import { Link } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import { findNamed } from '../../core/model/model.ts';
import { formatTimeOfDay } from '../../core/values/localized.ts';
import { dayNumber, weekdayAt } from '../../core/values/time.ts';
import { timeOfDayAt } from '../../core/values/time-of-day.ts';
import { daysOfWeek, formatDate, today } from '../format/dates.ts';
import { region } from '../format/region.ts';
import { useApplication } from '../model/application.ts';
import { StateBadge, stateColor } from '../ui/badges.tsx';
import { Empty } from '../ui/states.tsx';
import { type Entry, layOutDay, layOutWeek, NOON, spanText } from './entries.ts';

interface ViewProps {
  entity: EntityView;
  entries: Entry[];
}

function useIsOff() {
  const { workdays, holidays } = useApplication().purpose;
  return (day: string) => holidays.includes(day) || !workdays.includes(weekdayAt(dayNumber(day)));
}

function EntryLink({
  entity,
  entry,
  style,
}: {
  entity: EntityView;
  entry: Entry;
  style?: CSSProperties;
}) {
  const { record, href, clock } = entry;
  const state = findNamed(entity.states ?? [], String(record.state));
  const detail = [spanText(entry), state?.label].filter(Boolean).join(', ');
  return (
    <Link
      href={href}
      className="entry truncate"
      style={style}
      data-color={state ? stateColor(entity, state) : 'blue'}
      title={`${record._title}, ${detail}`}
    >
      {clock && <span className="entry-time" aria-hidden>{`${clock.start} `}</span>}
      {record._title}
      <span className="visually-hidden">, {detail}</span>
    </Link>
  );
}

/** Bars across the columns of some days. A half day gets half of its column. */
function Bars({ entity, entries, days }: ViewProps & { days: string[] }) {
  return (
    <ul
      className="week-entries"
      style={{ gridTemplateColumns: `repeat(${days.length}, minmax(0, 1fr))` }}
    >
      {layOutWeek(days[0] ?? '', entries, days.length).map(({ item, from, to, lane }) => {
        const half = (day: string, minutes: number) =>
          !item.clock && minutes === NOON && days.includes(day)
            ? `${50 / (to - from + 1)}%`
            : undefined;
        const style = {
          marginInlineStart: half(item.first, item.from),
          marginInlineEnd: half(item.last, item.until),
        };
        return (
          <li
            key={item.record.id}
            style={{ gridColumn: `${from + 1} / ${to + 2}`, gridRow: lane + 1 }}
          >
            <EntryLink entity={entity} entry={item} style={style} />
          </li>
        );
      })}
    </ul>
  );
}

export function MonthGrid({
  month,
  weeks,
  ...props
}: ViewProps & { month: string; weeks: string[] }) {
  const [now, isOff] = [today(), useIsOff()];
  return (
    <div className="month">
      <div className="weekdays" aria-hidden>
        {daysOfWeek(weeks[0] ?? now).map((day) => (
          <span key={day}>{formatDate(day, { weekday: 'short' })}</span>
        ))}
      </div>
      {weeks.map((week) => (
        <div key={week} className="week">
          <div className="week-days" aria-hidden>
            {daysOfWeek(week).map((day) => (
              <span
                key={day}
                data-off={isOff(day)}
                data-outside={!day.startsWith(month)}
                data-today={day === now}
              >
                <span>{Number(day.slice(8))}</span>
              </span>
            ))}
          </div>
          <Bars {...props} days={daysOfWeek(week)} />
        </div>
      ))}
    </div>
  );
}

/** A week or a day by the hour. It covers the business hours, and any entry outside them. */
export function TimeGrid({ entity, entries, days }: ViewProps & { days: string[] }) {
  const { hours } = useApplication().purpose;
  const [now, isOff] = [today(), useIsOff()];
  const timed = entries.filter(({ clock }) => clock);
  const columns = days.map((day) => ({ day, placed: layOutDay(day, timed) }));
  const all = columns.flatMap(({ placed }) => placed);
  const first = Math.floor(Math.min(hours.open, ...all.map(({ from }) => from)) / 60);
  const count = Math.ceil(Math.max(hours.close, ...all.map(({ to }) => to)) / 60) - first;
  const share = (minutes: number) => `${(100 * minutes) / (count * 60)}%`;
  return (
    <div className="time-grid">
      <div className="time-days" aria-hidden>
        {days.map((day) => (
          <span key={day} data-today={day === now}>
            {formatDate(day, { weekday: 'short', day: 'numeric' })}
          </span>
        ))}
      </div>
      <Bars entity={entity} entries={entries.filter(({ clock }) => !clock)} days={days} />
      <div className="time-body">
        <div className="time-hours" aria-hidden>
          {Array.from({ length: count }, (_, index) => timeOfDayAt((first + index) * 60)).map(
            (time) => (
              <span key={time}>{formatTimeOfDay(time, region)}</span>
            ),
          )}
        </div>
        {columns.map(({ day, placed }) => (
          <ul key={day} data-off={isOff(day)} aria-label={formatDate(day, { dateStyle: 'full' })}>
            {placed.map(({ item, from, to, lane, lanes }) => (
              <li
                key={item.record.id}
                style={{
                  top: share(from - first * 60),
                  height: share(to + 1 - from),
                  insetInlineStart: `${(100 * lane) / lanes}%`,
                  width: `${100 / lanes}%`,
                }}
              >
                <EntryLink entity={entity} entry={item} />
              </li>
            ))}
          </ul>
        ))}
      </div>
    </div>
  );
}

export function Agenda({ entity, entries, empty }: ViewProps & { empty: string }) {
  if (entries.length === 0) return <Empty icon={CalendarDays} title={empty} />;
  return (
    <ul className="framed">
      {entries.map((entry) => (
        <li key={entry.record.id}>
          <Link href={entry.href} className="list-row agenda-row">
            <span className="grow">
              <span className="list-title">{entry.record._title}</span>
              <span className="muted">{spanText(entry)}</span>
            </span>
            <StateBadge entity={entity} state={entry.record.state} />
          </Link>
        </li>
      ))}
    </ul>
  );
}
