import type { Field } from '../model/entity.ts';
import { FieldFault } from './field-fault.ts';
import { readText } from './text.ts';

export function readChoice(given: unknown, field: Field): string | null | FieldFault {
  const text = readText(given);
  if (text === null || text instanceof FieldFault) return text;
  const values = (field.options ?? []).map((option) => option.value);
  if (values.includes(text)) return text;
  return new FieldFault('NOT_AN_OPTION', (m) =>
    m.complaints.notAnOption(values.slice(0, 20).join(', '), values.length > 20 ? ', …' : ''),
  );
}
