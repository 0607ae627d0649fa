import { dateFormat, SHOWN_TIME } from '../../core/values/localized.ts';
import { region } from './region.ts';

// Reads a date or a time exactly as a page shows it, in any locale. Its figures give a few guesses,
// and the one that is shown as the same text is right.

const MONTHS = Array.from({ length: 12 }, (_, index) => index + 1);

/** Leaves what tells two dates apart: letters, and figures with one space between them. */
const essence = (text: string) =>
  (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/\d+|[\p{L}\p{M}]+/gu) ?? []
  ).join(' ');

/** Gives `2026-01-31T09:30`. */
export function readAsShown(typed: string, withTime: boolean): string | undefined {
  const style = withTime ? SHOWN_TIME : { dateStyle: SHOWN_TIME.dateStyle };
  const format = dateFormat(region, { ...style, timeZone: 'UTC' });
  const figures = (typed.match(/\d+/g) ?? []).map(Number);
  const order = format.formatToParts(0).filter(({ value }) => /\d/.test(value));
  if (figures.length !== order.length) return undefined;
  const parts = Object.fromEntries(order.map(({ type }, index) => [type, figures[index]]));
  const { year = 0, month, day = 0, hour = 0, minute = 0 } = parts;
  const guesses = (month ? [month] : MONTHS).flatMap((month) =>
    [hour % 12, (hour % 12) + 12].map(
      (hours) => new Date(Date.UTC(year, month - 1, day, hours, minute)),
    ),
  );
  const isShown = (guess: Date) =>
    guess.getUTCFullYear() === year && essence(format.format(guess)) === essence(typed);
  return year > 9999 ? undefined : guesses.find(isShown)?.toISOString().slice(0, 16);
}
