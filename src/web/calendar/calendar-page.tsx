import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Screen } from '../../core/model/screen.ts';
import { listRequest, useAllPages } from '../api/queries.ts';
import { addToDay, dayOf, daysBetween, formatDate, today } from '../format/dates.ts';
import { allOf, dayExpression } from '../list/conditions.ts';
import { FilterBar } from '../list/filter-bar.tsx';
import { NewLink } from '../list/new-link.tsx';
import { useListQuery } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { pageSize, useApplication } from '../model/application.ts';
import { changeQueryString, recordPath, useQueryString } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { useIsPhone } from '../ui/hooks.ts';
import { Page } from '../ui/page.tsx';
import { Notice, Pending } from '../ui/states.tsx';
import { Agenda, type Entry, MonthGrid } from './calendar-views.tsx';
import { firstWeekday, type Span, weeksOf } from './month.ts';
import { SubscribeButton } from './subscription.tsx';

const MAX_PAGES = 5;

interface CalendarPageProps {
  entity: EntityView;
  screen: Screen & { kind: 'calendar' };
}

function overlaps({ first, last }: Span, start: FieldView, end?: FieldView): string | undefined {
  const reaches = (field: FieldView) => `${dayExpression(field)} >= date('${first}')`;
  return allOf(
    `${dayExpression(start)} <= date('${last}')`,
    end ? `${reaches(start)} || ${reaches(end)}` : reaches(start),
  );
}

export default function CalendarPage({
  entity,
  screen,
  missing,
}: CalendarPageProps & { missing: ReactNode }) {
  const start = findNamed(entity.fields, screen.start);
  return start ? <Calendar entity={entity} screen={screen} start={start} /> : missing;
}

function Calendar({ entity, screen, start }: CalendarPageProps & { start: FieldView }) {
  const app = useApplication();
  const isPhone = useIsPhone();
  const listQuery = useListQuery(entity, screen);
  const asked = useQueryString().get('month') ?? '';
  const month = /^[1-9]\d{3}-(0[1-9]|1[0-2])$/.test(asked) ? asked : today().slice(0, 7);
  const first = `${month}-01`;
  const weeks = weeksOf(month, firstWeekday(app.purpose.locale));
  const shown = isPhone
    ? { first, last: addToDay(addToDay(first, { months: 1 }), { days: -1 }) }
    : { first: weeks[0] ?? first, last: addToDay(weeks.at(-1) ?? first, { days: 6 }) };
  const end = findNamed(entity.fields, screen.end ?? '');
  const records = useAllPages(
    listRequest(entity.name, {
      q: listQuery.params.q,
      where: allOf(listQuery.params.where, overlaps(shown, start, end)),
      sort: start.name,
      limit: pageSize(app, 200),
    }),
    MAX_PAGES,
  );
  const entries = (records.data?.items ?? []).map((record): Entry => {
    const day = dayOf(String(record[start.name]));
    const last = end && record[end.name] ? dayOf(String(record[end.name])) : day;
    return {
      record,
      first: day,
      last: daysBetween(day, last) > 0 ? last : day,
      href: recordPath(app, entity.name, record.id),
    };
  });
  const turn = (months: number) =>
    changeQueryString({ month: addToDay(first, { months }).slice(0, 7) });

  return (
    <Page
      title={screen.title}
      width="full"
      actions={
        <>
          {app.me && <SubscribeButton screen={screen.route} />}
          <NewLink entity={entity} />
        </>
      }
    >
      <FilterBar listQuery={listQuery}>
        <Button onClick={() => changeQueryString({ month: null })}>{t.calendar.today}</Button>
        <Button icon={ChevronLeft} label={t.calendar.previous} onClick={() => turn(-1)} />
        <Button icon={ChevronRight} label={t.calendar.next} onClick={() => turn(1)} />
      </FilterBar>
      <div className="calendar" aria-busy={records.isPending}>
        <h2 aria-live="polite">{formatDate(first, { month: 'long', year: 'numeric' })}</h2>
        {records.data?.next && <Notice tone="warning">{t.calendar.tooMany(entries.length)}</Notice>}
        {!records.data && (records.error || isPhone) ? (
          <Pending query={records} />
        ) : isPhone ? (
          <Agenda entity={entity} entries={entries} />
        ) : (
          <MonthGrid entity={entity} entries={entries} month={month} weeks={weeks} />
        )}
      </div>
    </Page>
  );
}
