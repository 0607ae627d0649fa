import { hundredthsOf, placesShown } from '../../core/fields/types/percent.ts';
import { Decimal } from '../../core/values/decimal.ts';
import { typedWidget } from '../fields/typed-input.tsx';
import type { Widget } from '../fields/widget.ts';
import { numberForTyping, parseNumber } from '../format/numbers.ts';
import { t } from '../messages/catalogue.ts';
import { decimal } from './decimal.ts';

/** Reads `15`, `15%` or `15 %` as `0.15`. Some locales write the sign first. */
function parsePercentage(typed: string, places: number): string | null {
  const number = parseNumber(typed.replace(/^\s*%|%\s*$/, ''));
  const hundredths = number === null ? undefined : Decimal.parse(number);
  // The server would count the places of the fraction, which are two more than were typed.
  if (!hundredths || hundredths.places > places) return null;
  return new Decimal(hundredths.units, hundredths.scale + 2).toString();
}

export const percent: Widget = {
  ...typedWidget(({ scale }) => {
    const places = placesShown(scale);
    // With a fraction, so that it shows the locale's decimal mark.
    const example = numberForTyping(places > 0 ? '12.5' : '15');
    return {
      parse: (typed) => parsePercentage(typed, places),
      show: (value) => numberForTyping(hundredthsOf(value)),
      complaint: `${t.typing.number(example)} ${t.limits.places(String(places))}`,
      suffix: '%',
    };
  }),
  filter: decimal.filter,
};
