import { Link } from 'wouter';
import type { FieldView } from '../../core/api/application.ts';
import type { Home, HomeSection } from '../../core/api/records.ts';
import { isSingleReference } from '../../core/fields/traits.ts';
import { findNamed } from '../../core/model/model.ts';
import {
  contentOf,
  createsRecord,
  screensOf,
  showsOneRecord,
} from '../../core/model/screen-kinds.ts';
import { useRead } from '../api/queries.ts';
import { request, withQuery } from '../api/request.ts';
import { Value } from '../fields/value.tsx';
import { actionText, actorName } from '../format/history.ts';
import { formatNumber } from '../format/numbers.ts';
import { isEmpty } from '../format/values.ts';
import { NewMenu } from '../list/new-link.tsx';
import { t } from '../messages/catalogue.ts';
import { fieldsNamed, useApplication, useEntity } from '../model/application.ts';
import { tablePath } from '../navigation/paths.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { Badge, Moment, StateBadge } from '../ui/badges.tsx';
import { moveFocusWithArrows } from '../ui/keyboard.ts';
import { Page } from '../ui/page.tsx';
import { Pending } from '../ui/states.tsx';

export default function HomePage() {
  const home = useRead(request('GET /api/home'));
  return (
    <Page title={t.home.title} actions={<NewMenu />}>
      {home.data ? (
        <div className="home">
          <div className="home-main">
            <Sections
              title={t.home.waiting}
              empty={t.home.noneWaiting}
              sections={home.data.waiting}
            />
            <Sections title={t.home.mine} empty={t.home.noneMine} sections={home.data.mine} />
          </div>
          <Activity items={home.data.activity} />
        </div>
      ) : (
        <Pending query={home} />
      )}
    </Page>
  );
}

function Sections(props: { title: string; empty: string; sections: HomeSection[] }) {
  const filled = props.sections.filter((section) => section.items.length > 0);
  return (
    <section aria-label={props.title}>
      <h2>{props.title}</h2>
      {filled.length === 0 && <p className="framed quiet-note">{props.empty}</p>}
      {filled.map((section) => (
        <Section key={section.entity} title={props.title} section={section} />
      ))}
    </section>
  );
}

function Section({ title, section }: { title: string; section: HomeSection }) {
  const app = useApplication();
  const entity = useEntity(section.entity);
  if (!entity) return null;
  const own = entity.fields.filter((field) => !field.builtIn);
  const isAmount = (field: FieldView) => field.currency ?? field.currencyPath;
  const listed = screensOf(app.screens, entity.name)
    .filter((screen) => !showsOneRecord(screen) && !createsRecord(screen))
    .flatMap((screen) => contentOf(screen).fields ?? []);
  const facts = [
    own.find(isSingleReference),
    // The amount that the author puts on a screen says most about the record.
    fieldsNamed(entity, listed).find(isAmount) ?? own.findLast(isAmount),
  ];
  return (
    <div className="framed">
      <div className="list-head">
        <div className="row">
          <h3>{entity.plural}</h3>
          {section.count !== undefined && (
            <Badge color="blue">{formatNumber(section.count, { scale: 0 })}</Badge>
          )}
        </div>
        <Link href={withQuery(tablePath(entity.name), { where: section.where, label: title })}>
          {t.common.viewAll}
        </Link>
      </div>
      <ul onKeyDown={(event) => moveFocusWithArrows(event, 'a')}>
        {section.items.map((record) => (
          <li key={record.id}>
            <Link className="list-row" href={recordPath(app, entity.name, record)}>
              {typeof record.number === 'string' && record.number !== record._title && (
                <span className="record-number">{record.number}</span>
              )}
              <span className="list-title truncate">{record._title}</span>
              {facts.map(
                (field) =>
                  field &&
                  !isEmpty(record[field.name]) && (
                    <span
                      key={field.name}
                      title={field.label}
                      className={`list-fact truncate ${field.type}`}
                    >
                      <Value
                        field={field}
                        value={record[field.name]}
                        currencies={record._currencies}
                        brief
                      />
                    </span>
                  ),
              )}
              {entity.states && (
                <span className="list-state">
                  <StateBadge entity={entity} state={record.state} />
                </span>
              )}
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Activity({ items }: { items: Home['activity'] }) {
  const app = useApplication();
  return (
    <section aria-label={t.home.activity}>
      <h2>{t.home.activity}</h2>
      {items.length === 0 && <p className="muted">{t.home.noActivity}</p>}
      <ol className="activity">
        {items.map((item, index) => (
          <li key={index}>
            <Link href={recordPath(app, item.entity, item.id)}>
              <span className="list-title truncate">{item.title}</span>
              <span className="muted">
                {[actorName(item.by), actionText(findNamed(app.entities, item.entity), item.action)]
                  .filter(Boolean)
                  .join(' · ')}
                {item.at && ' · '}
                {item.at && <Moment time={item.at} />}
              </span>
            </Link>
          </li>
        ))}
      </ol>
    </section>
  );
}
