import type { EntityView } from '../../core/api/application.ts';
import type { Totals } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import type { Tile } from '../../core/model/screen.ts';
import { parseDuration } from '../../core/values/duration.ts';
import { withQuery } from '../api/request.ts';
import { withCurrency } from '../format/currencies.ts';
import { addToDay, formatDate } from '../format/dates.ts';
import { formatValue } from '../format/values.ts';
import { allOf } from '../list/conditions.ts';
import { formatMeasure } from '../list/layout.ts';
import { t } from '../messages/catalogue.ts';
import { tablePath } from '../navigation/paths.ts';

export interface Point {
  key: string;
  label: string;
  /** The exact value, formatted. */
  text: string;
  /** For drawing only. Null where a period has no value. */
  size: number | null;
  /** The records behind it; absent for a period with none. */
  href?: string;
}

const MAX_FILLED_PERIODS = 400;
const STEPS = { day: { days: 1 }, week: { days: 7 }, month: { months: 1 } };

export function recordsPath(tile: Tile, group?: { where: string; label: string }): string {
  const label = group ? `${tile.title}: ${group.label}` : tile.title;
  const where = allOf(tile.where?.source, group?.where);
  const totals = tile.measure.of === 'count' ? null : `${tile.measure.of}(${tile.measure.field})`;
  return withQuery(tablePath(tile.entity), { where, label: where && label, totals });
}

function sizeOf(value: unknown): number | null {
  if (value === null || value === undefined) return null;
  const text = String(value);
  if (/^\d{4}-\d\d-/.test(text)) return Date.parse(text);
  return Number.isNaN(Number(text)) ? (parseDuration(text) ?? null) : Number(text);
}

function periodLabel(day: string, per: Tile['per']): string {
  return formatDate(
    day,
    per === 'month' ? { month: 'short', year: 'numeric' } : { day: 'numeric', month: 'short' },
  );
}

/** Periods without records are filled in, so that time runs evenly along the axis. */
function withoutGaps(points: Point[], tile: Tile, per: keyof typeof STEPS): Point[] {
  const dated = points
    .filter(({ key }) => key !== 'null')
    .toSorted((a, b) => a.key.localeCompare(b.key));
  const undated = points.filter(({ key }) => key === 'null');
  const size = tile.measure.of === 'count' || tile.measure.of === 'sum' ? 0 : null;
  const filled: Point[] = [];
  for (const point of dated) {
    const previous = filled.at(-1);
    let key = previous ? addToDay(previous.key, STEPS[per]) : point.key;
    for (; key < point.key; key = addToDay(key, STEPS[per])) {
      if (filled.length > MAX_FILLED_PERIODS) return [...dated, ...undated];
      filled.push({ key, label: periodLabel(key, per), text: '', size });
    }
    filled.push(point);
  }
  return [...filled, ...undated];
}

/** Amounts in two currencies share no axis, so each currency gets its own chart. */
export function perCurrency({ groups }: Totals): (Totals & { currency?: string | null })[] {
  return [...new Set(groups.map(({ currency }) => currency))].sort().map((currency) => ({
    currency,
    groups: groups.filter((group) => group.currency === currency),
  }));
}

export function seriesOf(entity: EntityView, tile: Tile, { groups }: Totals): Point[] {
  const by = findNamed(entity.fields, tile.by ?? '');
  const labelOf = (key: unknown, currency: unknown) => {
    if (key === null || !by) return t.board.none;
    return tile.per
      ? periodLabel(String(key), tile.per)
      : formatValue(withCurrency(by, currency), key);
  };
  const place = (key: unknown) => by?.options?.findIndex(({ value }) => value === key) ?? 0;
  const points = groups
    .toSorted((a, b) => place(a.key) - place(b.key))
    .map(({ key, currency, values: [value], where }): Point => {
      const label = labelOf(key, currency);
      return {
        key: typeof key === 'string' ? key : JSON.stringify(key),
        label,
        text: formatMeasure(entity, tile.measure, value, currency),
        size: sizeOf(value),
        href: recordsPath(tile, { where, label }),
      };
    });
  if (tile.per) return withoutGaps(points, tile, tile.per);
  const isOrdered = by?.options || tile.chart === 'line';
  return isOrdered ? points : points.toSorted((a, b) => (b.size ?? 0) - (a.size ?? 0));
}

/** Maps a size to a percentage of an axis that always includes zero. */
export function scaleOf(points: Point[]): (size: number) => number {
  const sizes = points.map(({ size }) => size ?? 0);
  const low = Math.min(0, ...sizes);
  const range = Math.max(0, ...sizes) - low || 1;
  return (size) => ((size - low) / range) * 100;
}
