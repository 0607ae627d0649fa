import type { FieldView } from '../../core/api/application.ts';
import type { FileInfo, Reference } from '../../core/api/records.ts';
import { hasRows, holdsFiles } from '../../core/fields/traits.ts';
import { fieldText } from '../../core/values/format.ts';
import { t } from '../messages/catalogue.ts';
import { withRowCurrency } from './currencies.ts';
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
  if (field.to) return titleOf(value as Reference);
  return holdsFiles(field)
    ? (value as FileInfo).name
    : fieldText(String(value), field, { ...region, yes: t.common.yes, no: t.common.no });
}

export function formatValue(field: FieldView, value: unknown): string {
  const items = asList(value);
  if (items.length === 0) return '';
  if (hasRows(field)) return t.form.lineCount(items.length);
  return items.map((item) => formatScalar(field, item)).join(', ');
}

/** The cells of one line, as one line of text. */
export function formatLine({ fields = [] }: FieldView, line: Record<string, unknown>): string {
  const cells = fields.map((cell) =>
    formatValue(
      withRowCurrency(cell, (name) => line[name]),
      line[cell.name],
    ),
  );
  return cells.filter(Boolean).join(' · ');
}
