import type { FieldView } from '../../core/api/application.ts';
import { typeOfField } from '../../core/expression/types.ts';
import { isList } from '../../core/fields/traits.ts';
import { addToDay, fromWallClock } from '../format/dates.ts';
import { region } from '../format/region.ts';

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

/** Compares a date, or the day on which a time is shown, with a day. */
export function dayCondition(
  field: Pick<FieldView, 'name' | 'type'>,
  operator: '==' | '>=' | '<=',
  day: string,
): string {
  const subject = `record.${field.name}`;
  if (typeOfField(field, '').kind !== 'datetime') return `${subject} ${operator} date('${day}')`;
  // The server's days are those of the application's zone.
  if (region.times !== 'viewer') return `date(${subject}) ${operator} date('${day}')`;
  const from = `${subject} >= '${fromWallClock(`${day}T00:00`)}'`;
  const until = `${subject} < '${fromWallClock(`${addToDay(day, { days: 1 })}T00:00`)}'`;
  return { '==': `${from} && ${until}`, '>=': from, '<=': until }[operator];
}
