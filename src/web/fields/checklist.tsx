import type { Option } from '../../core/model/entity.ts';
import type { FilterInputProps } from './widget.ts';

export function Checklist({ options, values, onChange }: FilterInputProps & { options: Option[] }) {
  return (
    <div className="checklist">
      {options.map(({ value, label }) => (
        <label key={value} className="menu-item">
          <input
            type="checkbox"
            checked={values.includes(value)}
            onChange={({ target }) =>
              onChange(
                target.checked ? [...values, value] : values.filter((each) => each !== value),
              )
            }
          />
          {label}
        </label>
      ))}
    </div>
  );
}
