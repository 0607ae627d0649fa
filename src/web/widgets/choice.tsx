import { Checklist } from '../fields/checklist.tsx';
import type { ControlProps } from '../fields/control.ts';
import { textAttributes } from '../fields/control.ts';
import type { Widget } from '../fields/widget.ts';

function Select(props: ControlProps) {
  const { field, value } = props;
  return (
    <select {...textAttributes(props)}>
      {(!field.required || !value) && <option value="" />}
      {field.options?.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export const choice: Widget = {
  Input: Select,
  filter: {
    operators: ['is', 'not'],
    Input: (props) => <Checklist options={props.field.options ?? []} {...props} />,
  },
  isSelfExplaining: true,
};
