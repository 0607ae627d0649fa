import { CalendarDays } from 'lucide-react';
import { useState } from 'react';
import { isNumeric } from '../../core/fields/traits.ts';
import { zoneToName } from '../format/dates.ts';
import { withLatinDigits } from '../format/numbers.ts';
import { isEmpty, isUnparsed } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import type { ControlProps } from './control.ts';
import type { Typing, Widget } from './widget.ts';

const DatePicker = onDemand(() => import('../ui/date-picker.tsx'), null);

/** The input of a widget whose values are typed as text and then parsed. */
export function typedWidget(
  typing: NonNullable<Widget['typing']>,
): Pick<Widget, 'Input' | 'typing'> {
  return { typing, Input: (props) => <TypedInput {...props} typing={typing(props.field)} /> };
}

/** Native number and date inputs follow the browser's locale, so this is a text input. */
export function TypedInput({
  field,
  value,
  onChange,
  attributes,
  typing,
}: ControlProps & { typing: Typing }) {
  const [typed, setTyped] = useState<string | null>(null);
  const [isPicking, setPicking] = useState(false);
  const parsed = isUnparsed(value) || isEmpty(value) ? '' : String(value);
  const settled = isUnparsed(value) ? value.unparsed : parsed && typing.show(parsed);
  const withTime = typing.picker === 'datetime';
  const suffix = withTime ? zoneToName(parsed || new Date().toISOString()) : typing.suffix;
  // Phones show no minus sign on their number pads.
  const unsigned = isNumeric(field) && field.min !== undefined && !field.min.startsWith('-');

  return (
    <div className="input-group">
      <input
        {...attributes}
        className={isNumeric(field) ? 'numeric' : undefined}
        inputMode={unsigned ? 'decimal' : undefined}
        autoComplete="off"
        placeholder={typing.placeholder}
        value={typed ?? settled}
        onBlur={() => setTyped(null)}
        onChange={({ target: { value: text } }) => {
          setTyped(text);
          onChange(
            text.trim() ? (typing.parse(withLatinDigits(text)) ?? { unparsed: text }) : null,
          );
        }}
      />
      {suffix && <span className="input-suffix">{suffix}</span>}
      {typing.picker && (
        <Button
          look="quiet"
          icon={CalendarDays}
          label={t.form.pickDate}
          onClick={() => setPicking(true)}
        />
      )}

      {isPicking && (
        <DatePicker
          label={field.label}
          withTime={withTime}
          value={parsed}
          onChange={onChange}
          onClose={() => setPicking(false)}
        />
      )}
    </div>
  );
}
