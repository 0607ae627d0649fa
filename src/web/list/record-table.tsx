import { ArrowDown, ArrowUp } from 'lucide-react';
import type { MouseEvent } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { isNumeric } from '../../core/fields/traits.ts';
import { Value } from '../fields/value.tsx';
import { isEmpty } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/paths.ts';
import { moveFocusWithArrows } from '../ui/keyboard.ts';
import { canSort } from './layout.ts';

interface RecordTableProps {
  label: string;
  entity: EntityView;
  columns: FieldView[];
  records: RecordView[];
  sorting?: { sort: string | undefined; onSort: (sort: string) => void };
  picking?: { picked: ReadonlySet<string>; onPick: (ids: string[], on: boolean) => void };
}

function alignment(field: FieldView): string {
  return isNumeric(field) && !field.unique ? 'numeric' : '';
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

/** The whole row opens the record, unless the click was for a control or to select text. */
function openFromRow(event: MouseEvent, href: string): void {
  if ((event.target as Element).closest('a, label') || String(getSelection())) return;
  if (event.ctrlKey || event.metaKey) window.open(href, '_blank', 'noopener');
  else navigate(href);
}

export function RecordTable({
  label,
  entity,
  columns,
  records,
  sorting,
  picking,
}: RecordTableProps) {
  const app = useApplication();
  const ids = records.map((record) => record.id);
  const pickedCount = ids.filter((id) => picking?.picked.has(id)).length;
  const [first, ...others] = columns;
  return (
    <table
      className="grid records"
      aria-label={label}
      onKeyDown={(event) => {
        moveFocusWithArrows(event, '.row-link');
        moveFocusWithArrows(event, 'tbody .pick');
      }}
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
          {!first && <th scope="col">{entity.label}</th>}
          {columns.map((field) => (
            <ColumnHeader key={field.name} field={field} sorting={sorting} />
          ))}
        </tr>
      </thead>
      <tbody>
        {records.map((record) => {
          const href = recordPath(app, entity.name, record.id);
          const picked = picking?.picked.has(record.id) ?? false;
          return (
            <tr key={record.id} data-picked={picked} onClick={(event) => openFromRow(event, href)}>
              {picking && (
                <td className="pick">
                  <label>
                    <input
                      type="checkbox"
                      aria-label={t.table.select(record._title)}
                      checked={picked}
                      onChange={({ target }) => picking.onPick([record.id], target.checked)}
                    />
                  </label>
                </td>
              )}
              <td className={`lead ${first ? alignment(first) : ''}`} data-field={first?.name}>
                <Link href={href} className="row-link">
                  {!first || isEmpty(record[first.name]) ? (
                    record._title
                  ) : (
                    <Value
                      entity={entity}
                      field={first}
                      value={record[first.name]}
                      currencies={record._currencies}
                      brief
                    />
                  )}
                </Link>
              </td>
              {others.map((field) => (
                <td
                  key={field.name}
                  className={alignment(field)}
                  data-label={field.label}
                  data-field={field.name}
                  data-type={field.type}
                >
                  <Value
                    entity={entity}
                    field={field}
                    value={record[field.name]}
                    currencies={record._currencies}
                    brief
                  />
                </td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
