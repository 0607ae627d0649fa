import type { Fault } from '../errors.ts';

/** `title` is null if the target cannot be read. */
export interface Reference {
  id: string;
  title: string | null;
}

/** An uploaded file. Writing its `id` into a field attaches it. */
export interface FileInfo {
  id: string;
  name: string;
  size: number;
  type: string;
}

/** Decimals and money are text; a duration is text such as `1d2h30m`. */
export type JsonValue =
  string | number | boolean | null | Reference | FileInfo | LineView | JsonValue[];

export interface LineView {
  id: string;
  [field: string]: JsonValue;
}

/** An automatic transition that was refused. The write that set it off stands. */
export interface HoldUp {
  entity: string;
  id: string;
  transition: string;
  /** Null if the caller cannot read the record, or if nothing refuses the transition any more. */
  code: string | null;
  message: string;
}

/**
 * The currency of each amount that takes it from a field, under the amount's name: `total`, or
 * `lines.price` for a cell. One that the reader may not know is left out.
 */
export type Currencies = Record<string, string>;

/** A `related` field holds its first 50 references; list its entity for the rest. */
export interface RecordView {
  id: string;
  version: number;
  _title: string;
  /** Any of `update`, `delete`, `comment` and transition names. */
  _can: string[];
  /** Not in lists. The answer to a write also tells of other records that it left held up. */
  _heldUp?: HoldUp[];
  _currencies?: Currencies;
  [field: string]: unknown;
}

/** What a write gives to a caller who cannot read its result. */
export interface UnreadableView {
  id: string;
  _can: [];
  _heldUp?: HoldUp[];
}

export interface RecordList {
  items: RecordView[];
  next: string | null;
  /** With `count=true`. */
  count?: number;
}

/** What a person can do with a record next. */
export interface AvailableActions {
  /** The fields that this person may change now. */
  editable: string[];
  /** Each transition that leaves the present state. */
  transitions: {
    name: string;
    /** Why this person cannot run it now; null if they may try. */
    blocked: null | { reason: 'notGranted' | 'condition' } | { reason: 'rule'; message: string };
    /** Labels of the roles that hold a grant for it. */
    roles: string[];
    /** Up to five people who may run it now, as far as this person may know. */
    people: Reference[];
    /** How the system fires it, if it does. */
    system: 'timer' | 'auto' | 'call' | null;
    dueAt: string | null;
    /** Its question with the record's values, if it has one and this person may run it. */
    confirm?: string;
  }[];
}

/** What a form would save. */
export interface Preview {
  /** The readable fields with defaults and computed values filled in; for a transition, its input. */
  values: Record<string, JsonValue>;
  /** Fields, and cells such as `lines[2].note`, whose `when` is false. */
  hidden: string[];
  currencies?: Currencies;
  errors: Fault[];
}

/** What a picker may offer. */
export interface Options {
  items: Reference[];
}

/** `by` is null for the system and for visitors. Either is null where the reader may not know it. */
export interface HistoryItem {
  at: string | null;
  by: Reference | null;
  /** `create`, `update` or a transition. */
  /** Present if the holder of a link took the step. */
  byLink?: boolean;
  action: string;
  version: number;
  changes: Record<string, { from: JsonValue; to: JsonValue }>;
  /** Those of the changed amounts, before and after. */
  currencies?: { from: Currencies; to: Currencies };
}

export interface Paged<Item> {
  items: Item[];
  next: string | null;
}

/** `text` is Markdown, in which `@[Name](user:ID)` mentions a person. */
export interface Comment {
  id: string;
  at: string;
  by: Reference | null;
  text: string;
}

/**
 * Without `by` there is one group, whose key is null. With `per`, a key is the period's first day.
 * Amounts that take their currency from a field split each group by currency.
 */
export interface Totals {
  groups: {
    key: JsonValue;
    /** Null where the reader may not know it; those amounts are not added up. */
    currency?: string | null;
    /** One for each measure, written as the field would be; a count is a number. */
    values: JsonValue[];
    /** A request expression that selects this group; join it to the request's own `where`. */
    where: string;
  }[];
}

export interface RecordSummary {
  entity: string;
  id: string;
  title: string;
  number: string | null;
  state: string | null;
}

export interface SearchResults {
  items: RecordSummary[];
}

/** Each `where` lists all the records of its section. */
export interface Home {
  waiting: HomeSection[];
  mine: HomeSection[];
  activity: (RecordSummary & Pick<HistoryItem, 'at' | 'by' | 'action'>)[];
}

export interface HomeSection {
  entity: string;
  where: string;
  /** The first few. */
  items: RecordView[];
  more: boolean;
  /** How many there are in all. Only the sections of `waiting` have it. */
  count?: number;
}

export interface Problem {
  title: string;
  status: number;
  detail: string;
  code: string;
  errors: Fault[];
}
