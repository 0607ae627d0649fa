import { Decimal } from '../values/decimal.ts';
import { parseDuration } from '../values/duration.ts';
import { isStorable } from '../values/text.ts';
import { parseDate, parseTime } from '../values/time.ts';
import { parseTimeOfDay } from '../values/time-of-day.ts';
import type { Expression, Node, Type } from './tree.ts';

type LiteralValue = Extract<Node, { kind: 'literal' }>['value'];

export function literal(type: Type, value: LiteralValue): Node {
  return { kind: 'literal', type, value };
}

export function constantExpression(type: Type, value: LiteralValue): Expression {
  const source = type.kind === 'number' ? String(value) : JSON.stringify(value);
  return { source, root: literal(type, value) };
}

function readLiteral(type: Type, text: string): LiteralValue | undefined {
  switch (type.kind) {
    case 'number':
      return Decimal.parse(text)?.toString();
    case 'text':
      return isStorable(text) ? text.normalize('NFC') : undefined;
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    case 'date':
      return parseDate(text);
    case 'datetime':
      return parseTime(text);
    case 'time':
      return parseTimeOfDay(text);
    case 'duration':
      return parseDuration(text);
    default:
      return undefined;
  }
}

/** Reads text as a literal of a type. Whether it is one of a choice's options is not checked. */
export function parseLiteral(type: Type, text: string): Node | undefined {
  const value = readLiteral(type, text);
  return value === undefined ? undefined : literal(type, value);
}
