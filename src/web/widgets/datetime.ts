import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { datePattern, parseTime, timeForTyping } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';
import { date } from './date.ts';

export const datetime: Widget = {
  ...typedWidget(() => {
    const placeholder = `${datePattern(t.typing.dateLetters)} hh:mm`;
    const complaint = t.typing.time(placeholder);
    return {
      parse: parseTime,
      show: timeForTyping,
      placeholder,
      complaint,
      picker: 'datetime',
    };
  }),
  // Times are filtered by their day.
  filter: { ...date.filter, valueType: 'date' },
};
