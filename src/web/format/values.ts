import type { FieldView } from '../../core/api/application.ts';
import type { FileInfo, Reference } from '../../core/api/records.ts';
import { t } from '../messages/catalogue.ts';
import { formatDate, formatTime } from './dates.ts';
import { formatDuration } from './durations.ts';
import { formatNumber } from './numbers.ts';
import { region } from './region.ts';

/** Typing that is not a value yet. It is kept, and stops the form from being saved. */
export interface Unparsed {
  unparsed: string;
}

export function isUnparsed(value: unknown): value is Unparsed {
  return typeof value === 'object' && value !== null && 'unparsed' in value;
}

export function isEmpty(value: unknown): boolean {
  return (value ?? '') === '' || (Array.isArray(value) && value.length === 0);
}

export function isNumeric({ type }: FieldView): boolean {
  return type === 'integer' || type === 'decimal' || type === 'money';
}

export function isList({ type }: FieldView): boolean {
  return ['choices', 'refs', 'files', 'lines', 'related'].includes(type);
}

export function asList<Item>(value: unknown): Item[] {
  return (Array.isArray(value) ? value : isEmpty(value) ? [] : [value]) as Item[];
}

export function titleOf(reference: Reference): string {
  return reference.title ?? t.common.restricted;
}

export function formatList(items: string[], type: 'conjunction' | 'disjunction'): string {
  return new Intl.ListFormat(region.locale, { type }).format(items);
}

/** One value of a field, or one item of a list field, as plain text. */
export function formatScalar(field: FieldView, value: unknown): string {
  if (isUnparsed(value)) return value.unparsed;
  switch (field.type) {
    case 'integer':
    case 'decimal':
    case 'money':
      return formatNumber(String(value), field);
    case 'boolean':
      return String(value) === 'true' ? t.common.yes : t.common.no;
    case 'date':
      return formatDate(String(value));
    case 'datetime':
      return formatTime(String(value));
    case 'duration':
      return formatDuration(String(value));
    case 'choice':
    case 'choices':
      return field.options?.find((option) => option.value === value)?.label ?? String(value);
    case 'ref':
    case 'refs':
    case 'related':
      return titleOf(value as Reference);
    case 'file':
    case 'files':
      return (value as FileInfo).name;
    default:
      return String(value);
  }
}

export function formatValue(field: FieldView, value: unknown): string {
  const items = asList(value);
  if (items.length === 0) return '';
  if (field.type === 'lines') return t.form.lineCount(items.length);
  return items.map((item) => formatScalar(field, item)).join(', ');
}

/** The cells of one line, as one line of text. */
export function formatLine({ fields = [] }: FieldView, line: Record<string, unknown>): string {
  const cells = fields.map((cell) => formatValue(cell, line[cell.name]));
  return cells.filter(Boolean).join(' · ');
}
