import type { EntityView } from '../application.ts';
import { CURRENCIES, HOLD_UPS, inputSchema } from '../record-schemas.ts';
import type {
  Comment,
  HistoryItem,
  RecordSummary,
  RecordView,
  Totals,
  UnreadableView,
} from '../records.ts';
import { granted, type RouteTable } from '../route.ts';
import {
  arrayOf,
  component,
  described,
  either,
  FLAG,
  INTEGER,
  type JsonSchema,
  mapOf,
  object,
  opaque,
  optional,
  orNull,
  referenceTo,
  type Schema,
  TEXT,
  TEXT_OR_NULL,
  unchecked,
} from '../schema.ts';
import {
  DRY_RUN,
  FILTER,
  itemsOf,
  PAGING,
  paged,
  REFERENCE,
  SEARCH,
  SORT,
  VALUE,
} from './shapes.ts';

export const RECORD = opaque<RecordView>('A record: its readable fields, `_title` and `_can`.');

const VALUES = opaque<Record<string, unknown>>('Values by the names of their fields.');

const UNREADABLE = described(
  component<UnreadableView>('_Unreadable', {
    id: TEXT,
    _can: { type: 'array', items: TEXT, maxItems: 0 },
    _heldUp: optional(HOLD_UPS),
  }),
  'A record that the caller cannot read.',
);

/** `_done` holds the closing words of the form that a create names, and `_open` a transition's address. */
const WRITTEN = opaque<(RecordView | UnreadableView) & { _done?: string; _open?: string }>(
  'The record.',
);

const HISTORY_ITEM = component<HistoryItem>('_HistoryItem', {
  at: TEXT_OR_NULL,
  by: orNull(REFERENCE),
  byLink: optional(FLAG),
  action: TEXT,
  version: INTEGER,
  changes: mapOf(object({ from: VALUE, to: VALUE })),
  currencies: optional(object({ from: CURRENCIES, to: CURRENCIES })),
});

const COMMENT = component<Comment>('_Comment', {
  id: TEXT,
  at: TEXT,
  by: orNull(REFERENCE),
  text: TEXT,
});

const TOTALS = component<Totals>('_Totals', {
  groups: arrayOf(
    object({ key: VALUE, currency: optional(TEXT_OR_NULL), values: arrayOf(VALUE), where: TEXT }),
  ),
});

export const SUMMARY = {
  entity: TEXT,
  id: TEXT,
  title: TEXT,
  number: TEXT_OR_NULL,
  state: TEXT_OR_NULL,
};

const listOf = <Item>(item: Schema<Item>) => object({ ...paged(item), count: optional(INTEGER) });

const writtenTo = ({ name, can }: EntityView): JsonSchema =>
  can.includes('read') ? either(referenceTo(name), UNREADABLE) : UNREADABLE;

/** What the writes to a record that exists have in common. */
const CHANGING = {
  tool: { isDestructive: true },
  query: object(DRY_RUN),
  headers: ['Idempotency-Key', 'If-Match'],
  stores: true,
} as const;

export const RECORD_ROUTES = {
  'GET /api/records/:entity': {
    id: 'list{Entity}',
    summary: 'List: {plural}',
    offered: granted('read'),
    tool: {},
    query: object({
      ...FILTER,
      ...SORT,
      count: optional(FLAG, 'Also count all matching records'),
      ...PAGING,
    }),
    result: listOf(RECORD),
    forEntity: ({ name, help }) => ({ description: help, result: listOf(referenceTo(name)) }),
  },
  'GET /api/records/:entity/:id': {
    id: 'read{Entity}',
    summary: 'Read: {label}',
    offered: granted('read'),
    tool: {},
    result: RECORD,
    versioned: true,
    forEntity: ({ name }) => ({ result: referenceTo(name) }),
  },
  'GET /api/records/:entity/:id/history': {
    id: 'history{Entity}',
    summary: 'History: {label}',
    offered: granted('read'),
    tool: {},
    query: object(PAGING),
    result: object(paged(HISTORY_ITEM)),
  },
  'POST /api/records/:entity': {
    id: 'create{Entity}',
    summary: 'Create: {label}',
    offered: granted('create'),
    tool: { without: ['form'] },
    query: object({
      ...DRY_RUN,
      form: optional(
        TEXT,
        'The address of a form screen. Its `values` and `then` apply, and its closing words come back as `_done`',
      ),
    }),
    headers: ['Idempotency-Key'],
    body: VALUES,
    stores: true,
    status: 201,
    result: WRITTEN,
    versioned: true,
    forEntity: (entity) => ({
      description: entity.help,
      body: inputSchema(
        entity.fields.filter((field) => field.creatable),
        true,
      ),
      result: writtenTo(entity),
    }),
  },
  'PATCH /api/records/:entity/:id': {
    ...CHANGING,
    id: 'update{Entity}',
    summary: 'Update: {label}',
    description: 'Fields that are left out keep their values. A list is replaced as a whole.',
    offered: granted('read', 'update'),
    body: VALUES,
    result: WRITTEN,
    versioned: true,
    forEntity: (entity) => ({
      body: inputSchema(
        entity.fields.filter((field) => field.updatable),
        false,
      ),
      result: writtenTo(entity),
    }),
  },
  'DELETE /api/records/:entity/:id': {
    ...CHANGING,
    id: 'delete{Entity}',
    summary: 'Delete: {label}',
    offered: granted('read', 'delete'),
  },
  'POST /api/records/:entity/:id/actions/:transition': {
    ...CHANGING,
    id: 'do{Entity}_{transition}',
    summary: '{action}: {label}',
    offered: granted('read'),
    body: VALUES,
    result: WRITTEN,
    versioned: true,
    forEntity(entity, transition) {
      const { from = [], to = [], input = [], help, confirm } = transition ?? {};
      const move = `From ${from.join(' or ')}${to.length > 0 ? ` to ${to.join(' or ')}` : ''}.`;
      return {
        description: [from.length > 0 && move, help, confirm && `Ask first: ${confirm}`]
          .filter(Boolean)
          .join(' '),
        body: inputSchema(input, true),
        result: writtenTo(entity),
      };
    },
  },
  'GET /api/records/:entity/:id/comments': {
    id: 'listComments_{Entity}',
    summary: 'Comments: {label}',
    offered: granted('read', 'comment'),
    tool: {},
    query: object(PAGING),
    result: object(paged(COMMENT)),
  },
  'POST /api/records/:entity/:id/comments': {
    id: 'addComment_{Entity}',
    summary: 'Comment on: {label}',
    offered: granted('read', 'comment'),
    tool: {},
    headers: ['Idempotency-Key'],
    body: object({ text: unchecked(TEXT) }),
    stores: true,
    status: 201,
    result: COMMENT,
  },
  'GET /api/totals/:entity': {
    id: 'totals{Entity}',
    summary: 'Totals: {plural}',
    description: 'Each group has one value for each measure. Without `by` there is one group.',
    offered: granted('read'),
    tool: {},
    query: object({
      measure: optional(TEXT, 'Measures between commas, such as `count,sum(total)`'),
      by: optional(TEXT, 'The field to group by'),
      per: optional(TEXT, '`day`, `week` or `month`, to group by a date or a time'),
      ...FILTER,
    }),
    result: TOTALS,
  },
  'GET /api/search': {
    id: 'search',
    summary: 'Search the records of every entity',
    offered: granted('read'),
    tool: {},
    query: object(SEARCH),
    result: itemsOf(component<RecordSummary>('_RecordSummary', SUMMARY)),
  },
} satisfies RouteTable;
