import { ArrowDown, ArrowUp } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { t } from '../messages/catalogue.ts';
import { canSort } from './layout.ts';
import { alignment, type Editing, type Picking, RecordRow } from './record-row.tsx';

interface RecordTableProps {
  label: string;
  entity: EntityView;
  columns: FieldView[];
  records: RecordView[];
  sorting?: { sort: string | undefined; onSort: (sort: string) => void };
  picking?: Picking;
  editing?: Editing;
  /** Rows with the same key stand together, under the heading of their first. */
  grouping?: {
    keyOf: (record: RecordView) => string;
    headingOf: (record: RecordView) => ReactNode;
  };
}

function ColumnHeader({
  field,
  sorting,
}: { field: FieldView } & Pick<RecordTableProps, 'sorting'>) {
  const [order] = sorting?.sort?.split(',') ?? [];
  const direction =
    order === field.name ? 'ascending' : order === `-${field.name}` ? 'descending' : undefined;
  return (
    <th scope="col" className={alignment(field)} aria-sort={direction}>
      {sorting && canSort(field) ? (
        <button
          type="button"
          onClick={() => sorting.onSort(direction === 'ascending' ? `-${field.name}` : field.name)}
        >
          {field.label}
          {direction === 'ascending' && <ArrowUp aria-hidden />}
          {direction === 'descending' && <ArrowDown aria-hidden />}
        </button>
      ) : (
        field.label
      )}
    </th>
  );
}

const ARROWS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveBetweenCells(event: KeyboardEvent<HTMLTableElement>): void {
  const [target, step] = [event.target as Element, ARROWS[event.key]];
  const cell = target.closest('td');
  const rows = [...event.currentTarget.querySelectorAll<HTMLTableRowElement>('tr[data-record]')];
  const row = rows.findIndex((it) => it.contains(target));
  // Alt and an arrow go back in the browser's history.
  if (!step || !cell || row < 0 || event.altKey || event.metaKey || target.closest('.cell-editor'))
    return;
  event.preventDefault();
  const next = rows[row + step[0]]?.cells[cell.cellIndex + step[1]];
  (next?.querySelector<HTMLElement>('.row-link, input') ?? next)?.focus();
}

export function RecordTable({
  label,
  entity,
  columns,
  records,
  sorting,
  picking,
  editing,
  grouping,
}: RecordTableProps) {
  const ids = records.map((record) => record.id);
  const pickedCount = ids.filter((id) => picking?.picked.has(id)).length;
  const groups = new Map<string, RecordView[]>();
  for (const record of records) {
    const key = grouping?.keyOf(record) ?? '';
    groups.set(key, [...(groups.get(key) ?? []), record]);
  }
  return (
    <table
      className="grid records"
      aria-label={label}
      aria-description={editing && t.table.keyboardHelp}
      onKeyDown={moveBetweenCells}
    >
      <thead>
        <tr>
          {picking && (
            <td className="pick">
              <label>
                <input
                  type="checkbox"
                  aria-label={t.table.selectAll}
                  checked={pickedCount === ids.length}
                  ref={(box) => {
                    if (box) box.indeterminate = pickedCount > 0 && pickedCount < ids.length;
                  }}
                  onChange={({ target }) => picking.onPick(ids, target.checked)}
                />
              </label>
            </td>
          )}
          {columns.length === 0 && <th scope="col">{entity.label}</th>}
          {columns.map((field) => (
            <ColumnHeader key={field.name} field={field} sorting={sorting} />
          ))}
        </tr>
      </thead>
      {[...groups].map(([key, rows]) => (
        <tbody key={key}>
          {grouping && rows[0] && (
            <tr className="group">
              <th scope="rowgroup" colSpan={Math.max(columns.length, 1) + (picking ? 1 : 0)}>
                {grouping.headingOf(rows[0])}
              </th>
            </tr>
          )}
          {rows.map((record) => (
            <RecordRow
              key={record.id}
              entity={entity}
              record={record}
              columns={columns}
              picking={picking}
              editing={editing}
            />
          ))}
        </tbody>
      ))}
    </table>
  );
}
