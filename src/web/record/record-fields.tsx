import type { FieldView } from '../../core/api/application.ts';
import { hasRows, isInverse } from '../../core/fields/traits.ts';
import type { RecordPage } from '../../core/model/screen.ts';
import { LinesTable } from '../fields/lines-table.tsx';
import { Value } from '../fields/value.tsx';
import { withCurrencies } from '../format/currencies.ts';
import { isEmpty } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { fieldsNamed } from '../model/application.ts';
import { RelatedList } from './related-list.tsx';

/** A field that is absent may not be read. An empty conditional one most likely does not apply. */
function shownFields({ entity, record }: RecordProps, names: string[]): FieldView[] {
  return fieldsNamed(entity, names).filter(
    (field) =>
      Object.hasOwn(record, field.name) && !(field.conditional && isEmpty(record[field.name])),
  );
}

export function FieldList({ names, ...props }: RecordProps & { names: string[] }) {
  const { entity, record } = props;
  const fields = shownFields(props, names).filter((field) => !isInverse(field));
  if (fields.length === 0) return null;
  return (
    <dl className="facts">
      {fields.map((field) => {
        const value = record[field.name];
        const isTable = hasRows(field) && !isEmpty(value);
        return (
          <div key={field.name} className={isTable ? 'whole-row' : undefined}>
            <dt title={field.help}>{field.label}</dt>
            <dd>
              {isTable ? (
                <LinesTable field={withCurrencies(field, record._currencies)} value={value} />
              ) : (
                <Value
                  entity={entity}
                  field={field}
                  value={value}
                  currencies={record._currencies}
                />
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

export function RecordFields({ sections, ...props }: RecordProps & Pick<RecordPage, 'sections'>) {
  const own = props.entity.fields.filter((field) => field.builtIn !== 'record');
  const arranged = sections ?? [{ title: t.record.details, fields: own.map(({ name }) => name) }];
  return arranged.map(({ title, fields: names }) => {
    const fields = shownFields(props, names);
    const related = fields.filter(isInverse);
    const onlyRelated = related.length === fields.length;
    return [
      !onlyRelated && (
        <section key={title}>
          <h2>{title}</h2>
          <FieldList {...props} names={names} />
        </section>
      ),
      ...related.map((field) => (
        <RelatedList
          key={`${title} ${field.name}`}
          title={sections && fields.length === 1 ? title : field.label}
          field={field}
          parent={props.record}
        />
      )),
    ];
  });
}
