import { Check } from 'lucide-react';
import { Checklist } from '../fields/checklist.tsx';
import type { ControlProps } from '../fields/control.ts';
import type { DisplayProps, FilterInputProps, Widget } from '../fields/widget.ts';
import { formatScalar } from '../format/values.ts';

const VALUES = ['true', 'false'];

function Checkbox({ value, onChange, attributes }: ControlProps) {
  return (
    <input
      {...attributes}
      type="checkbox"
      checked={value === true}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}

function YesOrNo({ value, text }: DisplayProps) {
  if (!value) return <span className="muted">{text}</span>;
  return (
    <span className="with-icon">
      <Check aria-hidden /> {text}
    </span>
  );
}

function YesOrNoFilter(props: FilterInputProps) {
  const options = VALUES.map((value) => ({ value, label: formatScalar(props.field, value) }));
  return <Checklist options={options} {...props} />;
}

export const boolean: Widget = {
  Input: Checkbox,
  Display: YesOrNo,
  filter: { operators: ['is'], Input: YesOrNoFilter, isValue: (text) => VALUES.includes(text) },
};
