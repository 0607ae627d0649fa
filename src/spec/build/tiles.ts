import { isTime, traitsOf } from '../../core/fields/traits.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Measure, Tile } from '../../core/model/screen.ts';
import type { tile } from '../keys/screens.ts';
import { quote } from '../reporter.ts';
import { type Scalar, spanWithin } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import {
  type Context,
  extend,
  refuseKeys,
  requireKey,
  resolveEntity,
  resolveField,
  type Scope,
  scopeOf,
} from './context.ts';
import { conditionOf } from './expressions.ts';
import { whyNotOfType } from './field-kinds.ts';
import type { Route } from './routes.ts';

const AGGREGATES = ['sum', 'avg', 'min', 'max'] as const;

export function viewerScope({ context, variables }: Route, entity: Entity): Scope {
  return { ...extend(scopeOf(context, entity, 'user'), variables), viewer: true };
}

export function selectionOf(route: Route, entity: Entity, where: Scalar | undefined) {
  return { entity: entity.name, where: conditionOf(viewerScope(route, entity), where) };
}

/** `bare` is the measure that a field's name alone stands for, as `total` for `sum(total)`. */
export function measureOf(
  context: Context,
  entity: Entity,
  scalar: Scalar,
  bare?: 'sum',
): Measure | undefined {
  const { value: text, span } = scalar;
  const hasCountField = bare && entity.fields.some(({ name }) => name === 'count');
  if (text === 'count()' || (text === 'count' && !hasCountField)) return { of: 'count' };
  const [, word, argument = text] = /^(\w+)\( ?([\w.]+) ?\)$/.exec(text) ?? [];
  const of = word === undefined ? bare : AGGREGATES.find((name) => name === word);
  if (!of) {
    const help = 'Write `count`, or sum, avg, min or max of a field, as in `sum(total)`.';
    return context.reporter.error(span, 'invalid-value', `${quote(text)} is not a measure.`, help);
  }
  const start = text.lastIndexOf(argument);
  const name = { value: argument, span: spanWithin(scalar, start, start + argument.length) };
  const whyUnsuitable = whyNotOfType((field) => traitsOf(field).totals.includes(of));
  const field = resolveField(context, name, entity, whyUnsuitable);
  return field && { of, field: field.name };
}

export function whyNotGrouped(field: Field): string | undefined {
  if (traitsOf(field).isDistinctive) return undefined;
  return `is of type ${field.type}, which cannot be grouped by`;
}

export function buildTile(route: Route, draft: ValueOf<typeof tile>): Tile | undefined {
  const { context } = route;
  const entity = resolveEntity(context, draft.entity);
  if (!entity) return undefined;
  const by = resolveField(context, draft.by, entity, whyNotGrouped);
  const hasPeriods = by !== undefined && isTime(by);
  if (!hasPeriods && (by || !draft.keys.by)) {
    refuseKeys(context, draft, ['per'], 'unless `by` is a date or a time');
  }
  const chart = draft.chart ?? (hasPeriods ? 'line' : draft.keys.by ? 'bar' : 'number');
  if (chart === 'number') refuseKeys(context, draft, ['by'], 'with `chart: number`');
  else requireKey(context, draft, 'by', 'FIELD');
  return {
    title: draft.title ?? entity.plural,
    ...selectionOf(route, entity, draft.where),
    measure: (draft.measure && measureOf(context, entity, draft.measure)) ?? { of: 'count' },
    by: by?.name,
    per: hasPeriods ? (draft.per ?? 'month') : undefined,
    chart,
  };
}
