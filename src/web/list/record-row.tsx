import { Pencil } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, useRef } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { FieldView } from '../../core/api/application.ts';
import { isNumeric } from '../../core/fields/traits.ts';
import { Value } from '../fields/value.tsx';
import { isEmpty } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { type RecordProps, useApplication } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Button } from '../ui/button.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { isEditableAlone } from './layout.ts';

const CellEditor = onDemand(() => import('./cell-editor.tsx'), null);

export interface Picking {
  picked: ReadonlySet<string>;
  onPick: (ids: string[], on: boolean) => void;
}

/** The one cell that is being edited. */
export interface Editing {
  cell?: { id: string; field: string };
  onEdit: (cell: Editing['cell']) => void;
}

export function alignment(field: FieldView): string {
  return isNumeric(field) && !field.unique ? 'numeric' : '';
}

/** The whole row opens the record, unless the click was for a control or to select text. */
function openFromRow(event: MouseEvent, href: string): void {
  const target = event.target as Element;
  const isForControl =
    target.closest('a, label, button, .cell-editor') || !event.currentTarget.contains(target);
  if (isForControl || String(getSelection())) return;
  if (event.ctrlKey || event.metaKey) window.open(href, '_blank', 'noopener');
  else navigate(href);
}

type CellProps = RecordProps & {
  field: FieldView;
  href: string;
  isLead: boolean;
  editing?: Editing;
};

function Cell({ entity, record, field, href, isLead, editing }: CellProps) {
  const cell = useRef<HTMLTableCellElement>(null);
  const isEditable = editing && isEditableAlone(entity, record, field);
  const isEdited = editing?.cell?.id === record.id && editing.cell.field === field.name;
  const edit = () => editing?.onEdit({ id: record.id, field: field.name });
  const value = (
    <Value
      entity={entity}
      field={field}
      value={record[field.name]}
      currencies={record._currencies}
      brief
    />
  );

  function onKeyDown(event: KeyboardEvent) {
    const isEnter = event.key === 'Enter' && event.target === cell.current;
    if (isEdited || !(isEnter || event.key === 'F2')) return;
    event.preventDefault();
    if (isEditable) edit();
    else if (isEnter) navigate(href);
  }

  function close() {
    editing?.onEdit(undefined);
    (cell.current?.querySelector<HTMLElement>('.row-link') ?? cell.current)?.focus();
  }

  return (
    <td
      ref={cell}
      className={`${isLead ? 'lead' : ''} ${alignment(field)}`}
      tabIndex={-1}
      data-label={isLead ? undefined : field.label}
      data-field={field.name}
      data-type={isLead ? undefined : field.type}
      onKeyDown={onKeyDown}
    >
      {isLead ? (
        <Link href={href} className="row-link">
          {isEmpty(record[field.name]) ? record._title : value}
        </Link>
      ) : (
        value
      )}
      {isEditable && !isEdited && (
        <Button
          className="edit-cell no-print"
          icon={Pencil}
          tabIndex={-1}
          label={t.bulk.change(field.label)}
          onClick={edit}
        />
      )}

      {isEdited && <CellEditor entity={entity} record={record} field={field} onClose={close} />}
    </td>
  );
}

type RecordRowProps = RecordProps & { columns: FieldView[]; picking?: Picking; editing?: Editing };

export function RecordRow({ columns, picking, ...props }: RecordRowProps) {
  const { entity, record } = props;
  const href = recordPath(useApplication(), entity.name, record);
  const picked = picking?.picked.has(record.id) ?? false;
  return (
    <tr data-record={record.id} data-picked={picked} onClick={(event) => openFromRow(event, href)}>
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
      {columns.length === 0 && (
        <td className="lead">
          <Link href={href} className="row-link">
            {record._title}
          </Link>
        </td>
      )}
      {columns.map((field, index) => (
        <Cell key={field.name} {...props} field={field} href={href} isLead={index === 0} />
      ))}
    </tr>
  );
}
