import { isStorable } from '../values/text.ts';
import { type FieldFault, wrongType } from './field-fault.ts';

/** A record or a file comes in as its id, or as the object that it went out as. */
export function readId(given: unknown): string | FieldFault {
  const id = typeof given === 'object' && given !== null && 'id' in given ? given.id : given;
  return typeof id === 'string' && isStorable(id) ? id : wrongType((m) => m.complaints.id);
}
