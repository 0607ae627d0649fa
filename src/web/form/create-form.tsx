import type { EntityView, FieldView } from '../../core/api/application.ts';
import { hasRows } from '../../core/fields/traits.ts';
import type { Form } from '../../core/model/screen.ts';
import { refreshData } from '../api/cache.ts';
import { goAway } from '../api/link.ts';
import type { WriteResult } from '../api/writes.ts';
import { t } from '../messages/catalogue.ts';
import { fieldsNamed, useApplication } from '../model/application.ts';
import { type Edits, isWritable } from './edits.ts';
import { RecordForm } from './record-form.tsx';

export interface CreateFormProps {
  entity: EntityView;
  /** A form screen, and the address at which it is shown. */
  screen?: Pick<Form, 'fields' | 'steps' | 'values'> & { path: string };
  /** In place of the screen's. */
  fields?: string[];
  preset?: Edits;
  prefill?: Edits;
  submitLabel?: string;
  takesFocus?: boolean;
  onCreated: (written: WriteResult) => void;
  onCancel?: () => void;
}

export function isDerived(field: FieldView): boolean {
  return field.computed && field.readable && !hasRows(field);
}

/** The fields that a new record's form shows: those named, or else all that apply. */
export function fieldsToCreate(entity: EntityView, names?: string[]): FieldView[] {
  return (names ? fieldsNamed(entity, names) : entity.fields)
    .filter((field) =>
      isWritable(field) ? field.creatable : isDerived(field) && (names || !field.virtual),
    )
    .filter((field) => !field.isChosen);
}

export function CreateForm(props: CreateFormProps) {
  const { entity, screen, preset = {}, prefill = {}, onCreated } = props;
  const within = useApplication().organisations?.current?.id;
  const named = props.fields ?? screen?.fields;
  const fields = fieldsToCreate(
    entity,
    named && [...new Set([...named, ...Object.keys(preset)])],
  ).filter(({ name }) => !screen?.values?.some(({ field }) => field === name));
  // What is typed belongs to the records that the form was opened for, however their titles change.
  const given = JSON.stringify({ ...prefill, ...preset }, (_, value) => value?.id ?? value);
  return (
    <RecordForm
      name={`new ${screen?.path ?? entity.name} ${given}${within ?? ''}`}
      entity={entity}
      fields={fields}
      steps={props.fields ? undefined : screen?.steps}
      preset={preset}
      prefill={prefill}
      takesFocus={props.takesFocus ?? !screen}
      submitLabel={props.submitLabel ?? (screen ? t.form.send : t.form.create)}
      screen={screen?.path}
      onCancel={props.onCancel}
      onSaved={(written) => {
        refreshData();
        if (written._open) goAway(written._open);
        else onCreated(written);
      }}
    />
  );
}
