import type { Fault } from '../../errors.ts';
import type { Me } from '../application.ts';
import type { Reason } from '../explanation.ts';
import type { FileInfo, JsonValue, Problem, Reference } from '../records.ts';
import {
  arrayOf,
  component,
  FLAG,
  INTEGER,
  object,
  oneOf,
  opaque,
  optional,
  type Schema,
  TEXT,
  TEXT_OR_NULL,
} from '../schema.ts';

// Schemas that several groups of routes share.

/** A field's value, of whatever type. */
export const VALUE: Schema<JsonValue> = {};

export const REFERENCE = component<Reference>('_Reference', { id: TEXT, title: TEXT_OR_NULL });

export const FILE = component<FileInfo>('_File', {
  id: TEXT,
  name: TEXT,
  size: INTEGER,
  type: TEXT,
});

export const ME = component<Me>('_Me', {
  id: TEXT,
  name: TEXT,
  email: TEXT,
  roles: arrayOf(TEXT),
  unconfirmed: optional(FLAG),
  memberRoles: optional(arrayOf(TEXT)),
});

export const FAULT = component<Fault>('_Fault', {
  code: TEXT,
  field: TEXT_OR_NULL,
  message: TEXT,
  help: optional(TEXT),
  limit: optional(object({ kind: oneOf(['min', 'max', 'places']), value: TEXT })),
  authored: optional(FLAG),
  why: optional(arrayOf(opaque<Reason>('What decided. Given under `ninefold dev` alone.'))),
});

export const PROBLEM = component<Problem>('_Problem', {
  title: TEXT,
  status: INTEGER,
  detail: TEXT,
  code: TEXT,
  errors: arrayOf(FAULT),
});

export const itemsOf = <Item>(item: Schema<Item>) => object({ items: arrayOf(item) });

/** The properties of a page. */
export const paged = <Item>(item: Schema<Item>) => ({ items: arrayOf(item), next: TEXT_OR_NULL });

export const PAGING = {
  limit: optional<number>({ ...INTEGER, minimum: 1 }, 'The size of the page; 50 by default'),
  after: optional(TEXT, 'The `next` of the page before'),
};

export const SEARCH = { q: optional(TEXT, 'Words to search for') };

export const FILTER = {
  where: optional(TEXT, "An expression, such as `record.state == 'open'`"),
  ...SEARCH,
};

export const SORT = { sort: optional(TEXT, 'Fields between commas, such as `-createdAt,id`') };

export const DRY_RUN = { dryRun: optional(FLAG, 'Run the write and store nothing') };
