import type { FieldView } from '../../core/api/application.ts';
import { traitsOf } from '../../core/fields/traits.ts';
import { Value } from '../fields/value.tsx';
import { widgetOf } from '../fields/widgets.ts';
import { isEmpty } from '../format/values.ts';
import type { RecordProps } from '../model/application.ts';

interface CardFactsProps extends RecordProps {
  fields: FieldView[];
  /** Renders Markdown, for a card that has room for it. */
  withProse?: boolean;
}

/** The values on a card. Empty ones are left out. */
export function CardFacts({ entity, record, fields, withProse }: CardFactsProps) {
  return (
    <dl>
      {fields
        .filter((field) => !isEmpty(record[field.name]))
        .map((field) => (
          <div key={field.name} title={field.label} data-type={field.type}>
            <dt className={widgetOf(field).isSelfExplaining ? 'visually-hidden' : ''}>
              {field.label}
            </dt>
            <dd data-type={field.type}>
              <Value
                entity={entity}
                field={field}
                value={record[field.name]}
                currencies={record._currencies}
                brief={!(withProse && traitsOf(field).isProse)}
              />
            </dd>
          </div>
        ))}
    </dl>
  );
}
