import { parseTimeOfDay, parseWrittenTimeOfDay } from '../../core/values/time-of-day.ts';
import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { t } from '../messages/catalogue.ts';

export const time: Widget = {
  ...typedWidget(() => ({
    parse: (typed) => parseWrittenTimeOfDay(typed, true) ?? null,
    show: (value) => value,
    placeholder: 'hh:mm',
    complaint: t.typing.timeOfDay,
  })),
  filter: {
    operators: ['equals', 'earliest', 'latest'],
    isValue: (text) => parseTimeOfDay(text) === text,
    literal: (value) => `'${value}'`,
  },
};
