import type { Expression } from '../expression/tree.ts';
import { byKind } from '../kinds.ts';
import type { Effect } from './lifecycle.ts';

export type EffectKind = Effect['kind'];

interface EffectTraits {
  /** What it does to a record, by the name that a grant would use. */
  action: string;
  /** The records that it works on, or null if it needs none. */
  target: Expression | null;
  /** The transition that it fires. Its `values` are then that transition's input, not fields. */
  transition: string | null;
  /** The fields that it empties, whether or not they are required. */
  empties?: string[];
}

export const traitsOfEffect = byKind<Effect, EffectTraits>({
  create: () => ({ action: 'create', target: null, transition: null }),
  update: ({ target }) => ({ action: 'update', target, transition: null }),
  do: ({ target, transition }) => ({ action: transition, target, transition }),
  delete: ({ target }) => ({ action: 'delete', target, transition: null }),
  // It writes nothing, so its action is one that no rule or transition can name.
  revoke: ({ target }) => ({ action: '_revoke', target, transition: null }),
  erase: ({ target, part }) => ({
    action: part ? 'update' : 'delete',
    target,
    transition: null,
    empties: part?.fields,
  }),
});
