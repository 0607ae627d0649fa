import { parseLiteral } from '../../core/expression/literals.ts';
import { DATE } from '../../core/expression/types.ts';
import { parseColor } from '../../core/model/brand.ts';
import { COLORS } from '../../core/model/names.ts';
import { oneOf, parsed, scalar, text } from '../yaml/scalars.ts';
import { list, nonEmpty, optional, record } from '../yaml/shape.ts';

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

function parseLocale(written: string): string | undefined {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(written)[0];
  } catch {
    return undefined;
  }
}

function parseTimezone(written: string): string | undefined {
  // Intl also takes offsets and abbreviations, and reads `BST` as Bangladesh.
  if (!/^(UTC|GMT|[a-z]+\/.+)$/i.test(written)) return undefined;
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: written }).resolvedOptions();
    return timeZone.toLowerCase() === written.toLowerCase() ? timeZone : written;
  } catch {
    return undefined;
  }
}

function parseWeekday(written: string): number | undefined {
  const word = written.toLowerCase();
  const index = DAYS.findIndex((day, at) => [day, day.slice(0, 3), `${at + 1}`].includes(word));
  return index < 0 ? undefined : index + 1;
}

function parseHours(written: string): { open: number; close: number } | undefined {
  const parts = /^(\d\d?):([0-5]\d) ?[-–] ?(\d\d?):([0-5]\d)$/.exec(written);
  if (!parts) return undefined;
  const open = Number(parts[1]) * 60 + Number(parts[2]);
  const close = Number(parts[3]) * 60 + Number(parts[4]);
  return open < close && close <= 24 * 60 ? { open, close } : undefined;
}

const weekday = parsed('days such as `monday`, `mon` or 1', parseWeekday, {
  type: ['string', 'integer'],
});

const holiday = parsed('dates such as 2027-01-31', (written) =>
  parseLiteral(DATE, written) ? written : undefined,
);

export const purpose = record({
  name: optional(text, 'The name of the application.'),
  summary: optional(text, 'What it does, in a sentence.'),
  audience: optional(text, 'Who uses it.'),
  locale: optional(
    parsed('a language tag such as `en` or `de-CH`', parseLocale),
    'How numbers and dates are shown, as a language tag. The default is en.',
  ),
  timezone: optional(
    parsed('an IANA zone such as `Europe/Dublin`', parseTimezone),
    'The IANA zone that decides what today is. The default is UTC.',
  ),
  workdays: optional(
    nonEmpty(list(weekday)),
    'Business days, by name or by number (Monday is 1). The default is Monday to Friday.',
  ),
  hours: optional(
    parsed('a span within one day, such as `09:00-17:00`', parseHours),
    'Business hours. The default is 09:00-17:00.',
  ),
  holidays: optional(list(holiday), 'Dates that are not business days.'),
  color: optional(
    parsed(`"#rrggbb" or one of ${COLORS.join(', ')}`, parseColor),
    `The accent colour: "#rrggbb" in quotes, or one of ${COLORS.join(', ')}.`,
  ),
  logo: optional(scalar('a path'), "An image in the application's folder."),
  times: optional(
    oneOf(['application', 'viewer']),
    "Whose zone times are shown and typed in. The default is the application's.",
  ),
});
