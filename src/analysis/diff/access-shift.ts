import { isWritable } from '../../core/access/editable.ts';
import type { Node } from '../../core/expression/tree.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Possibility } from './comparison.ts';
import type { Holder } from './reach.ts';

/** Something that some people gain or lose. */
export interface AccessShift {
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
  /** Which of those records: all, some where there were none (or some of them, for a loss), or more. */
  extent: 'all' | 'some' | 'more';
  /** The fields that stay out of reach on records that are gained. */
  withheld?: string[];
}

export const VISITORS = 'visitors';
export const ROLELESS = 'signed-in people with no role';
export const SEVERAL = 'people with several roles';

export interface Party {
  who: string;
  holders: [Holder, Holder];
  /** What is known of `user`, if conditions read roles. */
  exactly: Node;
}

export function relevantFields({ fields }: Entity, action: string): Field[] {
  return fields.filter((field) =>
    action === 'read' ? field.builtIn !== 'record' : isWritable(field),
  );
}
