import { spendOnText } from '../budget.ts';
import { compareValues, type Value } from '../values/value.ts';
import type { Comparison } from './tree.ts';

const HOLDS: Record<Comparison, (order: number) => boolean> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

export function compare(operator: Comparison, left: Value, right: Value): boolean {
  if (left === null || right === null) return operator === '!=';
  return HOLDS[operator](order(left, right));
}

export function order(left: Value, right: Value): number {
  const areTexts = typeof left === 'string' && typeof right === 'string';
  spendOnText(areTexts ? Math.min(left.length, right.length) : 1);
  return compareValues(left, right);
}
