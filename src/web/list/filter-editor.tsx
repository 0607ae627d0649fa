import { useId, useState } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import { TypedInput } from '../fields/typed-input.tsx';
import type { FilterInputProps, Operator } from '../fields/widget.ts';
import { widgetOf } from '../fields/widgets.ts';
import { isUnparsed } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { Button } from '../ui/button.tsx';
import { type Filter, needsValue, operatorsFor } from './filters.ts';

interface FilterEditorProps {
  field: FieldView;
  filter?: Filter;
  onApply: (filter: Filter) => void;
}

/** The field as far as the values of its filters go. */
export function asFiltered(field: FieldView): FieldView {
  return { ...field, type: widgetOf(field).filter.valueType ?? field.type };
}

function typingOf(field: FieldView) {
  const filtered = asFiltered(field);
  return widgetOf(filtered).typing?.(filtered);
}

export function FilterEditor({ field, filter, onApply }: FilterEditorProps) {
  const operators = operatorsFor(field);
  const [operator, setOperator] = useState(filter?.operator ?? operators[0] ?? 'filled');
  const [values, setValues] = useState<unknown[]>(filter?.values ?? []);
  const [refused, setRefused] = useState(false);
  const given = values.filter((value) => typeof value === 'string');
  return (
    <form
      className="filter-editor"
      aria-label={field.label}
      onSubmit={(event) => {
        event.preventDefault();
        if (needsValue(operator) && given.length === 0) setRefused(true);
        else onApply({ field: field.name, operator, values: needsValue(operator) ? given : [] });
      }}
    >
      <div className="row spread">
        <strong className="truncate">{field.label}</strong>
        <select
          className="input"
          aria-label={t.filters.condition}
          value={operator}
          onChange={({ target }) => setOperator(target.value as Operator)}
        >
          {operators.map((each) => (
            <option key={each} value={each}>
              {t.filters.operators[each]}
            </option>
          ))}
        </select>
      </div>
      {needsValue(operator) && <FilterValue field={field} values={values} onChange={setValues} />}
      {refused && given.length === 0 && (
        <p className="field-error" role="alert">
          {isUnparsed(values[0]) ? typingOf(field)?.complaint : t.filters.needsValue}
        </p>
      )}
      <Button type="submit" look="primary">
        {t.filters.apply}
      </Button>
    </form>
  );
}

function FilterValue(props: FilterInputProps) {
  const { field, values, onChange } = props;
  const attributes = { id: useId(), 'aria-label': t.filters.value };
  const { Input } = widgetOf(field).filter;
  if (Input) return <Input {...props} />;
  const typing = typingOf(field);
  return (
    typing && (
      <TypedInput
        field={field}
        typing={typing}
        value={values[0] ?? null}
        onChange={(next) => onChange(next ? [next] : [])}
        attributes={attributes}
      />
    )
  );
}
