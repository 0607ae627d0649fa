import { useId } from 'react';

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value | undefined;
  options: [Value, string][];
  /** Names the choice of nothing, if there is one. */
  blank?: string;
  onChange: (value: Value | undefined) => void;
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  blank,
  onChange,
}: ChoiceProps<Value>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        className="input"
        value={value ?? ''}
        onChange={({ target }) => onChange(options.find(([it]) => it === target.value)?.[0])}
      >
        {blank && <option value="">{blank}</option>}
        {options.map(([it, text]) => (
          <option key={it} value={it}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
