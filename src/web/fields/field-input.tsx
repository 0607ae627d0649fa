import { asList } from '../format/values.ts';
import type { ControlProps, OptionSource, UploadTarget } from './control.ts';
import { FileInput } from './file-input.tsx';
import { ReferencePicker } from './reference-picker.tsx';
import { TypedInput } from './typed-input.tsx';

export function FieldInput(props: ControlProps & { options: OptionSource; upload: UploadTarget }) {
  const { field, value, onChange, attributes } = props;
  const text = {
    ...attributes,
    className: 'input',
    value: typeof value === 'string' ? value : '',
    onChange: (event: { target: { value: string } }) => onChange(event.target.value || null),
  };
  switch (field.type) {
    case 'text':
    case 'email':
    case 'url':
      return <input {...text} type={field.type} autoComplete="off" />;
    case 'longtext':
      return <textarea {...text} rows={3} />;
    case 'choice':
      return (
        <select {...text}>
          {(!field.required || !text.value) && <option value="" />}
          {field.options?.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      );
    case 'boolean':
      return (
        <input
          {...attributes}
          type="checkbox"
          checked={value === true}
          onChange={(event) => onChange(event.target.checked)}
        />
      );
    case 'choices':
      return <Choices {...props} />;
    case 'ref':
    case 'refs':
      return <ReferencePicker {...props} />;
    case 'file':
    case 'files':
      return <FileInput {...props} />;
    default:
      return <TypedInput {...props} />;
  }
}

function Choices({ field, value, onChange, attributes }: ControlProps) {
  const chosen = asList<string>(value);
  return (
    <fieldset
      id={attributes.id}
      className="choices"
      aria-label={attributes['aria-label'] ?? field.label}
      aria-describedby={attributes['aria-describedby']}
    >
      {field.options?.map((option) => (
        <label key={option.value} className="check">
          <input
            type="checkbox"
            checked={chosen.includes(option.value)}
            onChange={({ target }) =>
              onChange(
                target.checked
                  ? [...chosen, option.value]
                  : chosen.filter((item) => item !== option.value),
              )
            }
          />
          {option.label}
        </label>
      ))}
    </fieldset>
  );
}
