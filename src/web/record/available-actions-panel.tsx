import { CircleArrowRight, Clock, Lock, TriangleAlert, UserRound } from 'lucide-react';
import type { PropsWithChildren } from 'react';
import type { AvailableActions } from '../../core/api/records.ts';
import { findNamed } from '../../core/model/model.ts';
import { nameInWords } from '../../core/model/names.ts';
import { useAvailableActions } from '../api/queries.ts';
import { formatTime } from '../format/dates.ts';
import { formatList, titleOf } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import type { RecordProps } from '../model/application.ts';
import { Relative } from '../ui/badges.tsx';
import { Pending } from '../ui/states.tsx';

type Step = AvailableActions['transitions'][number];

function explain({ blocked, people, roles, system, dueAt }: Step) {
  if (blocked?.reason === 'rule') return { icon: TriangleAlert, text: blocked.message };
  if (dueAt) return { icon: Clock, text: t.availableActions.due(formatTime(dueAt)) };
  if (blocked?.reason === 'condition' && !system)
    return { icon: Lock, text: t.availableActions.condition };
  if (people.length > 0) {
    return {
      icon: UserRound,
      text: t.availableActions.people(formatList(people.map(titleOf), 'disjunction')),
    };
  }
  if (system) return { icon: Clock, text: t.availableActions.system[system] };
  if (roles.length === 0) return { icon: Lock, text: t.availableActions.nobody };
  return { icon: UserRound, text: t.availableActions.roles(formatList(roles, 'disjunction')) };
}

export function AvailableActionsPanel({
  entity,
  record,
  children,
}: PropsWithChildren<RecordProps>) {
  const available = useAvailableActions(entity.name, record.id);
  const state = findNamed(entity.states ?? [], String(record.state));
  const since = typeof record.stateSince === 'string' ? record.stateSince : null;
  const steps = available.data?.transitions ?? [];
  const open = steps.filter((step) => !step.blocked);
  const others = steps.filter((step) => step.blocked || step.dueAt);
  const labelOf = ({ name }: Step) =>
    findNamed(entity.transitions ?? [], name)?.label ?? nameInWords(name);
  return (
    <section aria-label={t.availableActions.title}>
      <h2>{t.availableActions.title}</h2>
      <p>
        <strong>{state?.label}</strong>{' '}
        {since && (
          <span className="muted no-print">
            · <Relative time={since} />
          </span>
        )}
      </p>
      {since && <p className="muted">{t.availableActions.since(formatTime(since))}</p>}
      {state?.help && <p className="muted">{state.help}</p>}
      {state?.final && available.data?.transitions.length === 0 && (
        <p className="muted">{t.availableActions.final}</p>
      )}
      {!available.data && <Pending query={available} />}
      <ul className="steps">
        {open.length > 0 && (
          <li data-blocked="no">
            <CircleArrowRight aria-hidden />
            <div>
              <strong>{open.map(labelOf).join(', ')}</strong>
              <p className="muted">{t.availableActions.yours}</p>
            </div>
          </li>
        )}
        {others.map((step) => {
          const isHeldUp = record._heldUp?.some(
            (it) => it.id === record.id && it.transition === step.name,
          );
          const { icon: Icon, text } = isHeldUp
            ? { icon: TriangleAlert, text: t.availableActions.heldUp }
            : explain(step);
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
      {children}
    </section>
  );
}
