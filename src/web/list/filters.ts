import type { FieldView } from '../../core/api/application.ts';
import { isFlag, isList } from '../../core/fields/traits.ts';
import { ME } from '../fields/control.ts';
import type { Operator } from '../fields/widget.ts';
import { widgetOf } from '../fields/widgets.ts';
import { dayCondition, pointsTo } from './conditions.ts';

const COMPARISONS = {
  equals: '==',
  atLeast: '>=',
  atMost: '<=',
  above: '>',
  below: '<',
  on: '==',
  from: '>=',
  until: '<=',
  earliest: '>=',
  latest: '<=',
} as const;

export interface Filter {
  field: string;
  operator: Operator;
  /** In the API's form. A reference is an id, or `me`. */
  values: string[];
}

export function operatorsFor(field: FieldView): Operator[] {
  const { operators } = widgetOf(field).filter;
  return field.name === 'state' || isFlag(field) ? operators : [...operators, 'empty', 'filled'];
}

export function needsValue(operator: Operator): boolean {
  return operator !== 'empty' && operator !== 'filled';
}

/** `state:is:draft|submitted` */
export function encodeFilter({ field, operator, values }: Filter): string {
  const escaped = values.map((value) => value.replaceAll('%', '%25').replaceAll('|', '%7C'));
  return [field, operator, escaped.join('|')].join(':');
}

/** Null for a filter that does not fit the fields, as in a link from before they changed. */
export function decodeFilter(text: string, fields: FieldView[]): Filter | null {
  const [name, given, ...rest] = text.split(':');
  const field = fields.find((each) => each.name === name);
  const operator = field && operatorsFor(field).find((each) => each === given);
  if (!field || !operator) return null;
  const values = rest
    .join(':')
    .split('|')
    .filter(Boolean)
    .map((value) => value.replaceAll('%7C', '|').replaceAll('%25', '%'));
  if (needsValue(operator) && values.length === 0) return null;
  return values.every((value) => widgetOf(field).filter.isValue?.(value) ?? true)
    ? { field: field.name, operator, values }
    : null;
}

function holds(field: FieldView, value: string): string {
  const subject = `record.${field.name}`;
  if (field.to && value !== ME) return pointsTo(field, value);
  if (field.to)
    return isList(field) ? `${subject}.exists(item, item == user)` : `${subject} == user`;
  const literal = isFlag(field) ? value : JSON.stringify(value);
  return isList(field) ? `${literal} in ${subject}` : `${subject} == ${literal}`;
}

export function filterCondition({ operator, values }: Filter, field: FieldView): string {
  const subject = `record.${field.name}`;
  const [value = ''] = values;
  const anyOf = () => values.map((each) => holds(field, each)).join(' || ');
  switch (operator) {
    case 'empty':
      return isList(field) ? `${subject}.size() == 0` : `${subject} == null`;
    case 'filled':
      return isList(field) ? `${subject}.size() > 0` : `${subject} != null`;
    case 'contains':
      return `${subject}.lower().contains(${JSON.stringify(value.toLowerCase())})`;
    case 'is':
      return anyOf();
    case 'not':
      return `!(${anyOf()})`;
    case 'on':
    case 'from':
    case 'until':
      return dayCondition(field, COMPARISONS[operator], value);
    default:
      return `${subject} ${COMPARISONS[operator]} ${widgetOf(field).filter.literal?.(value) ?? value}`;
  }
}
