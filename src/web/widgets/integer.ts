import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { parseNumber } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';
import { decimal } from './decimal.ts';

export const integer: Widget = {
  ...typedWidget(() => ({
    parse: (typed) => parseNumber(typed)?.match(/^-?\d+$/)?.[0] ?? null,
    show: (value) => value,
    complaint: t.typing.integer,
  })),
  filter: decimal.filter,
};
