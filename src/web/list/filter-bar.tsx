import { ChevronDown, ListFilter, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import { getNamed } from '../../core/model/model.ts';
import { useRecord } from '../api/queries.ts';
import { ME } from '../fields/control.ts';
import { formatScalar } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { useQueryString } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { MenuItem, Popover } from '../ui/popover.tsx';
import { asFiltered, FilterEditor } from './filter-editor.tsx';
import { encodeFilter, type Filter } from './filters.ts';
import { SearchBox } from './search-box.tsx';
import type { ListQuery } from './use-list-query.ts';

interface FilterBarProps {
  listQuery: ListQuery;
  /** Fields that get a button of their own. */
  quick?: string[];
  children?: ReactNode;
}

export function FilterBar({ listQuery, quick = [], children }: FilterBarProps) {
  const { fields, filters, setFilters, linked } = listQuery;
  const linkLabel = useQueryString().get('label') ?? t.filters.linked;
  const unused = fields.filter(
    ({ name }) => quick.includes(name) && !filters.some((filter) => filter.field === name),
  );
  const add = (close: () => void) => (filter: Filter) => {
    close();
    const others = filters.filter((each) => encodeFilter(each) !== encodeFilter(filter));
    setFilters([...others, filter]);
  };
  return (
    <div className="toolbar">
      <SearchBox listQuery={listQuery} />
      {linked && (
        <span className="chip filter">
          <span className="truncate" title={linked}>
            {linkLabel}
          </span>
          <Button
            look="quiet"
            icon={X}
            label={t.filters.remove(linkLabel)}
            onClick={listQuery.unlink}
          />
        </span>
      )}
      {filters.map((filter, index) => (
        <FilterChip
          key={encodeFilter(filter)}
          field={getNamed(fields, filter.field)}
          filter={filter}
          onChange={(next) => setFilters(filters.toSpliced(index, 1, ...next))}
        />
      ))}
      {unused.map((field) => (
        <Popover
          key={field.name}
          button={{
            className: 'quick-filter no-print',
            children: (
              <>
                {field.label}
                <ChevronDown aria-hidden />
              </>
            ),
          }}
        >
          {(close) => <FilterEditor field={field} onApply={add(close)} />}
        </Popover>
      ))}
      <Popover
        button={{ look: 'quiet', className: 'no-print', icon: ListFilter, children: t.filters.add }}
      >
        {(close) => <NewFilter fields={fields} onApply={add(close)} />}
      </Popover>
      <div className="row toolbar-end no-print">{children}</div>
    </div>
  );
}

function NewFilter({
  fields,
  onApply,
}: {
  fields: FieldView[];
  onApply: (filter: Filter) => void;
}) {
  const [field, setField] = useState<FieldView | null>(null);
  const editor = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!field) return;
    (editor.current?.querySelector('input') ?? editor.current?.querySelector('select'))?.focus();
  }, [field]);
  if (!field) {
    return fields.map((each) => (
      <MenuItem key={each.name} label={each.label} run={() => setField(each)} />
    ));
  }
  return (
    <div ref={editor}>
      <FilterEditor field={field} onApply={onApply} />
    </div>
  );
}

function RecordTitle({ entity, id }: { entity: string; id: string }) {
  const { data, error } = useRecord(entity, id);
  return data?._title ?? (error ? t.common.restricted : '…');
}

interface FilterChipProps {
  field: FieldView;
  filter: Filter;
  onChange: (replacement: Filter[]) => void;
}

function FilterChip({ field, filter, onChange }: FilterChipProps) {
  const shown = (value: string) => {
    if (!field.to) return formatScalar(asFiltered(field), value);
    return value === ME ? t.filters.me : <RecordTitle entity={field.to} id={value} />;
  };
  const summary = (
    <span className="truncate">
      {field.label} <span className="muted">{t.filters.operators[filter.operator]}</span>{' '}
      {filter.values.map((value, index) => (
        <span key={value}>
          {index > 0 && ', '}
          {shown(value)}
        </span>
      ))}
    </span>
  );
  return (
    <span className="chip filter">
      <Popover button={{ look: 'quiet', children: summary }}>
        {(close) => (
          <FilterEditor
            field={field}
            filter={filter}
            onApply={(next) => {
              close();
              onChange([next]);
            }}
          />
        )}
      </Popover>
      <Button
        look="quiet"
        icon={X}
        label={t.filters.remove(field.label)}
        onClick={() => onChange([])}
      />
    </span>
  );
}
