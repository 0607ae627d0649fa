import type { KeyboardEvent } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import { refreshData } from '../api/cache.ts';
import { RecordForm } from '../form/record-form.tsx';
import { toastWritten } from '../form/written.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';

type CellEditorProps = RecordProps & { field: FieldView; onClose: () => void };

/** A form for one field, over its cell. */
export default function CellEditor({ entity, record, field, onClose }: CellEditorProps) {
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const target = event.target as HTMLElement;
    // A browser sends a form on Enter in an input, but not in a list of options.
    if (event.key !== 'Enter' || !(target instanceof HTMLSelectElement)) return;
    event.preventDefault();
    target.form?.requestSubmit();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the inputs in it
    <div className="cell-editor" onKeyDown={onKeyDown}>
      <RecordForm
        name={`cell ${entity.name} ${record.id} ${field.name}`}
        entity={entity}
        record={record}
        fields={[field]}
        takesFocus
        cancelsOnEscape
        submitLabel={t.common.save}
        onCancel={onClose}
        onSaved={(written) => {
          toastWritten(written, t.form.saved);
          onClose();
          refreshData();
        }}
      />
    </div>
  );
}
