import type { FieldView } from '../../core/api/application.ts';
import { hasRows } from '../../core/fields/traits.ts';
import type { Values } from '../api/writes.ts';
import { asList, formatLine, formatValue, isEmpty } from '../format/values.ts';
import { type Edits, payloadOf, type Row, rowsOf, unparsedFaults } from './edits.ts';
import { NOTHING_HIDDEN } from './preview.ts';

export interface FieldChange {
  field: FieldView;
  from: unknown;
  to: unknown;
}

/** Where the edits differ from what is stored. A field that was typed back to its value does not. */
export function changesOf(fields: FieldView[], edits: Edits, stored: Values = {}): FieldChange[] {
  return fields.flatMap((field) => {
    const { name } = field;
    if (!Object.hasOwn(edits, name)) return [];
    const [from, typed] = [stored[name], edits[name]];
    const sent = (value: unknown) =>
      isEmpty(value)
        ? ''
        : JSON.stringify(payloadOf([field], { [name]: value }, NOTHING_HIDDEN, stored));
    const isSame = sent(typed) === sent(hasRows(field) ? rowsOf(from) : from);
    if (isSame && unparsedFaults([field], edits).length === 0) return [];
    const lines = () => asList<Row>(typed).map(({ key, cells }) => ({ ...cells, id: key }));
    return { field, from, to: hasRows(field) ? lines() : typed };
  });
}

/** What was typed, as text that can be pasted elsewhere. */
export function changesAsText(changes: FieldChange[]): string {
  const textOf = ({ field, to }: FieldChange) =>
    hasRows(field)
      ? asList<Values>(to)
          .map((line) => `\n${formatLine(field, line)}`)
          .join('')
      : ` ${formatValue(field, to)}`;
  return changes.map((change) => `${change.field.label}:${textOf(change)}`).join('\n');
}
