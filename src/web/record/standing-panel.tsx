import { CircleArrowRight, Clock, Lock, TriangleAlert, UserRound } from 'lucide-react';
import type { Standing } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import { useStanding } from '../api/queries.ts';
import { formatTime } from '../format/dates.ts';
import { formatList, titleOf } from '../format/values.ts';
import { StatePlace } from '../handbook/state-place.tsx';
import { t } from '../messages/catalogue.ts';
import { Relative } from '../ui/badges.tsx';
import { Pending } from '../ui/states.tsx';
import type { RecordProps } from './record-actions.tsx';

type Step = Standing['transitions'][number];

function explain({ blocked, people, roles, system, dueAt }: Step) {
  if (blocked?.reason === 'rule') return { icon: TriangleAlert, text: blocked.message };
  if (dueAt) return { icon: Clock, text: t.standing.due(formatTime(dueAt)) };
  if (blocked?.reason === 'condition' && !system) return { icon: Lock, text: t.standing.condition };
  if (people.length > 0) {
    return {
      icon: UserRound,
      text: t.standing.people(formatList(people.map(titleOf), 'disjunction')),
    };
  }
  if (system) return { icon: Clock, text: t.standing.system[system] };
  if (roles.length === 0) return { icon: Lock, text: t.standing.nobody };
  return { icon: UserRound, text: t.standing.roles(formatList(roles, 'disjunction')) };
}

export function StandingPanel({ entity, record }: RecordProps) {
  const standing = useStanding(entity.name, record.id);
  const state = findNamed(entity.states ?? [], String(record.state));
  const since = typeof record.stateSince === 'string' ? record.stateSince : null;
  const steps = standing.data?.transitions ?? [];
  const open = steps.filter((step) => !step.blocked);
  const others = steps.filter((step) => step.blocked || step.dueAt);
  const labelOf = ({ name }: Step) =>
    findNamed(entity.transitions ?? [], name)?.label ?? nameInWords(name);
  return (
    <section aria-label={t.standing.title}>
      <h2>{t.standing.title}</h2>
      <p>
        <strong>{state?.label}</strong>{' '}
        {since && (
          <span className="muted no-print">
            · <Relative time={since} />
          </span>
        )}
      </p>
      {since && <p className="muted">{t.standing.since(formatTime(since))}</p>}
      {state?.help && <p className="muted">{state.help}</p>}
      {state?.final && standing.data?.transitions.length === 0 && (
        <p className="muted">{t.standing.final}</p>
      )}
      {!standing.data && <Pending query={standing} />}
      <ul className="steps">
        {open.length > 0 && (
          <li data-blocked="no">
            <CircleArrowRight aria-hidden />
            <div>
              <strong>{open.map(labelOf).join(', ')}</strong>
              <p className="muted">{t.standing.yours}</p>
            </div>
          </li>
        )}
        {others.map((step) => {
          const { icon: Icon, text } = explain(step);
          return (
            <li key={step.name} data-blocked={step.blocked?.reason}>
              <Icon aria-hidden />
              <div>
                <strong>{labelOf(step)}</strong>
                <p className="muted">{text}</p>
              </div>
            </li>
          );
        })}
      </ul>
      <StatePlace entity={entity} record={record} />
    </section>
  );
}
