import type { Position } from '../model/model.ts';

// Everything here exists under `ninefold dev` alone, because it shows what access hides.

/** One thing that decided. A fault carries its reasons as `why`, the outermost first. */
export interface Reason {
  kind: 'grant' | 'state' | 'transition' | 'field' | 'rule' | 'effect' | 'screen';
  /** In English, as diagnostics are. Names from the specification stand between backticks. */
  message: string;
  /** Absent for what is built in, and where the cause is that nothing was written. */
  position?: Position;
  conditions: Condition[];
}

/** An expression of the specification, under its key, such as `where`. */
export interface Condition extends Part {
  key: string;
}

export interface Part {
  source: string;
  /** As an expression would write it; a record is its entity, its title and the end of its id. */
  value: string;
  parts: Part[];
}

export interface Withheld {
  name: string;
  label: string;
  why: Reason[];
}

/** `GET /api/dev/why/{Entity}/{id}`: what the caller does not get of a record that they read. */
export interface RecordExplanation {
  hidden: Withheld[];
  /** Fields that are shown and could be written, but not by this person now. */
  locked: Withheld[];
  actions: Withheld[];
}

/** `GET /api/dev/why?path=`: why a page of the interface is missing; empty if nothing is there. */
export interface PageExplanation {
  why: Reason[];
}
