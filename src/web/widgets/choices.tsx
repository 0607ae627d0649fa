import type { ControlProps } from '../fields/control.ts';
import type { DisplayProps, Widget } from '../fields/widget.ts';
import { asList, formatScalar } from '../format/values.ts';
import { Badge } from '../ui/badges.tsx';
import { choice } from './choice.tsx';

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

function Badges({ field, value }: DisplayProps) {
  return (
    <span className="values">
      {asList<string>(value).map((item) => (
        <Badge key={item}>{formatScalar(field, item)}</Badge>
      ))}
    </span>
  );
}

export const choices: Widget = { ...choice, Input: Choices, Display: Badges };
