import * as localized from '../../core/values/localized.ts';
import { region } from './region.ts';

export const numberFormat = (options?: Intl.NumberFormatOptions) =>
  localized.numberFormat(region, options);

export const formatNumber = (value: string | number, style: localized.NumberStyle = {}) =>
  localized.formatNumber(String(value), style, region);

function separators(): { group: string; decimal: string } {
  const parts = numberFormat().formatToParts(1234567.5);
  const part = (type: string) => parts.find((each) => each.type === type)?.value;
  return { group: part('group') ?? ',', decimal: part('decimal') ?? '.' };
}

export function numberForTyping(value: string, scale = 0): string {
  const [whole = '', fraction = ''] = value.split('.');
  const places = fraction.padEnd(scale, '0');
  return places ? `${whole}${separators().decimal}${places}` : whole;
}

/**
 * Gives the API's form, or null. Group marks count only where they can stand, so a German `1.5`
 * is refused rather than read as 15.
 */
export function parseNumber(typed: string): string | null {
  const { group, decimal } = separators();
  const text = typed
    .replace(/[\p{Sc}\p{Cf}]/gu, '')
    .replace('−', '-')
    .trim();
  const sign = text.startsWith('-') ? '-' : '';
  const unsigned = text.replace(/^[-+]\s*/, '');
  const point = group === '.' || unsigned.includes(decimal) ? decimal : '.';
  const [whole = '', fraction = '', ...extra] = unsigned.split(point);
  const grouped = whole.replaceAll(group, '_').replace(/[\s'’]/g, '_');
  const wellFormed =
    extra.length === 0 &&
    /\d/.test(unsigned) &&
    /^\d*$/.test(fraction) &&
    /^(\d*|[1-9]\d{0,2}(_\d{2,3})*_\d{3})$/.test(grouped) &&
    !whole.includes('_');
  if (!wellFormed) return null;
  const digits = grouped.replaceAll('_', '').replace(/^0+/, '') || '0';
  return `${sign}${digits}${fraction ? `.${fraction}` : ''}`;
}

/** Whether typed text has the sign of another currency, as `£5` has where dollars are asked for. */
export function hasOtherSign(typed: string, currency: string): boolean {
  const own = (['symbol', 'narrowSymbol'] as const)
    .map((currencyDisplay) =>
      numberFormat({ style: 'currency', currency, currencyDisplay }).format(0),
    )
    .join('')
    .normalize('NFKC');
  return (typed.normalize('NFKC').match(/\p{Sc}/gu) ?? []).some((sign) => !own.includes(sign));
}

export function formatBytes(size: number): string {
  const [unit, divisor] = size >= 1e6 ? ['megabyte', 1e6] : ['kilobyte', 1e3];
  const format = numberFormat({ style: 'unit', unit, maximumFractionDigits: 1 });
  return format.format(Math.max(size / divisor, 0.1));
}

const DIGIT = /\p{Nd}/u;

/** Turns the digits of any script, and the Arabic marks between them, into those that pages show. */
export function withLatinDigits(typed: string): string {
  const { group, decimal } = separators();
  return typed
    .replace(/\p{Nd}/gu, (digit) => {
      // Unicode has each script's digits in a run from 0 to 9, and some of those runs adjoin.
      const code = digit.codePointAt(0) ?? 0;
      let first = code;
      while (DIGIT.test(String.fromCodePoint(first - 1))) first--;
      return String((code - first) % 10);
    })
    .replaceAll('\u066b', decimal)
    .replaceAll('\u066c', group);
}
