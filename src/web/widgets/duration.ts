import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { durationForTyping, parseDuration } from '../format/durations.ts';
import { t } from '../messages/catalogue.ts';
import { decimal } from './decimal.ts';

export const duration: Widget = {
  ...typedWidget(() => ({
    parse: parseDuration,
    show: durationForTyping,
    placeholder: '1d 2h 30m',
    complaint: t.typing.duration,
  })),
  filter: {
    operators: decimal.filter.operators,
    isValue: (text) => parseDuration(text) === text,
    literal: (value) => `duration('${value}')`,
  },
};
