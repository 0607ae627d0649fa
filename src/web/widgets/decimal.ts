import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { hasOtherSign, numberForTyping, parseNumber } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';

export const decimal: Widget = {
  ...typedWidget(({ scale, currency }) => ({
    parse: (typed) => (currency && hasOtherSign(typed, currency) ? null : parseNumber(typed)),
    show: (value) => numberForTyping(value, scale),
    complaint: t.typing.number(numberForTyping('1234.5', scale), currency),
    suffix: currency,
  })),
  filter: {
    operators: ['equals', 'atLeast', 'atMost', 'above', 'below'],
    isValue: (text) => /^-?\d+(\.\d+)?$/.test(text),
  },
};
