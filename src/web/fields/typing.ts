import type { FieldView } from '../../core/api/application.ts';
import {
  dateForTyping,
  datePattern,
  parseDate,
  parseTime,
  timeForTyping,
} from '../format/dates.ts';
import { durationForTyping, parseDuration } from '../format/durations.ts';
import { numberForTyping, parseNumber } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';

interface Typing {
  parse: (typed: string) => string | null;
  show: (value: string) => string;
  placeholder?: string;
  /** What to say when `parse` gives null. */
  complaint: string;
}

/** How a number, date, time or duration is typed in the application's locale. */
export function typingOf(field: Pick<FieldView, 'type' | 'scale'>): Typing {
  switch (field.type) {
    case 'date': {
      const placeholder = datePattern(t.typing.dateLetters);
      return {
        parse: parseDate,
        show: dateForTyping,
        placeholder,
        complaint: t.typing.date(placeholder),
      };
    }
    case 'datetime': {
      const placeholder = `${datePattern(t.typing.dateLetters)} hh:mm`;
      return {
        parse: parseTime,
        show: timeForTyping,
        placeholder,
        complaint: t.typing.time(placeholder),
      };
    }
    case 'duration':
      return {
        parse: parseDuration,
        show: durationForTyping,
        placeholder: '1d 2h 30m',
        complaint: t.typing.duration,
      };
    case 'integer':
      return {
        parse: (typed) => parseNumber(typed)?.match(/^-?\d+$/)?.[0] ?? null,
        show: (value) => value,
        complaint: t.typing.integer,
      };
    default:
      return {
        parse: parseNumber,
        show: (value) => numberForTyping(value, field.scale),
        complaint: t.typing.number(numberForTyping('1234.5', field.scale)),
      };
  }
}
