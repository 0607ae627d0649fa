import { useState } from 'react';
import { Link } from 'wouter';
import type { Reference } from '../../core/api/records.ts';
import { listRequest, useRead } from '../api/queries.ts';
import { Checklist } from '../fields/checklist.tsx';
import { ME } from '../fields/control.ts';
import type { DisplayProps, FilterInputProps, Widget } from '../fields/widget.ts';
import { asList, titleOf } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { canBrowse, pageSize, useApplication, useEntity } from '../model/application.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Avatar } from '../ui/badges.tsx';
import { useDebounced } from '../ui/hooks.ts';
import { onDemand } from '../ui/on-demand.tsx';

const ReferencePicker = onDemand(
  () => import('../fields/reference-picker.tsx'),
  <div className="input-group coming" />,
);

function ReferenceLink(props: { to?: string; reference: Reference; plain?: boolean }) {
  const { to = '', reference, plain } = props;
  const app = useApplication();
  const target = useEntity(to);
  if (reference.title === null) return <span className="muted">{titleOf(reference)}</span>;
  return (
    <span className="with-icon">
      {to === 'User' && <Avatar name={reference.title} />}
      {target && canBrowse(target) && !plain ? (
        <Link href={recordPath(app, to, reference.id)} dir="auto">
          {reference.title}
        </Link>
      ) : (
        <bdi>{reference.title}</bdi>
      )}
    </span>
  );
}

function ReferenceLinks({ field, value, brief }: DisplayProps) {
  return (
    <span className="values">
      {asList<Reference>(value).map((reference) => (
        <ReferenceLink key={reference.id} to={field.to} reference={reference} plain={brief} />
      ))}
    </span>
  );
}

function ReferenceChecklist(props: FilterInputProps) {
  const { to = '' } = props.field;
  const app = useApplication();
  const [search, setSearch] = useState('');
  const q = useDebounced(search.trim(), 150);
  const found = useRead(listRequest(to, { q, limit: pageSize(app, 20) }), { keep: true });
  const me = to === 'User' && app.me && !q ? [{ value: ME, label: t.filters.me }] : [];
  const records = (found.data?.items ?? []).map(({ id, _title }) => ({ value: id, label: _title }));
  return (
    <>
      <input
        type="search"
        className="input"
        aria-label={t.form.searchOptions}
        placeholder={t.form.searchOptions}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Checklist options={[...me, ...records]} {...props} />
      {!found.isPending && records.length === 0 && <p className="muted">{t.common.noMatches}</p>}
    </>
  );
}

export const ref: Widget = {
  Input: ReferencePicker,
  Display: ReferenceLinks,
  filter: { operators: ['is', 'not'], Input: ReferenceChecklist },
  isSelfExplaining: true,
};
