import type { InputProps } from './widget.ts';
import { widgetOf } from './widgets.ts';

export function FieldInput(props: InputProps) {
  const { Input } = widgetOf(props.field);
  return Input && <Input {...props} />;
}
