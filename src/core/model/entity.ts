import type { Expression, Template } from '../expression/tree.ts';
import type { FieldType } from '../fields/field-types.ts';
import type { Document } from './document.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Named } from './model.ts';

export interface Entity extends Named {
  plural: string;
  /** Scope: `record`, `now`, `today`. The default title is filled in. */
  title: Template;
  /** A series such as `EXP-{year}-{0000}`. */
  number?: string;
  /** The transitions of which the first to run gives the number. Absent if creation gives it. */
  numberOn?: string[];
  /**
   * The entity of its organisation, and the required references that lead there. Each entity on the
   * way is within the rest of the path. See `core/access/organisations.ts`.
   */
  within?: { organisation: string; path: string[] };
  /** Combinations only; a field that is unique by itself says so itself. */
  unique: string[][];
  was?: string;
  /** Those of `builtInFields`, then the author's in written order. */
  fields: Field[];
  lifecycle?: Lifecycle;
  rules: Rule[];
  documents?: Document[];
}

export interface Option {
  value: string;
  label: string;
  was?: string[];
}

/**
 * A field of an entity, of its lines, or of a transition's input. Its expressions see `record`,
 * `before`, `user`, `now` and `today`; `line` inside lines; `input` inside an input.
 * `compute` and `when` see neither `user` nor `before`.
 */
export interface Field extends Named {
  type: FieldType;
  /** `record` is kept by the engine on every record; `user` is one of User's own four. */
  builtIn?: 'record' | 'user';
  required: boolean;
  unique: boolean;
  /** Set only where the field is unique, alone or in a combination. */
  ignoreCase?: true;
  readonly: boolean;
  default?: Expression;
  when?: Expression;
  was?: string;
  /** The author's own file that draws its input and its value. */
  widget?: string;
  compute?: Expression;
  /** A computed field that reads beyond its record and lines has no column. */
  virtual?: boolean;
  /** A value; for text a length; for lines a count. */
  min?: Expression;
  max?: Expression;
  pattern?: string;
  /** Always set on the types that take it. */
  scale?: number;
  currency?: string;
  /** In place of `currency`: the field that holds it, such as `record.invoice.currency`. */
  currencyPath?: string;
  /** That path as an expression. */
  currencyValue?: Expression;
  /** Always set on choice and choices. */
  options?: Option[];
  /** The entity that ref, refs and related hold. */
  to?: string;
  /** Which `target` may be picked. */
  where?: Expression;
  /** Whether the picker offers to add a record. */
  create?: true;
  onDelete?: 'refuse' | 'clear' | 'cascade';
  /** On related: the ref or refs field of `to` that points here. */
  from?: string;
  accept?: string[];
  maxMb?: number;
  /** On lines: the author's fields of a row, none of them lines or related. */
  fields?: Field[];
}

/** Scope: `record`, `before`, `user`, `now`, `today`; `input` where `on` names only transitions. */
export interface Rule extends Named {
  /** Exactly one of `check` and `never` is set. */
  check?: Expression;
  never?: Expression;
  when?: Expression;
  /** Without one, the rule fails as `INVALID`. */
  error?: string;
  field?: string;
  on?: string[];
}
