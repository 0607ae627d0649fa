import { useId } from 'react';
import { textAttributes } from '../fields/control.ts';
import type { FilterInputProps, Widget } from '../fields/widget.ts';
import { t } from '../messages/catalogue.ts';

function TextFilter({ values: [value], onChange }: FilterInputProps) {
  return (
    <input
      id={useId()}
      aria-label={t.filters.value}
      className="input"
      value={String(value ?? '')}
      onChange={({ target }) => onChange(target.value ? [target.value] : [])}
    />
  );
}

export const text: Widget = {
  Input: (props) => <input {...textAttributes(props)} type="text" autoComplete="off" />,
  filter: { operators: ['contains', 'is', 'not'], Input: TextFilter },
  isSelfExplaining: true,
};
