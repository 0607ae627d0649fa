import type { FieldView } from '../../core/api/application.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { isList } from '../../core/fields/traits.ts';

/** Joins request expressions, leaving out the absent ones. */
export function allOf(...conditions: (string | null | undefined)[]): string | undefined {
  const given = conditions.filter((condition): condition is string => Boolean(condition));
  // A condition may end in a `//` comment, which would swallow a bracket on the same line.
  const closed = (condition: string) => `(${condition}${condition.includes('//') ? '\n' : ''})`;
  return given.length > 1 ? given.map(closed).join(' && ') : given[0];
}

export function pointsTo(field: Pick<FieldView, 'name' | 'type'>, id: string): string {
  const literal = JSON.stringify(id);
  return !isList(field)
    ? `record.${field.name}.id == ${literal}`
    : `record.${field.name}.exists(item, item.id == ${literal})`;
}

/** A date, or the day of a time in the application's zone. */
export function dayExpression(field: Pick<FieldView, 'name' | 'type'>): string {
  return typeOfField(field, '').kind === 'datetime'
    ? `date(record.${field.name})`
    : `record.${field.name}`;
}
