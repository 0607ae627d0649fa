import type { Field } from '../model/entity.ts';
import { hasRows, isFlag } from './traits.ts';

/** Whether it refuses to be empty where it applies. A boolean is never empty. */
export function needsValue(field: Field): boolean {
  const { required, compute, min } = field;
  const needsRows = hasRows(field) && min?.root.kind === 'literal' && Number(min.root.value) > 0;
  return (required || needsRows) && !isFlag(field) && !compute;
}

/** Whether every new record is refused unless its creator gives this field. */
export const mustBeGiven = (field: Field) => needsValue(field) && !field.default && !field.when;
