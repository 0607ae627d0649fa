import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordList } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { formatNumber } from '../format/numbers.ts';
import { type FieldMeasure, formatMeasure, measureText } from '../list/layout.ts';
import { FIRST_PAGE, type ListQuery } from '../list/use-list-query.ts';
import { t } from '../messages/catalogue.ts';
import { changeQueryString, useQueryString } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';

/** Cursors only lead forwards, so the way back is remembered. A shared link goes back to the start. */
const pageBefore = new Map<string, { after: string | null; start: string | null }>();

interface TableFootProps {
  entity: EntityView;
  listQuery: ListQuery;
  totals: FieldMeasure[];
  page: RecordList;
}

/** Amounts that take their currency from a field have one figure for each currency. */
function Figures({
  entity,
  listQuery,
  total,
}: Pick<TableFootProps, 'entity' | 'listQuery'> & { total: FieldMeasure }) {
  const query = { ...listQuery.params, measure: measureText(total) };
  const { data } = useRead(request('GET /api/totals/:entity', { entity: entity.name, query }));
  if (!data?.groups.length) return <dd>{formatMeasure(entity, total, null)}</dd>;
  return data.groups.map(({ currency, values, where }) => (
    <dd key={where}>{formatMeasure(entity, total, values[0], currency)}</dd>
  ));
}

export function TableFoot({ entity, listQuery, totals, page }: TableFootProps) {
  const query = useQueryString();
  const after = query.get('after');
  const start = Number(query.get('start')) || 0;
  const end = start + page.items.length;
  const single = totals.filter(({ field }) => !findNamed(entity.fields, field)?.currencyPath);
  const measure = ['count', ...single.map(measureText)].join(',');
  const answer = useRead(
    request('GET /api/totals/:entity', {
      entity: entity.name,
      query: { ...listQuery.params, measure },
    }),
  );
  const [count, ...values] = answer.data?.groups[0]?.values ?? [];
  const whole = (value: unknown) => formatNumber(String(value), { scale: 0 });

  function goToPage(to: { after: string | null; start: string | null }) {
    changeQueryString(to);
    document.querySelector('.table-scroll')?.scrollTo(0, 0);
    window.scrollTo(0, 0);
  }

  function forward() {
    if (!page.next) return;
    pageBefore.set(page.next, { after, start: query.get('start') });
    goToPage({ after: page.next, start: String(end) });
  }

  return (
    <footer className="table-foot">
      <span className="muted" role="status">
        {count !== undefined &&
          (after || page.next
            ? t.table.range(whole(start + 1), whole(end), whole(count))
            : t.table.count(Number(count)))}
      </span>
      <dl className="totals">
        {totals.map((total) => (
          <div key={measureText(total)}>
            <dt>
              {t.table.measures[total.of](findNamed(entity.fields, total.field)?.label ?? '')}
            </dt>
            {single.includes(total) ? (
              <dd>{formatMeasure(entity, total, values[single.indexOf(total)])}</dd>
            ) : (
              <Figures entity={entity} listQuery={listQuery} total={total} />
            )}
          </div>
        ))}
      </dl>
      {(after || page.next) && (
        <div className="row no-print">
          <Button
            icon={ChevronLeft}
            label={t.table.previous}
            busy={!after}
            onClick={() => goToPage(pageBefore.get(after ?? '') ?? FIRST_PAGE)}
          />
          <Button icon={ChevronRight} label={t.table.next} busy={!page.next} onClick={forward} />
        </div>
      )}
    </footer>
  );
}
