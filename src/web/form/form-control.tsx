import type { ReactNode } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import { holdsFiles } from '../../core/fields/traits.ts';
import { send } from '../api/client.ts';
import { request } from '../api/request.ts';
import type { OptionSource } from '../fields/control.ts';
import { FieldInput } from '../fields/field-input.tsx';
import { isEmpty } from '../format/values.ts';
import { faultText } from '../messages/faults.ts';
import type { Form } from './use-form.ts';

export function FieldFaults(props: { form: Form; field: FieldView; path: string; id: string }) {
  const faults = props.form.faults.filter((fault) => fault.field === props.path);
  return (
    <div id={props.id} aria-live="polite">
      {faults.map((fault) => (
        <p key={fault.code + fault.message} className="field-error" tabIndex={-1}>
          {faultText(fault, props.field)} {fault.help}
        </p>
      ))}
    </div>
  );
}

interface FormControlProps {
  form: Form;
  field: FieldView;
  id: string;
  path: string;
  value: unknown;
  onChange: (value: unknown) => void;
  /** For a cell, which has no label of its own. */
  line?: { of: string; index: number; label: string };
  /** Stands between the input and its errors. */
  children?: ReactNode;
}

/** One input, joined to its form: its options, its uploads and its errors. */
export function FormControl({
  form,
  field,
  id,
  path,
  value,
  onChange,
  line,
  children,
}: FormControlProps) {
  const { entity, record, transition, screen } = form.target;
  const name = line ? `${line.of}.${field.name}` : field.name;
  const asked = {
    field: name,
    id: record?.id,
    transition,
    form: screen,
    line: line?.index,
    values: form.payload(),
  };
  const options: OptionSource = {
    key: [entity.name, asked],
    search: async (q, signal) => {
      const parts = { entity: entity.name, body: { ...asked, q } };
      return (await send(request('POST /api/options/:entity', parts), { signal })).items;
    },
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only notices that its input was left
    <div
      className={`control ${field.type}`}
      onBlur={() => {
        if (!isEmpty(value) || Object.hasOwn(form.edits, path)) form.leave(path);
      }}
    >
      <FieldInput
        field={field}
        value={value}
        onChange={onChange}
        options={options}
        upload={{
          entity: entity.name,
          field: transition ? `${transition}.${name}` : name,
          onBusy: form.onUploading,
        }}
        attributes={{
          id,
          'aria-label': line?.label,
          'aria-describedby': field.help && !line ? `${id}-help ${id}-faults` : `${id}-faults`,
          'aria-invalid': form.faults.some((fault) => fault.field === path),
          'aria-required': field.required && !holdsFiles(field) ? true : undefined,
        }}
      />
      {children}
      <FieldFaults form={form} field={field} path={path} id={`${id}-faults`} />
    </div>
  );
}
