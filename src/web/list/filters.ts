import type { FieldView } from '../../core/api/application.ts';
import { parseDuration } from '../format/durations.ts';
import { isList } from '../format/values.ts';
import { dayExpression, pointsTo } from './conditions.ts';

const COMPARISONS = {
  equals: '==',
  atLeast: '>=',
  atMost: '<=',
  above: '>',
  below: '<',
  on: '==',
  from: '>=',
  until: '<=',
} as const;

export type Operator = keyof typeof COMPARISONS | 'is' | 'not' | 'contains' | 'empty' | 'filled';

export interface Filter {
  field: string;
  operator: Operator;
  /** In the API's form. A reference is an id, or `me`. */
  values: string[];
}

export const ME = 'me';

export function operatorsFor({ type, name }: FieldView): Operator[] {
  const presence: Operator[] = name === 'state' ? [] : ['empty', 'filled'];
  switch (type) {
    case 'text':
    case 'longtext':
    case 'email':
    case 'url':
      return ['contains', 'is', 'not', ...presence];
    case 'integer':
    case 'decimal':
    case 'money':
    case 'duration':
      return ['equals', 'atLeast', 'atMost', 'above', 'below', ...presence];
    case 'date':
    case 'datetime':
      return ['on', 'from', 'until', ...presence];
    case 'boolean':
      return ['is'];
    case 'choice':
    case 'choices':
    case 'ref':
    case 'refs':
      return ['is', 'not', ...presence];
    default:
      return presence;
  }
}

export function needsValue(operator: Operator): boolean {
  return operator !== 'empty' && operator !== 'filled';
}

/** `state:is:draft|submitted` */
export function encodeFilter({ field, operator, values }: Filter): string {
  const escaped = values.map((value) => value.replaceAll('%', '%25').replaceAll('|', '%7C'));
  return [field, operator, escaped.join('|')].join(':');
}

function isValueOf(field: FieldView, value: string): boolean {
  switch (field.type) {
    case 'integer':
    case 'decimal':
    case 'money':
      return /^-?\d+(\.\d+)?$/.test(value);
    case 'date':
    case 'datetime':
      return /^\d{4}-\d\d-\d\d$/.test(value);
    case 'duration':
      return parseDuration(value) === value;
    case 'boolean':
      return value === 'true' || value === 'false';
    default:
      return true;
  }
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
  return values.every((value) => isValueOf(field, value))
    ? { field: field.name, operator, values }
    : null;
}

function holds(field: FieldView, value: string): string {
  const subject = `record.${field.name}`;
  switch (field.type) {
    case 'ref':
      return value === ME ? `${subject} == user` : pointsTo(field, value);
    case 'refs':
      return value === ME ? `${subject}.exists(item, item == user)` : pointsTo(field, value);
    case 'choices':
      return `${JSON.stringify(value)} in ${subject}`;
    case 'boolean':
      return `${subject} == ${value}`;
    default:
      return `${subject} == ${JSON.stringify(value)}`;
  }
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
      return `${dayExpression(field)} ${COMPARISONS[operator]} date('${value}')`;
    default:
      return `${subject} ${COMPARISONS[operator]} ${field.type === 'duration' ? `duration('${value}')` : value}`;
  }
}
