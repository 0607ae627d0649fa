import type { EntityView, FieldView } from '../../core/api/application.ts';
import { hasRows } from '../../core/fields/traits.ts';
import { refreshData } from '../api/cache.ts';
import type { WriteResult } from '../api/writes.ts';
import { t } from '../messages/catalogue.ts';
import { fieldsNamed, useApplication } from '../model/application.ts';
import { type Edits, isWritable } from './edits.ts';
import { RecordForm } from './record-form.tsx';

interface CreateFormProps {
  entity: EntityView;
  screen?: { route: string; fields?: string[] };
  preset?: Edits;
  onCreated: (written: WriteResult) => void;
  onCancel?: () => void;
}

export function isDerived(field: FieldView): boolean {
  return field.computed && field.readable && !hasRows(field);
}

export function CreateForm({ entity, screen, preset, onCreated, onCancel }: CreateFormProps) {
  const within = useApplication().organisations?.current?.id;
  const fields = (screen?.fields ? fieldsNamed(entity, screen.fields) : entity.fields)
    .filter((field) =>
      isWritable(field) ? field.creatable : isDerived(field) && (screen?.fields || !field.virtual),
    )
    .filter((field) => !field.isChosen);

  return (
    <RecordForm
      name={`new ${screen?.route ?? entity.name} ${JSON.stringify(preset ?? {})}${within ?? ''}`}
      entity={entity}
      fields={fields}
      preset={preset}
      takesFocus={!screen}
      submitLabel={screen ? t.form.send : t.form.create}
      screen={screen?.route}
      onCancel={onCancel}
      onSaved={(written) => {
        refreshData();
        onCreated(written);
      }}
    />
  );
}
