// Builds SMT-LIB text, and folds constants as it goes, so that many questions need no solver.

export const TRUE = 'true';
export const FALSE = 'false';

export function not(formula: string): string {
  if (formula === TRUE) return FALSE;
  if (formula === FALSE) return TRUE;
  return formula.startsWith('(not ') ? formula.slice(5, -1) : `(not ${formula})`;
}

function connect(operator: string, neutral: string, formulas: string[]): string {
  const parts = new Set(formulas.filter((formula) => formula !== neutral));
  if (parts.has(not(neutral)) || [...parts].some((part) => parts.has(not(part))))
    return not(neutral);
  const [only = neutral] = parts;
  return parts.size > 1 ? `(${operator} ${[...parts].join(' ')})` : only;
}

export const and = (...formulas: string[]) => connect('and', TRUE, formulas);
export const or = (...formulas: string[]) => connect('or', FALSE, formulas);

export function ite(condition: string, ifTrue: string, ifFalse: string): string {
  if (condition === TRUE || ifTrue === ifFalse) return ifTrue;
  return condition === FALSE ? ifFalse : `(ite ${condition} ${ifTrue} ${ifFalse})`;
}

export function numeral(value: bigint | number): string {
  return value < 0 ? `(- ${-value})` : String(value);
}

export function readNumeral(text: string): bigint | undefined {
  const [, plain, negated] = /^(?:(\d+)|\(- (\d+)\))$/.exec(text) ?? [];
  if (plain) return BigInt(plain);
  return negated ? -BigInt(negated) : undefined;
}

export function equal(left: string, right: string): string {
  if (left === right) return TRUE;
  const areNumerals = readNumeral(left) !== undefined && readNumeral(right) !== undefined;
  return areNumerals ? FALSE : `(= ${[left, right].sort().join(' ')})`;
}

export function less(left: string, right: string): string {
  const [low, high] = [readNumeral(left), readNumeral(right)];
  return low !== undefined && high !== undefined ? String(low < high) : `(< ${left} ${right})`;
}

export function within(value: string, least: bigint | number, most: bigint | number): string {
  return and(not(less(value, numeral(least))), not(less(numeral(most), value)));
}

export function times(value: string, factor: bigint): string {
  const known = readNumeral(value);
  if (known !== undefined) return numeral(known * factor);
  return factor === 1n ? value : `(* ${numeral(factor)} ${value})`;
}

export function apply(name: string, args: string[]): string {
  return args.length === 0 ? name : `(${name} ${args.join(' ')})`;
}
