import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { Currencies } from '../../core/api/records.ts';
import { withCurrencies } from '../format/currencies.ts';
import { formatValue, isEmpty } from '../format/values.ts';
import { StateBadge } from '../ui/badges.tsx';
import { OwnDisplay } from './own-widget.tsx';
import { widgetOf } from './widgets.ts';

interface ValueProps {
  field: FieldView;
  value: unknown;
  /** The `_currencies` of its record. */
  currencies?: Currencies;
  /** Gives `state` its colours. */
  entity?: EntityView;
  /** On one line and without links, for a row or a card that is itself a link. */
  brief?: boolean;
}

export function Value({ field, value, currencies, entity, brief }: ValueProps) {
  if (isEmpty(value)) return <span className="nothing" />;
  const text = formatValue(withCurrencies(field, currencies), value);
  if (field.name === 'state' && entity?.states) return <StateBadge entity={entity} state={value} />;
  const { Display } = widgetOf(field);
  const usual = Display ? (
    <Display field={field} value={value} text={text} brief={brief} />
  ) : (
    <bdi>{text}</bdi>
  );
  return field.widget ? (
    <OwnDisplay path={field.widget} field={field} value={value} usual={usual} />
  ) : (
    usual
  );
}
