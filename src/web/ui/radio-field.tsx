interface RadioFieldProps {
  label: string;
  name: string;
  options: [value: string, label: string][];
  initial?: string;
  onChange?: (value: string) => void;
}

export function RadioField({ label, name, options, initial, onChange }: RadioFieldProps) {
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      {options.map(([value, text]) => (
        <label key={value} className="check">
          <input
            type="radio"
            name={name}
            value={value}
            defaultChecked={value === initial}
            onChange={() => onChange?.(value)}
            required
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}
