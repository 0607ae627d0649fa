import { CalendarDays } from 'lucide-react';
import { useRef, useState } from 'react';
import { isNumeric } from '../../core/fields/traits.ts';
import { fromWallClock, wallClock } from '../format/dates.ts';
import { isEmpty, isUnparsed } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import type { ControlProps } from './control.ts';
import type { Typing, Widget } from './widget.ts';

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
  const parsed = isUnparsed(value) || isEmpty(value) ? '' : String(value);
  const settled = isUnparsed(value) ? value.unparsed : parsed && typing.show(parsed);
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
          onChange(text.trim() ? (typing.parse(text) ?? { unparsed: text }) : null);
        }}
      />
      {typing.suffix && <span className="input-suffix">{typing.suffix}</span>}
      {typing.picker && (
        <DatePicker
          withTime={typing.picker === 'datetime-local'}
          value={parsed}
          onChange={onChange}
        />
      )}
    </div>
  );
}

interface DatePickerProps {
  withTime: boolean;
  value: string;
  onChange: (value: string | null) => void;
}

function DatePicker({ withTime, value, onChange }: DatePickerProps) {
  const native = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={native}
        className="native-picker"
        type={withTime ? 'datetime-local' : 'date'}
        tabIndex={-1}
        aria-hidden
        value={withTime && value ? wallClock(value) : value}
        onChange={({ target }) =>
          onChange(withTime && target.value ? fromWallClock(target.value) : target.value || null)
        }
      />
      <Button
        look="quiet"
        icon={CalendarDays}
        label={t.form.pickDate}
        onClick={() => native.current?.showPicker()}
      />
    </>
  );
}
