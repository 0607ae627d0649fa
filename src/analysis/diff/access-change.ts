import { isWritable } from '../../core/access/editable.ts';
import type { Node } from '../../core/expression/tree.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Possibility } from './comparison.ts';
import type { Holder } from './effective-access.ts';

/** One permission that some people gain or lose with the new version. */
export interface AccessChange {
  /** A role as code, or one of `VISITORS`, `ROLELESS` and `SEVERAL`. */
  who: string;
  entity: Entity;
  action: string;
  isGain: boolean;
  possibility: Exclude<Possibility, 'never'>;
  /** If it concerns only these fields, of records to which they had and have access. */
  fields?: string[];
  /** If it concerns only the values that those fields may be given. */
  isAboutValues?: boolean;
  /** If it concerns only records in these states. */
  states?: string[];
  /**
   * For a gain: `all` records, `some` where there were none, or `more` than before. For a loss:
   * `all` or `some` of those that they had.
   */
  extent: 'all' | 'some' | 'more';
  /** The fields that stay out of reach on records that are gained. */
  withheld?: string[];
}

export const VISITORS = 'visitors';
export const ROLELESS = 'signed-in people with no role';
export const SEVERAL = 'people with several roles';

/** Those whose access is compared: visitors, people without a role, or the holders of a role. */
export interface Principal {
  who: string;
  holders: [Holder, Holder];
  /**
   * The condition that `user` has exactly these roles. It is needed only if a grant reads roles.
   */
  exactly: Node;
}

export function relevantFields({ fields }: Entity, action: string): Field[] {
  return fields.filter((field) =>
    action === 'read' ? field.builtIn !== 'record' : isWritable(field),
  );
}
