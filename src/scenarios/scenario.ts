import type { Expression } from '../core/expression/tree.ts';
import type { Field } from '../core/model/entity.ts';
import type { Value } from '../core/values/value.ts';
import type { Span } from '../spec/reporter.ts';

// What `read/` makes of a file and `play/` carries out. Every name in it has been checked.

export interface Script {
  /** Milliseconds since 1970. Absent for the present. */
  clock?: number;
  people: Character[];
  setup: Step[];
  scenarios: Scenario[];
}

export interface Scenario {
  name: string;
  span: Span;
  steps: Step[];
}

export type Character = Persona & { span: Span };

export interface Persona {
  name: string;
  /** Fields of User. */
  values: Entry[];
}

/** A value whose ids and dates are known only once it is played. */
export type Given =
  | { kind: 'literal'; value: Value }
  | { kind: 'name'; name: string }
  | { kind: 'expression'; expression: Expression }
  | { kind: 'file'; name: string; bytes: Buffer }
  | { kind: 'list'; items: Given[] }
  | { kind: 'map'; entries: Entry[] };

export interface Entry {
  name: string;
  value: Given;
}

/** What must hold of the record that a step gives back. */
export interface Checks {
  expect: { field: Field; value: Given }[];
  hidden: string[];
  can: string[];
  cannot: string[];
}

export type Step = Move & { span: Span };

/** A step, wherever it came from: a file or the explorer. */
export type Move =
  | Request
  | { kind: 'wait'; milliseconds: number }
  | Called
  | ({ kind: 'reply'; call: string } & Reply)
  | { kind: 'receive'; route: string; body?: Given; error?: string }
  /** Names the oldest record that has no name yet. */
  | { kind: 'find'; entity: string; where?: Where; name: string }
  | { kind: 'broken'; entity: string; record: string; promise: string };

/** What the receiver of a call answers. */
export interface Reply {
  status: number;
  body?: Given;
}

/** Without `times`, at least once. The other checks are about the last time that it was queued. */
export interface Called {
  kind: 'called';
  call: string;
  times?: number;
  /** People by name, and addresses as literals. */
  to?: Given[];
  /** The one recipient whose `subject` and `text` are checked. Without it, everyone's are. */
  as?: string;
  subject?: string;
  text?: string;
  body?: Given;
}

/**
 * A step that a person takes, or without `as` a visitor. With `link`, the holder of a link for that
 * role takes it, and `as` is the record that it opens. `as`, `record` and `within` are names.
 */
export type Request = { as?: string; link?: string; within?: string; error?: string } & (
  | RecordRequest
  | { kind: 'setConstant'; constant: string; value: Given }
);

type RecordRequest = { entity: string } & (
  | { kind: 'create'; values: Entry[]; form?: string; name?: string; checks: Checks }
  | { kind: 'update'; record: string; values: Entry[]; checks: Checks }
  | {
      kind: 'do';
      record: string;
      transition: string;
      input: Entry[];
      reply?: Reply;
      checks: Checks;
    }
  | { kind: 'read'; record: string; checks: Checks }
  | { kind: 'delete'; record: string }
  | { kind: 'comment'; record: string; text: Given }
  | { kind: 'list'; where?: Where; count?: number }
);

/** A request's condition, in which each `$name` has become a variable. */
export interface Where {
  source: string;
  records: { variable: string; entity: string; name: string }[];
}
