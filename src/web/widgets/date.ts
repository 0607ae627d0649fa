import { parseDate as parseIsoDate } from '../../core/values/time.ts';
import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { dateForTyping, datePattern, parseDate } from '../format/dates.ts';
import { t } from '../messages/catalogue.ts';

export const date: Widget = {
  ...typedWidget(() => {
    const placeholder = datePattern(t.typing.dateLetters);
    const complaint = t.typing.date(placeholder);
    return { parse: parseDate, show: dateForTyping, placeholder, complaint, picker: 'date' };
  }),
  filter: {
    operators: ['on', 'from', 'until'],
    isValue: (text) => parseIsoDate(text) !== undefined,
  },
};
