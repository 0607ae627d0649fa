// Conditions are SQL in which null counts as false, so only negation needs a guard.

export const TRUE = 'TRUE';
export const FALSE = 'FALSE';

function chain(conditions: string[], operator: string, neutral: string, decisive: string): string {
  const rest = [...new Set(conditions)].filter((condition) => condition !== neutral);
  if (rest.includes(decisive)) return decisive;
  return rest.length > 1 ? `(${rest.join(` ${operator} `)})` : (rest[0] ?? neutral);
}

export const and = (...conditions: string[]) => chain(conditions, 'AND', TRUE, FALSE);

export const or = (...conditions: string[]) => chain(conditions, 'OR', FALSE, TRUE);

export function not(condition: string): string {
  if (condition === TRUE) return FALSE;
  return condition === FALSE ? TRUE : `((${condition}) IS NOT TRUE)`;
}
