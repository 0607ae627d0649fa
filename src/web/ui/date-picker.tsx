import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { parseWrittenTimeOfDay } from '../../core/values/time-of-day.ts';
import {
  addToDay,
  daysOfWeek,
  formatDate,
  fromWallClock,
  today,
  wallClock,
  weeksOf,
} from '../format/dates.ts';
import { withLatinDigits } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

const KEYS: Record<string, { days?: number; months?: number }> = {
  ArrowLeft: { days: -1 },
  ArrowRight: { days: 1 },
  ArrowUp: { days: -7 },
  ArrowDown: { days: 7 },
  PageUp: { months: -1 },
  PageDown: { months: 1 },
};

interface DatePickerProps {
  label: string;
  withTime: boolean;
  /** In the API's form, or empty. */
  value: string;
  onChange: (value: string) => void;
  onClose: () => void;
}

/** The browser's own picker cannot be opened from a button on an iPhone, and ignores the locale. */
export default function DatePicker({ label, withTime, value, onChange, onClose }: DatePickerProps) {
  const [chosen, clock = '09:00'] = (withTime && value ? wallClock(value) : value).split('T');
  const [day, setDay] = useState(chosen || today());
  const [time, setTime] = useState(clock);
  const grid = useRef<HTMLTableSectionElement>(null);
  const movedByKey = useRef(false);
  const month = day.slice(0, 7);
  const weeks = weeksOf(month);
  const parsedTime = parseWrittenTimeOfDay(withLatinDigits(time), true);

  useEffect(() => {
    if (movedByKey.current) grid.current?.querySelector<HTMLElement>(`[value="${day}"]`)?.focus();
    movedByKey.current = false;
  }, [day]);

  function finish(picked: string) {
    if (withTime && !parsedTime) return;
    onChange(withTime ? fromWallClock(`${picked}T${parsedTime}`) : picked);
    onClose();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    movedByKey.current = true;
    setDay(addToDay(day, step));
  }

  const turn = (months: number) => () => setDay(addToDay(day, { months }));

  return (
    <Dialog kind="small" title={label} onClose={onClose}>
      <div className="date-picker">
        <div className="row tight">
          <Button
            look="quiet"
            icon={ChevronsLeft}
            label={t.calendar.previousYear}
            onClick={turn(-12)}
          />
          <Button
            look="quiet"
            icon={ChevronLeft}
            label={t.calendar.earlier.month}
            onClick={turn(-1)}
          />
          <strong className="grow" aria-live="polite">
            {formatDate(day, { month: 'long', year: 'numeric' })}
          </strong>
          <Button
            look="quiet"
            icon={ChevronRight}
            label={t.calendar.later.month}
            onClick={turn(1)}
          />
          <Button
            look="quiet"
            icon={ChevronsRight}
            label={t.calendar.nextYear}
            onClick={turn(12)}
          />
        </div>
        <table>
          <thead>
            <tr>
              {daysOfWeek(weeks[0] ?? day).map((each) => (
                <th key={each} scope="col">
                  {formatDate(each, { weekday: 'short' })}
                </th>
              ))}
            </tr>
          </thead>
          <tbody ref={grid} onKeyDown={onKeyDown}>
            {weeks.map((week) => (
              <tr key={week}>
                {daysOfWeek(week).map((each) => (
                  <td key={each}>
                    <button
                      type="button"
                      value={each}
                      tabIndex={each === day ? 0 : -1}
                      data-autofocus={each === day || undefined}
                      data-outside={!each.startsWith(month)}
                      aria-label={formatDate(each, { dateStyle: 'full' })}
                      aria-current={each === today() ? 'date' : undefined}
                      aria-pressed={each === (withTime ? day : chosen)}
                      onClick={() => (withTime ? setDay(each) : finish(each))}
                    >
                      {Number(each.slice(8))}
                    </button>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {withTime && (
          <div className="row spread">
            <label className="row">
              {t.form.timeOfDay}
              <input
                className="input"
                value={time}
                aria-invalid={!parsedTime}
                onChange={({ target }) => setTime(target.value)}
                onKeyDown={({ key }) => key === 'Enter' && finish(day)}
              />
            </label>
            <Button look="primary" busy={!parsedTime} onClick={() => finish(day)}>
              {t.form.done}
            </Button>
          </div>
        )}
        {withTime && !parsedTime && <p className="field-error">{t.typing.timeOfDay}</p>}
      </div>
    </Dialog>
  );
}
