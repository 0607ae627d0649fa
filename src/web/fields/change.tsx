import { ArrowRight } from 'lucide-react';
import type { FieldView } from '../../core/api/application.ts';
import type { HistoryItem, LineView } from '../../core/api/records.ts';
import { hasRows, holdsFiles, isList } from '../../core/fields/traits.ts';
import { withCurrencies } from '../format/currencies.ts';
import { asList, formatLine, formatValue } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';

interface ChangeProps {
  field: FieldView;
  from: unknown;
  to: unknown;
  currencies?: HistoryItem['currencies'];
  /** Says in words what is removed, and lists files one by one. */
  namesRemovals?: boolean;
}

function FromTo({
  from,
  to,
  namesRemovals,
}: {
  from: string;
  to: string;
  namesRemovals?: boolean;
}) {
  return (
    <span>
      {from && <del>{from}</del>}
      {from && to && <ArrowRight role="img" aria-label={t.record.becomes} />}
      {to && <ins>{to}</ins>}
      {namesRemovals && !to && ` (${t.form.removed})`}
    </span>
  );
}

/** The lines or files that were added, changed or removed, each as one line of text. */
function changedItems({ field, currencies, ...values }: ChangeProps) {
  const textOf = hasRows(field) ? formatLine : formatValue;
  const [before, after] = (['from', 'to'] as const).map((side) => {
    const described = asList<LineView>(values[side]).map(
      (line) => [line.id, textOf(withCurrencies(field, currencies?.[side]), line)] as const,
    );
    return new Map(described);
  });
  const ids = new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])]);
  return [...ids]
    .map((id) => ({ id, from: before?.get(id) ?? '', to: after?.get(id) ?? '' }))
    .filter((line) => line.from !== line.to);
}

export function Change(props: ChangeProps) {
  const { field, from, to, currencies, namesRemovals } = props;
  return (
    <span className="change">
      <span className="change-label">{field.label}</span>{' '}
      <span className="change-values">
        {hasRows(field) || (namesRemovals && holdsFiles(field) && isList(field)) ? (
          changedItems(props).map(({ id, ...item }) => (
            <FromTo key={id} {...item} namesRemovals={namesRemovals} />
          ))
        ) : (
          <FromTo
            from={formatValue(withCurrencies(field, currencies?.from), from)}
            to={formatValue(withCurrencies(field, currencies?.to), to)}
            namesRemovals={namesRemovals}
          />
        )}
      </span>
    </span>
  );
}
