import type { Field } from '../model/entity.ts';

/** Whether it refuses to be empty where it applies. A boolean is never empty. */
export function needsValue({ required, type, compute, min }: Field): boolean {
  const needsRows = type === 'lines' && min?.root.kind === 'literal' && Number(min.root.value) > 0;
  return (required || needsRows) && type !== 'boolean' && !compute;
}

/** Whether every new record is refused unless its creator gives this field. */
export const mustBeGiven = (field: Field) => needsValue(field) && !field.default && !field.when;
