import { CalendarDays } from 'lucide-react';
import { Link } from 'wouter';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import { addToDay, formatDate, today } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { StateBadge, stateColor } from '../ui/badges.tsx';
import { Empty } from '../ui/states.tsx';
import { layOutWeek, type Span } from './month.ts';

export interface Entry extends Span {
  record: RecordView;
  href: string;
}

interface ViewProps {
  entity: EntityView;
  entries: Entry[];
}

function spanText({ first, last }: Span): string {
  const short = (day: string) =>
    formatDate(day, { weekday: 'short', day: 'numeric', month: 'short' });
  return first === last ? short(first) : `${short(first)} – ${short(last)}`;
}

function daysFrom(first: string): string[] {
  return Array.from({ length: 7 }, (_, days) => addToDay(first, { days }));
}

export function MonthGrid({
  entity,
  entries,
  month,
  weeks,
}: ViewProps & { month: string; weeks: string[] }) {
  const { workdays, holidays } = useApplication().purpose;
  const now = today();
  const isOff = (day: string) =>
    holidays.includes(day) || !workdays.includes(new Date(day).getUTCDay() || 7);
  return (
    <div className="month">
      <div className="weekdays" aria-hidden>
        {daysFrom(weeks[0] ?? now).map((day) => (
          <span key={day}>{formatDate(day, { weekday: 'short' })}</span>
        ))}
      </div>
      {weeks.map((week) => (
        <div key={week} className="week">
          <div className="week-days" aria-hidden>
            {daysFrom(week).map((day) => (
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
          <ul className="week-entries">
            {layOutWeek(week, entries).map(({ item, from, to, lane }) => {
              const state = findNamed(entity.states ?? [], String(item.record.state));
              const detail = [spanText(item), state?.label].filter(Boolean).join(', ');
              return (
                <li
                  key={item.record.id}
                  style={{ gridColumn: `${from + 1} / ${to + 2}`, gridRow: lane + 1 }}
                >
                  <Link
                    href={item.href}
                    className="truncate"
                    data-color={state ? stateColor(entity, state) : 'blue'}
                    title={`${item.record._title}, ${detail}`}
                  >
                    {item.record._title}
                    <span className="visually-hidden">, {detail}</span>
                  </Link>
                </li>
              );
            })}
          </ul>
        </div>
      ))}
    </div>
  );
}

export function Agenda({ entity, entries }: ViewProps) {
  if (entries.length === 0) return <Empty icon={CalendarDays} title={t.calendar.empty} />;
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
