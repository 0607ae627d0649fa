import { ArrowRight } from 'lucide-react';
import type { FieldView } from '../../core/api/application.ts';
import type { LineView } from '../../core/api/records.ts';
import { asList, formatValue } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';

interface ChangeProps {
  field: FieldView;
  from: unknown;
  to: unknown;
}

function FromTo({ from, to }: { from: string; to: string }) {
  return (
    <span>
      {from && <del>{from}</del>}
      {from && to && <ArrowRight role="img" aria-label={t.record.becomes} />}
      {to && <ins>{to}</ins>}
    </span>
  );
}

/** The lines that were added, changed or removed, each as one line of text. */
function changedLines({ field, from, to }: ChangeProps) {
  const [before, after] = [from, to].map((lines) => {
    const described = asList<LineView>(lines).map((line) => {
      const cells = (field.fields ?? []).map((cell) => formatValue(cell, line[cell.name]));
      return [line.id, cells.filter(Boolean).join(' · ')] as const;
    });
    return new Map(described);
  });
  const ids = new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])]);
  return [...ids]
    .map((id) => ({ id, from: before?.get(id) ?? '', to: after?.get(id) ?? '' }))
    .filter((line) => line.from !== line.to);
}

export function Change(props: ChangeProps) {
  const { field, from, to } = props;
  return (
    <span className="change">
      <span className="change-label">{field.label}</span>{' '}
      <span className="change-values">
        {field.type === 'lines' ? (
          changedLines(props).map((line) => <FromTo key={line.id} from={line.from} to={line.to} />)
        ) : (
          <FromTo from={formatValue(field, from)} to={formatValue(field, to)} />
        )}
      </span>
    </span>
  );
}
