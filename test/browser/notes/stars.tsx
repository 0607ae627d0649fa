import type { WidgetProps } from 'ninefold/react';
import React from 'react';

export default React.memo(({ value, readOnly, onChange, attributes }: WidgetProps<number>) => {
  if (readOnly) return '★'.repeat(value ?? 0);
  return (
    <input
      {...attributes}
      type="range"
      max={5}
      value={value ?? 0}
      onChange={({ target }) => onChange(Number(target.value))}
    />
  );
});
