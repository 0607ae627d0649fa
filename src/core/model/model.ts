import type { Expression, Template, Type } from '../expression/tree.ts';
import { memoize } from '../memo.ts';
import type { Call } from './call.ts';
import type { Endpoint } from './endpoint.ts';
import type { Entity } from './entity.ts';
import type { Action } from './names.ts';
import type { Screen } from './screen.ts';

/**
 * A specification after defaults and checks. It is plain JSON, in written order, and frozen.
 * Maps are arrays of named items, so that no author's name can meet `Object.prototype`.
 */
export interface Model {
  /** Always nine, in order. */
  points: Point[];
  purpose: Purpose;
  screens: Screen[];
  /** Absent if there are none. The first whose route fits a request takes it. */
  endpoints?: Endpoint[];
  /** Always holds `User`. Lifecycles and rules hang on their entity. */
  entities: Entity[];
  /** Always holds `public` and `admin`. */
  roles: Role[];
  calls: Call[];
  /** The author's codes, and the built-in ones that they reworded. */
  errors: ErrorDefinition[];
  /** The author's constants. Expressions hold their values inline. */
  constants: Constant[];
  limits: Limits;
  /** The files that the model was read from, the main one first, by path from its folder. */
  sources: SourceFile[];
}

export interface SourceFile {
  path: string;
  text: string;
}

/** Lines and columns start at 1. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

export interface Named {
  name: string;
  label: string;
  help?: string;
  /** Absent on what is built in. */
  position?: Position;
}

export interface Point {
  number: number;
  specified: boolean;
  /** What a Markdown specification says in words under this point. */
  prose?: string;
}

export interface Calendar {
  timezone: string;
  /** Monday is 1. */
  workdays: number[];
  /** Minutes after local midnight; `close` is later than `open` and at most 1440. */
  hours: { open: number; close: number };
  holidays: string[];
}

export interface Purpose extends Calendar {
  name?: string;
  summary?: string;
  audience?: string;
  locale: string;
  /** `#rrggbb`, or one of `COLORS`. */
  color?: string;
  /** A path from the specification's folder. */
  logo?: string;
  /** Set if each viewer sees times in their own zone. */
  times?: 'viewer';
}

export interface Role extends Named {
  /** Every role that this one includes, directly or not. */
  includes: string[];
  was?: string[];
  /** `fields` are added fields of User that a newcomer fills in. */
  signUp?: { domains?: string[]; fields?: string[] };
  /** Makes it a member role. See `core/access/membership.ts`. */
  heldThrough?: HeldThrough;
  /** Makes it a link role. See `core/access/links.ts`. */
  byLink?: ByLink;
  external: boolean;
  grants: Grant[];
  denies?: Denial[];
}

export interface ByLink {
  entity: string;
  /** Absent if its links do not expire. */
  expiresMilliseconds?: number;
}

export interface HeldThrough {
  entity: string;
  /** The entity's reference to the holder. */
  person: string;
  /** Scope: `record`, `now`, `today`. */
  where?: Expression;
  /** The entity within whose records the role is held. */
  organisation: string;
}

/** Takes actions away from a role's holders, whatever grants them. */
export type Denial = Omit<Grant, 'fields' | 'history'>;

export interface Grant {
  entity: string;
  /** Built-in actions and transition names. */
  can: (Action | (string & {}))[];
  where?: Expression;
  /** The fields it covers, built-in ones too, with `except` resolved. Absent for all. */
  fields?: string[];
  /** Whether `read` includes the record's past. If absent it does, unless held through `public`. */
  history?: boolean;
  /** Set for a member role. `where` then also tests the membership; this has it as written. */
  member?: { role: string; where?: Expression };
  /** Set for a link role. `where` then also ties it to the linked record; this has it as written. */
  link?: { where?: Expression };
  position?: Position;
}

export interface ErrorDefinition extends Named {
  message: Template;
  status: number;
}

export interface Constant extends Named {
  type: Type;
  /** Made of literals only. */
  value: Expression;
}

export const DEFAULT_LIMITS = {
  MAX_UPLOAD_MB: 25,
  MAX_PAGE_SIZE: 200,
  MAX_IMPORT_ROWS: 1_000_000,
  REQUESTS_PER_MINUTE: 1200,
  VISITOR_WRITES_PER_MINUTE: 10,
};

export type Limits = typeof DEFAULT_LIMITS;

const byName = memoize(
  (items: readonly { name: string }[]) =>
    new Map(items.toReversed().map((item) => [item.name, item])),
);

export function findNamed<Item extends { name: string }>(
  items: readonly Item[],
  name: string,
): Item | undefined {
  // A list that is not frozen may still grow.
  if (!Object.isFrozen(items)) return items.find((item) => item.name === name);
  return byName(items).get(name) as Item | undefined;
}

/** For names that the checker has already resolved. */
export function getNamed<Item extends { name: string }>(
  items: readonly Item[],
  name: string,
): Item {
  const item = findNamed(items, name);
  if (!item) throw new Error(`The model has no ${name}`);
  return item;
}
