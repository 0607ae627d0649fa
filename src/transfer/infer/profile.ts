import { unguardText } from '../../core/api/transfer.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { isEmailAddress, readUrl } from '../../core/fields/text.ts';
import { STORED_DIGITS } from '../../core/values/decimal.ts';
import { hasTimeOfDay, parseWrittenDate } from '../../core/values/written-date.ts';
import { Evidence } from '../cells/notation.ts';
import { isCurrencyCode, parseNumber } from '../cells/numbers.ts';
import { isNothing, parseBoolean } from '../cells/read-cell.ts';
import { type Cell, textOf } from '../sheet/sheet.ts';

export type FieldKeys = Record<string, string | number | boolean | string[]> & { type: string };

/** Headers of columns whose digits are codes, and so text rather than numbers. */
const CODES =
  /phone|mobile|\btel|\bfax|\bzip|post ?(al|code)|\bplz\b|postleit|iban|isbn|\b(ean|sku|ssn|pin)\b|barcode/i;
const CURRENCIES = new Map(
  Object.entries({
    '€': 'EUR',
    '£': 'GBP',
    $: 'USD',
    US$: 'USD',
    R$: 'BRL',
    '¥': 'JPY',
    '₹': 'INR',
    zł: 'PLN',
    Kč: 'CZK',
  }),
);
const MOST_OPTIONS = 12;
const LONGEST_OPTION = 40;
const LONGEST_TEXT = 255;
const MOST_PLACES = 12;
/** Beyond this many different values, a column is not tested for being a key or a reference. */
const MOST_VALUES = 200_000;

/** What all the cells of one column have in common. */
export class Profile {
  filled = 0;
  readonly values = new Set<string>();
  readonly numbers: Evidence;
  readonly dates: Evidence;
  private readonly possible = new Set(['boolean', 'number', 'date', 'email', 'url']);
  private readonly currencies = new Set<string | undefined>();
  private readonly digits = { point: { whole: 0, places: 0 }, comma: { whole: 0, places: 0 } };
  private readonly initials = new Map<boolean, string>();
  private isTyped = false;
  private hasTimes = false;
  private isLong = false;

  constructor(
    readonly header: string,
    private readonly thisYear: number,
    /** How many different values to keep. */
    private readonly isKeyLike: boolean,
  ) {
    this.numbers = new Evidence('number', thisYear);
    this.dates = new Evidence('date', thisYear);
    if (CODES.test(header)) this.possible.delete('number');
  }

  get isComplete(): boolean {
    return this.values.size <= (this.isKeyLike ? MOST_VALUES : MOST_OPTIONS * 3);
  }

  /** The evidence that decides how its cells are read, if any does. */
  get evidence(): Evidence | undefined {
    if (!this.isTyped) return undefined;
    return this.possible.has('number')
      ? this.numbers
      : this.possible.has('date')
        ? this.dates
        : undefined;
  }

  see(cell: Cell | undefined, line: number): void {
    const written = textOf(cell);
    if (cell === undefined || isNothing(written, true)) return;
    const text = unguardText(written).normalize();
    this.filled++;
    this.isLong ||= text.length > LONGEST_TEXT || text.includes('\n');
    if (this.isComplete) this.values.add(text);
    if (isNothing(text, false)) return;
    this.isTyped = true;
    for (const type of this.possible)
      if (!this.fits(type, cell, text, line)) this.possible.delete(type);
  }

  private fits(type: string, cell: Cell, text: string, line: number): boolean {
    if (type === 'boolean') return this.fitsBoolean(text);
    if (type === 'email') return isEmailAddress(text);
    if (type === 'url') return !(readUrl(text) instanceof FieldFault);
    if (type === 'number') return this.fitsNumber(cell, text, line);
    // A bare 20240131 or 1.2.10 is as likely a code or a version.
    const date = /^\d+$|^\d\.\d\.\d\d$/.test(text)
      ? undefined
      : parseWrittenDate(text, this.thisYear);
    this.dates.see(text, line);
    this.hasTimes ||= date !== undefined && hasTimeOfDay(date);
    return date !== undefined;
  }

  /** `x` and `y` both say yes, but a column that has both means two things by them. */
  private fitsBoolean(text: string): boolean {
    const [value, initial] = [parseBoolean(text), text.charAt(0).toLowerCase()];
    if (value === undefined || /^[tf]$/i.test(text)) return false;
    if (!this.initials.has(value)) this.initials.set(value, initial);
    return this.initials.get(value) === initial;
  }

  private fitsNumber(cell: Cell, text: string, line: number): boolean {
    const number = /^0\d|^\+|\dE\+?\d+$/i.test(text) ? undefined : parseNumber(text);
    if (!number) return false;
    this.numbers.see(cell, line);
    const { currency, isPercent } = number;
    if (currency)
      this.currencies.add(isCurrencyCode(currency) ? currency : CURRENCIES.get(currency));
    // A formula's result needs no more places than the workbook shows, but stays a fraction.
    const mostShown = Math.max(1, (typeof cell === 'object' ? cell.shownPlaces : null) ?? Infinity);
    for (const mark of ['point', 'comma'] as const) {
      const value =
        typeof cell === 'object' ? number.point : (number[mark] ?? number.point ?? number.comma);
      const [whole = '', places = ''] = value?.replace('-', '').split('.') ?? [];
      const shown = /[.,]00$/.test(text) ? 2 : Math.min(places.length, mostShown);
      const most = this.digits[mark];
      most.whole = Math.max(most.whole, whole.length);
      most.places = Math.max(most.places, shown + (isPercent ? 2 : 0));
    }
    return this.currencies.size <= 1;
  }

  private numberKeys(mark: 'point' | 'comma'): FieldKeys | undefined {
    const { whole, places } = this.digits[mark];
    const [currency] = this.currencies;
    if (places === 0 && !currency) return whole <= 15 ? { type: 'integer' } : undefined;
    const scale = Math.max(2, places);
    if (whole + scale > STORED_DIGITS || (scale > MOST_PLACES && whole > 3)) return undefined;
    return {
      ...(currency ? { type: 'money', currency } : { type: 'decimal' }),
      ...(scale > 2 && { scale }),
    };
  }

  /** The narrowest type that holds every cell. */
  fieldKeys(mark: 'point' | 'comma'): FieldKeys {
    const is = (type: string) => this.isTyped && this.possible.has(type);
    // Noughts and ones are a count unless there are both, and enough of them.
    if (is('boolean') && (!is('number') || (this.values.size === 2 && this.filled >= 10)))
      return { type: 'boolean' };
    if (is('number')) return this.numberKeys(mark) ?? { type: 'text' };
    if (is('date')) return { type: this.hasTimes ? 'datetime' : 'date' };
    if (is('email') || is('url')) return { type: is('email') ? 'email' : 'url' };
    if (this.isLong) return { type: 'longtext' };
    const firsts = new Map<string, string>();
    for (const text of this.values)
      firsts.set(text.toLowerCase(), firsts.get(text.toLowerCase()) ?? text);
    const options = [...firsts.values()];
    const repeats =
      options.length >= 2 && this.filled >= options.length * 2 && !CODES.test(this.header);
    const isChoice = repeats && this.isComplete && options.length <= MOST_OPTIONS;
    return isChoice && options.every((text) => text.length <= LONGEST_OPTION)
      ? { type: 'choice', options }
      : { type: 'text' };
  }
}
