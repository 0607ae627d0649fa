import type { Fault } from '../errors.ts';

/** `title` is null if the target cannot be read. */
export interface Reference {
  id: string;
  title: string | null;
}

/**
 * `POST /api/files?name=NAME&entity=ENTITY&field=FIELD` takes the bytes as an
 * `application/octet-stream` body and gives this. FIELD is `receipt`, `lines.receipt` or, for an
 * input, `transition.field`. Write its `id` into the field. `GET /api/files/{id}` gives the bytes;
 * with `?inline=true`, images and PDF are served for viewing.
 */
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

/** A `related` field holds its first 50 references; list its entity for the rest. */
export interface RecordView {
  id: string;
  version: number;
  _title: string;
  /** Any of `update`, `delete`, `comment` and transition names. */
  _can: string[];
  [field: string]: unknown;
}

/** What a write gives to a caller who cannot read its result. */
export interface UnreadableView {
  id: string;
  _can: [];
}

export interface RecordList {
  items: RecordView[];
  next: string | null;
  /** With `count=true`. */
  count?: number;
}

/** `GET /api/records/{Entity}/{id}/standing` */
export interface Standing {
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
  }[];
}

/**
 * `POST /api/preview/{Entity}` with `{ id?, transition?, values }`: what a form would save.
 * Nothing is stored. It answers 200 even when the values would be refused.
 */
export interface Preview {
  /** The readable fields with defaults and computed values filled in; for a transition, its input. */
  values: Record<string, JsonValue>;
  /** Fields, and cells such as `lines[2].note`, whose `when` is false. */
  hidden: string[];
  errors: Fault[];
}

/**
 * `POST /api/options/{Entity}` with `{ field, q?, id?, transition?, values?, line? }`: what a picker
 * may offer. `field` is `customer` or `lines.product` (then `line` is the row's index).
 */
export interface Options {
  items: Reference[];
}

/** `by` is null for the system and for visitors. Either is null where the reader may not know it. */
export interface HistoryItem {
  at: string | null;
  by: Reference | null;
  /** `create`, `update` or a transition. */
  action: string;
  version: number;
  changes: Record<string, { from: JsonValue; to: JsonValue }>;
}

export interface Paged<Item> {
  items: Item[];
  next: string | null;
}

/**
 * `GET` (paged, oldest first) and `POST` (`{ text }`) `/api/records/{Entity}/{id}/comments`.
 * `text` is Markdown, in which `@[Name](user:ID)` mentions a person.
 * `GET /api/records/{Entity}/{id}/readers?q=` gives the `Options` for a mention.
 */
export interface Comment {
  id: string;
  at: string;
  by: Reference | null;
  text: string;
}

/**
 * `GET /api/totals/{Entity}?measure=count,sum(total)&by=FIELD&per=month&where=&q=`.
 * Without `by` there is one group, whose key is null. With `per`, a key is the period's first day.
 */
export interface Totals {
  groups: {
    key: JsonValue;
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

/** `GET /api/search?q=` */
export interface SearchResults {
  items: RecordSummary[];
}

/** `GET /api/home`. Each `where` lists all the records of its section. */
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
}

export interface Problem {
  title: string;
  status: number;
  detail: string;
  code: string;
  errors: Fault[];
}
