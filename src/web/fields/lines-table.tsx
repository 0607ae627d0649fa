import type { FieldView } from '../../core/api/application.ts';
import type { LineView } from '../../core/api/records.ts';
import { isNumeric } from '../../core/fields/traits.ts';
import { withRowCurrency } from '../format/currencies.ts';
import { asList } from '../format/values.ts';
import { Value } from './value.tsx';

export function LinesTable({ field, value }: { field: FieldView; value: unknown }) {
  const lines = asList<LineView>(value);
  const columns = field.fields ?? [];
  if (lines.length === 0) return <span className="nothing" />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard
    <section className="framed scrolls" aria-label={field.label} tabIndex={0}>
      <table className="grid lines">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col" className={isNumeric(column) ? 'numeric' : ''}>
                {column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.id}>
              {columns.map((column) => (
                <td
                  key={column.name}
                  data-label={column.label}
                  className={isNumeric(column) ? 'numeric' : ''}
                >
                  <Value
                    field={withRowCurrency(column, (name) => line[name])}
                    value={line[column.name]}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
