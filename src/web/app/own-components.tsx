import { Link as RouterLink } from 'wouter';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type * as Declared from '../../core/api/react.ts';
import { hasRows, holdsFiles } from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import { screenAt } from '../../core/model/routes.ts';
import type { Form as FormScreen } from '../../core/model/screen.ts';
import { createsRecord } from '../../core/model/screen-kinds.ts';
import { refreshData } from '../api/cache.ts';
import { listRequest, usePages } from '../api/queries.ts';
import { LinesTable } from '../fields/lines-table.tsx';
import { Value as FieldValue } from '../fields/value.tsx';
import { isDerived } from '../form/create-form.tsx';
import type { Edits } from '../form/edits.ts';
import { RecordForm } from '../form/record-form.tsx';
import { toastWritten } from '../form/written.ts';
import { withCurrencies } from '../format/currencies.ts';
import { defaultColumns, newestFirst } from '../list/layout.ts';
import { RecordTable } from '../list/record-table.tsx';
import { t } from '../messages/catalogue.ts';
import { fieldsNamed, mayEdit, useApplication, useEntity } from '../model/application.ts';
import { RecordActions } from '../record/record-actions.tsx';
import { SendableForm } from '../record/sendable-form.tsx';
import { Pending, ShowMore } from '../ui/states.tsx';

// The components of `ninefold/react`. Each is described beside its type, in `core/api/react.ts`. What
// the person has no grant for is not drawn.

/** Any other address is left to the browser. */
export const Link: typeof Declared.Link = (props) =>
  /^\/(?![/\\]|api\/)/.test(props.href) && !props.target ? (
    <RouterLink {...props} />
  ) : (
    <a {...props} />
  );

function Rows({
  view,
  columns,
  ...query
}: Parameters<typeof Declared.Table>[0] & { view: EntityView }) {
  const { where, q, sort = newestFirst(view) } = query;
  const { pages, items, first } = usePages(listRequest(view.name, { where, q, sort }));
  if (!first) return <Pending query={pages} />;
  if (items.length === 0) return <p className="muted">{t.table.empty}</p>;
  const shown = columns
    ? fieldsNamed(view, columns).filter(({ readable }) => readable)
    : defaultColumns(view);
  return (
    <>
      <div className="framed scrolls">
        <RecordTable label={view.plural} entity={view} columns={shown} records={items} />
      </div>
      <ShowMore pages={pages} />
    </>
  );
}

export const Table: typeof Declared.Table = (props) => {
  const view = useEntity(props.entity);
  return view?.can.includes('read') && <Rows {...props} view={view} />;
};

/** The form holds a reference as an object, where the API also takes its id. */
function asEdits(
  { fields = [] }: { fields?: FieldView[] },
  values: Record<string, unknown> = {},
): Edits {
  const asReference = (given: unknown): unknown =>
    Array.isArray(given)
      ? given.map(asReference)
      : typeof given === 'string'
        ? { id: given }
        : given;
  const held = Object.entries(values).map(([name, value]) => {
    const field = findNamed(fields, name);
    if (field && hasRows(field) && Array.isArray(value))
      return [
        name,
        value.map((cells, key) => ({ key: String(key), cells: asEdits(field, cells) })),
      ];
    return [name, field && (field.to || holdsFiles(field)) ? asReference(value) : value];
  });
  return Object.fromEntries(held);
}

export const Form: typeof Declared.Form = (props) => {
  const { record, fields, screen: path, submitLabel, onSaved, onCancel } = props;
  const { screens } = useApplication();
  const entity = useEntity(props.entity);
  if (!entity) return null;
  const preset = asEdits(entity, props.values);
  if (record) {
    const named = fields
      ? fieldsNamed(entity, [...new Set([...fields, ...Object.keys(preset)])])
      : entity.fields;
    return (
      record._can.includes('update') && (
        <RecordForm
          key={record.id}
          name={`edit ${entity.name} ${record.id} ${fields ?? ''}`}
          entity={entity}
          record={record}
          fields={named.filter(
            (field) => mayEdit(entity, record, field) || (fields && isDerived(field)),
          )}
          preset={preset}
          submitLabel={submitLabel ?? t.common.save}
          onCancel={onCancel}
          onSaved={(written) => {
            refreshData();
            if (onSaved) onSaved(written);
            else toastWritten(written, t.form.saved);
          }}
        />
      )
    );
  }
  const screen =
    path === undefined ? undefined : screenAt(screens.filter(createsRecord), path)?.screen;
  return (
    entity.can.includes('create') && (
      <SendableForm
        entity={entity}
        screen={path === undefined ? undefined : { ...(screen as FormScreen | undefined), path }}
        fields={fields}
        preset={preset}
        takesFocus={false}
        submitLabel={submitLabel}
        onCancel={onCancel}
        onCreated={(written) => {
          onSaved?.(written);
          return onSaved !== undefined;
        }}
      />
    )
  );
};

export const Value: typeof Declared.Value = ({ entity: name, record, field: own }) => {
  const entity = useEntity(name);
  const field = findNamed(entity?.fields ?? [], own);
  if (!field || !(own in record)) return null;
  const { _currencies: currencies } = record;
  if (hasRows(field))
    return <LinesTable field={withCurrencies(field, currencies)} value={record[own]} />;
  return <FieldValue entity={entity} field={field} value={record[own]} currencies={currencies} />;
};

export const Actions: typeof Declared.Actions = ({ entity: name, record }) => {
  const entity = useEntity(name);
  return entity && <RecordActions entity={entity} record={record} />;
};
