import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import type { ConstantView } from '../../core/api/application.ts';
import { isFlag } from '../../core/fields/traits.ts';
import { FieldInput } from '../fields/field-input.tsx';
import type { InputProps } from '../fields/widget.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';

/** A constant holds neither references nor files. */
const NO_SOURCES: Pick<InputProps, 'options' | 'upload'> = {
  options: { key: null, search: async () => [] },
  upload: { entity: '', field: '', onBusy: () => {} },
};

interface SettingFieldProps {
  constant: ConstantView;
  value: unknown;
  fault?: string;
  onChange: (value: unknown) => void;
}

/** The input of one constant, or of each item of its list. */
export function SettingField({ constant, value, fault, onChange }: SettingFieldProps) {
  const id = useId();
  const { label, help, isList, type } = constant;
  const input = (item: unknown, change: (item: unknown) => void, at?: number) => (
    <FieldInput
      {...NO_SOURCES}
      field={constant}
      value={item}
      onChange={change}
      attributes={{
        id: at ? `${id}-${at}` : id,
        'aria-label': at === undefined ? undefined : `${label} ${at + 1}`,
        'aria-describedby': `${id}-notes`,
        'aria-invalid': fault !== undefined,
      }}
    />
  );
  const items: unknown[] = Array.isArray(value) ? value : [];
  const caption = <label htmlFor={id}>{label}</label>;
  const isCheck = isFlag(constant) && !isList;
  return (
    <div className="field">
      {!isCheck && caption}
      {items.map((item, at) => (
        <div key={at} className={`control setting-item ${type}`}>
          {input(item, (changed) => onChange(items.with(at, changed)), at)}
          <Button
            look="quiet"
            icon={X}
            label={t.settings.remove(at + 1)}
            onClick={() => onChange(items.toSpliced(at, 1))}
          />
        </div>
      ))}
      <div className={`control ${type}`}>
        {isList ? (
          <Button icon={Plus} onClick={() => onChange([...items, isFlag(constant) ? false : null])}>
            {t.settings.add}
          </Button>
        ) : (
          input(value, onChange)
        )}
        {isCheck && caption}
        <div id={`${id}-notes`} aria-live="polite">
          {help && <p className="field-help">{help}</p>}
          {fault && <p className="field-error">{fault}</p>}
        </div>
      </div>
    </div>
  );
}
