import { OwnInput } from './own-widget.tsx';
import type { InputProps } from './widget.ts';
import { widgetOf } from './widgets.ts';

export function FieldInput(props: InputProps) {
  const { Input } = widgetOf(props.field);
  const usual = Input && <Input {...props} />;
  return props.field.widget ? (
    <OwnInput {...props} path={props.field.widget} usual={usual} />
  ) : (
    usual
  );
}
