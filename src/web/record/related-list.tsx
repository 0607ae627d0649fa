import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { EntityView, FieldView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { hasRows, isList, traitsOf } from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import { listRequest, usePages } from '../api/queries.ts';
import { withQuery } from '../api/request.ts';
import { CreateForm } from '../form/create-form.tsx';
import { isWritable } from '../form/edits.ts';
import { pointsTo } from '../list/conditions.ts';
import { encodeFilter } from '../list/filters.ts';
import { defaultColumns, newestFirst } from '../list/layout.ts';
import { RecordTable } from '../list/record-table.tsx';
import { t } from '../messages/catalogue.ts';
import { pageSize, useApplication, useEntity } from '../model/application.ts';
import { tablePath } from '../navigation/paths.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Pending, ShowMore } from '../ui/states.tsx';
import { toast } from '../ui/toasts.tsx';
import { RelatedTexts } from './related-texts.tsx';

interface RelatedListProps {
  title: string;
  field: FieldView;
  parent: RecordView;
}

export function RelatedList(props: RelatedListProps) {
  const entity = useEntity(props.field.to);
  const link = entity && findNamed(entity.fields, props.field.from ?? '');
  if (!entity || !link || !entity.can.includes('read')) return null;
  return <Related {...props} entity={entity} link={link} />;
}

function Related({
  title,
  parent,
  entity,
  link,
}: RelatedListProps & { entity: EntityView; link: FieldView }) {
  const app = useApplication();
  const [adding, setAdding] = useState(false);
  // Records that are mostly prose, such as replies, are read in full and in order.
  const prose = entity.fields.find(
    (field) => traitsOf(field).isProse && field.required && field.readable,
  );
  const asTexts = prose && !entity.states;
  const { pages, items, first } = usePages(
    listRequest(entity.name, {
      where: pointsTo(link, parent.id),
      sort: asTexts ? undefined : newestFirst(entity),
      limit: pageSize(app, asTexts ? 50 : 10),
      count: true,
    }),
  );
  const reference = { id: parent.id, title: parent._title };
  const filter = encodeFilter({ field: link.name, operator: 'is', values: [parent.id] });
  const columns = defaultColumns(entity, link.name);

  function list() {
    if (!first) return <Pending query={pages} />;
    if (items.length === 0) return <p className="muted">{t.table.empty}</p>;
    if (asTexts)
      return <RelatedTexts entity={entity} prose={prose} facts={columns} records={items} />;
    return (
      <div className="framed scrolls">
        <RecordTable label={title} entity={entity} columns={columns} records={items} />
      </div>
    );
  }

  return (
    <section aria-label={title}>
      <div className="section-head">
        <h2>
          {title} {Boolean(first?.count) && <span className="count">{first?.count}</span>}
        </h2>
        <div className="row no-print">
          {items.length > 0 && (
            <Link className="button quiet" href={withQuery(tablePath(entity.name), { filter })}>
              {t.common.viewAll}
            </Link>
          )}
          {entity.can.includes('create') && link.creatable && isWritable(link) && (
            <Button icon={Plus} onClick={() => setAdding(true)}>
              {t.form.newRecord(entity.label)}
            </Button>
          )}
        </div>
      </div>
      {list()}
      <ShowMore pages={pages} />
      {adding && (
        <Dialog
          title={t.form.newRecord(entity.label)}
          subtitle={`${link.label}: ${parent._title}`}
          kind={entity.fields.some(hasRows) ? 'wide' : undefined}
          onClose={() => setAdding(false)}
        >
          <CreateForm
            entity={entity}
            preset={{ [link.name]: isList(link) ? [reference] : reference }}
            onCancel={() => setAdding(false)}
            onCreated={() => {
              setAdding(false);
              toast(t.form.saved);
            }}
          />
        </Dialog>
      )}
    </section>
  );
}
