import { useId } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import { hasRows, isFlag } from '../../core/fields/traits.ts';
import { Value } from '../fields/value.tsx';
import { withCurrencies } from '../format/currencies.ts';
import { isWritable } from './edits.ts';
import { FieldFaults, FormControl } from './form-control.tsx';
import { LinesEditor } from './lines-editor.tsx';
import { storedValues } from './preview.ts';
import type { Form } from './use-form.ts';

export function FormField({ form, field: declared }: { form: Form; field: FieldView }) {
  const currencies = form.preview?.currencies ?? storedValues(form.target)?._currencies;
  const field = withCurrencies(declared, currencies);
  const id = useId();
  const { name, label, help } = field;
  const hint = help && (
    <p id={`${id}-help`} className="field-help">
      {help}
    </p>
  );
  const faults = <FieldFaults form={form} field={field} path={name} id={`${id}-faults`} />;

  if (!isWritable(field)) {
    return (
      <div className="field derived">
        <label htmlFor={id}>{label}</label>
        <output id={id}>
          <Value
            field={field}
            value={field.computed && form.previewFailed ? null : form.valueFor(name)}
            brief
          />
        </output>
        {faults}
      </div>
    );
  }
  if (hasRows(field)) {
    return (
      <fieldset className="field" aria-describedby={`${id}-faults`}>
        <legend>{label}</legend>
        {hint}
        <LinesEditor form={form} field={field} />
        {faults}
      </fieldset>
    );
  }
  const caption = (
    <label htmlFor={id} className={field.required ? 'required' : undefined}>
      {label}
    </label>
  );
  const isCheck = isFlag(field);
  return (
    <div className="field">
      {!isCheck && caption}
      <FormControl
        form={form}
        field={field}
        id={id}
        path={name}
        value={form.valueFor(name)}
        onChange={(value) => form.set(name, value)}
      >
        {isCheck && caption}
        {hint}
      </FormControl>
    </div>
  );
}
