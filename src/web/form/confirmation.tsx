import type { TransitionView } from '../../core/api/application.ts';
import { findNamed } from '../../core/model/model.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { Pending } from '../ui/states.tsx';

interface ConfirmationProps {
  entity: string;
  transition: TransitionView;
  /** The record whose values it shows. When it is asked for many at once, there is none. */
  id?: string;
}

/** The question that a transition asks first. */
export function Confirmation({ entity, transition, id = '' }: ConfirmationProps) {
  const enabled = transition.confirmHasValues === true && id !== '';
  const available = useRead(request('GET /api/records/:entity/:id/standing', { entity, id }), {
    enabled,
  });
  if (enabled && !available.data) return <Pending query={available} />;
  const filledIn = findNamed(available.data?.transitions ?? [], transition.name)?.confirm;
  return transition.confirm && <p>{filledIn ?? transition.confirm}</p>;
}
