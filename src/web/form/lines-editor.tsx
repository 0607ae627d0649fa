import { Plus, Trash2 } from 'lucide-react';
import { useId, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { FieldView } from '../../core/api/application.ts';
import { isNumeric } from '../../core/fields/traits.ts';
import { randomKey } from '../api/client.ts';
import { Value } from '../fields/value.tsx';
import { withRowCurrency } from '../format/currencies.ts';
import { asList } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { cellPath, type Edits, isWritable, type Row, rowsOf } from './edits.ts';
import { FormControl } from './form-control.tsx';
import type { Form } from './use-form.ts';

export function LinesEditor({ form, field }: { form: Form; field: FieldView }) {
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const { name, fields: columns = [] } = field;
  const rowsIn = (edits: Edits) =>
    Object.hasOwn(edits, name) ? asList<Row>(edits[name]) : rowsOf(form.valueFor(name));
  const rows = rowsIn(form.edits);
  // With the wrong number of rows, the person needs the buttons after all.
  const isFixed = field.hasFixedRows && !form.faults.some((fault) => fault.field === name);
  const changeRows = (update: (rows: Row[]) => Row[]) =>
    form.change((edits) => ({ ...edits, [name]: update(rowsIn(edits)) }));

  function add() {
    flushSync(() => changeRows((old) => [...old, { key: randomKey(), cells: {} }]));
    root.current
      ?.querySelector<HTMLElement>('tbody tr:last-child :is(input, select, textarea)')
      ?.focus();
  }

  function cell(row: Row, index: number, declared: FieldView) {
    const column = withRowCurrency(
      declared,
      (other) => row.cells[other] ?? form.preview?.values.get(cellPath(name, row.key, other)),
    );
    const path = cellPath(name, row.key, column.name);
    const previewed = form.preview?.values.get(path);
    const held = row.cells[column.name];
    const known = form.preview?.values.has(path);
    if (form.preview?.hidden.has(path) || (column.conditional && !known && !held)) return null;
    if (column.computed && form.previewFailed) return <Value field={column} value={null} brief />;
    if (!isWritable(column)) return <Value field={column} value={known ? previewed : held} brief />;
    return (
      <FormControl
        form={form}
        field={column}
        id={`${id}-${row.key}-${column.name}`}
        path={path}
        line={{ of: name, index, label: t.form.cell(column.label, index + 1) }}
        value={Object.hasOwn(row.cells, column.name) ? held : previewed}
        onChange={(value) =>
          changeRows((old) =>
            old.map((each) =>
              each.key === row.key
                ? { ...each, cells: { ...each.cells, [column.name]: value } }
                : each,
            ),
          )
        }
      />
    );
  }

  const classOf = (column: FieldView) =>
    `cell-${column.type} ${isWritable(column) ? '' : isNumeric(column) ? 'derived numeric' : 'derived'}`;

  return (
    <div ref={root} className="lines-editor">
      {rows.length > 0 && (
        <div className="scrolls">
          <table>
            <thead>
              <tr>
                {columns.map((column) => (
                  <th key={column.name} scope="col" className={classOf(column)} title={column.help}>
                    <span className={column.required ? 'required' : undefined}>{column.label}</span>
                  </th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {rows.map((row, index) => (
                <tr key={row.key}>
                  {columns.map((column) => (
                    <td key={column.name} data-label={column.label} className={classOf(column)}>
                      {cell(row, index, column)}
                    </td>
                  ))}
                  <td className="line-actions">
                    {!isFixed && (
                      <Button
                        look="quiet"
                        icon={Trash2}
                        label={t.form.removeLine(index + 1)}
                        onClick={() => {
                          changeRows((old) => old.filter(({ key }) => key !== row.key));
                          addButton.current?.focus();
                        }}
                      />
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {!isFixed && (
        <Button
          ref={addButton}
          icon={Plus}
          busy={rows.length >= Number(field.max ?? Infinity)}
          onClick={add}
        >
          {t.form.addLine}
        </Button>
      )}
    </div>
  );
}
