import { useId, useState } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import type { RecordList } from '../../core/api/records.ts';
import type { Option } from '../../core/model/entity.ts';
import { recordUrl } from '../api/client.ts';
import { useRead } from '../api/queries.ts';
import { TypedInput } from '../fields/typed-input.tsx';
import { typingOf } from '../fields/typing.ts';
import { isUnparsed } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { pageSize, useApplication } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { useDebounced } from '../ui/hooks.ts';
import { type Filter, ME, needsValue, type Operator, operatorsFor } from './filters.ts';

interface FilterEditorProps {
  field: FieldView;
  filter?: Filter;
  onApply: (filter: Filter) => void;
}

/** Times are filtered by their day. */
export function asFiltered(field: FieldView): FieldView {
  return field.type === 'datetime' ? { ...field, type: 'date' } : field;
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
          {isUnparsed(values[0]) ? typingOf(asFiltered(field)).complaint : t.filters.needsValue}
        </p>
      )}
      <Button type="submit" look="primary">
        {t.filters.apply}
      </Button>
    </form>
  );
}

interface ValuesProps {
  values: unknown[];
  onChange: (values: unknown[]) => void;
}

function FilterValue({ field, ...props }: ValuesProps & { field: FieldView }) {
  const attributes = { id: useId(), 'aria-label': t.filters.value };
  const [value = null] = props.values;
  const set = (next: unknown) => props.onChange(next ? [next] : []);
  switch (field.type) {
    case 'choice':
    case 'choices':
      return <Checklist options={field.options ?? []} {...props} />;
    case 'boolean': {
      const options = [
        { value: 'true', label: t.common.yes },
        { value: 'false', label: t.common.no },
      ];
      return <Checklist options={options} {...props} />;
    }
    case 'ref':
    case 'refs':
      return <ReferenceChecklist to={field.to ?? ''} {...props} />;
    case 'text':
    case 'longtext':
    case 'email':
    case 'url':
      return (
        <input
          {...attributes}
          className="input"
          value={String(value ?? '')}
          onChange={({ target }) => set(target.value)}
        />
      );
    default:
      return (
        <TypedInput
          field={asFiltered(field)}
          value={value}
          onChange={set}
          attributes={attributes}
        />
      );
  }
}

function Checklist({ options, values, onChange }: ValuesProps & { options: Option[] }) {
  return (
    <div className="checklist">
      {options.map(({ value, label }) => (
        <label key={value} className="menu-item">
          <input
            type="checkbox"
            checked={values.includes(value)}
            onChange={({ target }) =>
              onChange(
                target.checked ? [...values, value] : values.filter((each) => each !== value),
              )
            }
          />
          {label}
        </label>
      ))}
    </div>
  );
}

function ReferenceChecklist({ to, ...props }: ValuesProps & { to: string }) {
  const app = useApplication();
  const [search, setSearch] = useState('');
  const q = useDebounced(search.trim(), 150);
  const found = useRead<RecordList>(recordUrl(to), { q, limit: pageSize(app, 20) }, { keep: true });
  const me = to === 'User' && app.me && !q ? [{ value: ME, label: t.filters.me }] : [];
  const records = (found.data?.items ?? []).map(({ id, _title }) => ({ value: id, label: _title }));
  return (
    <>
      <input
        type="search"
        className="input"
        aria-label={t.form.searchOptions}
        placeholder={t.form.searchOptions}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Checklist options={[...me, ...records]} {...props} />
      {!found.isPending && records.length === 0 && <p className="muted">{t.common.noMatches}</p>}
    </>
  );
}
