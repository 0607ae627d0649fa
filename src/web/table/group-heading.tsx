import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView, Reference } from '../../core/api/records.ts';
import { isTime } from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import { dateIn } from '../../core/values/time.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { Value } from '../fields/value.tsx';
import { formatDate } from '../format/dates.ts';
import { formatNumber } from '../format/numbers.ts';
import { type FieldMeasure, formatMeasure, measureText } from '../list/layout.ts';
import type { ListQuery } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { useApplication } from '../model/application.ts';

const keyOf = (value: unknown) => String((value as Reference | null)?.id ?? value ?? '');

/** Times are grouped by their day in the application's zone, as totals are. */
export function groupKeyOf(record: RecordView, by: FieldView, timezone: string): string {
  const key = keyOf(record[by.name]);
  return isTime(by) && key.includes('T') ? (dateIn(key, timezone) ?? '') : key;
}

interface GroupHeadingProps {
  entity: EntityView;
  by: FieldView;
  /** Any record of the group. */
  record: RecordView;
  listQuery: ListQuery;
  totals: FieldMeasure[];
}

/** One measure of the whole group, whatever part of it is on this page. Each currency has its own figure. */
function useFigures({ entity, by, record, listQuery }: GroupHeadingProps, measure: string) {
  const key = groupKeyOf(record, by, useApplication().purpose.timezone);
  const query = { ...listQuery.params, measure, by: by.name };
  const { data } = useRead(request('GET /api/totals/:entity', { entity: entity.name, query }));
  return data?.groups.filter((group) => keyOf(group.key) === key) ?? [];
}

function Total({ total, ...props }: GroupHeadingProps & { total: FieldMeasure }) {
  const figures = useFigures(props, measureText(total));
  return (
    figures.length > 0 && (
      <div>
        <dt>
          {t.table.measures[total.of](findNamed(props.entity.fields, total.field)?.label ?? '')}
        </dt>
        {figures.map(({ currency, values, where }) => (
          <dd key={where}>{formatMeasure(props.entity, total, values[0], currency)}</dd>
        ))}
      </div>
    )
  );
}

export function GroupHeading(props: GroupHeadingProps) {
  const { entity, by, record, totals } = props;
  const key = groupKeyOf(record, by, useApplication().purpose.timezone);
  const count = useFigures(props, 'count').reduce((sum, { values }) => sum + Number(values[0]), 0);
  const isNamed = key !== '' && typeof record[by.name] !== 'boolean';
  return (
    <div className="group-heading">
      <span>
        {!isNamed && `${by.label}: `}
        {key === '' ? (
          t.board.none
        ) : isTime(by) ? (
          formatDate(key)
        ) : (
          <Value
            entity={entity}
            field={by}
            value={record[by.name]}
            currencies={record._currencies}
            brief
          />
        )}
      </span>
      {count > 0 && <span className="count">{formatNumber(count, { scale: 0 })}</span>}
      <dl className="totals">
        {totals.map((total) => (
          <Total key={measureText(total)} {...props} total={total} />
        ))}
      </dl>
    </div>
  );
}
