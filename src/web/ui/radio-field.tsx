interface RadioFieldProps {
  label: string;
  name: string;
  options: [value: string, label: string][];
  initial?: string;
}

export function RadioField({ label, name, options, initial }: RadioFieldProps) {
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
            required
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}
