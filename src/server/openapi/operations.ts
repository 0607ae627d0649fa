import type { EntityView } from '../../core/api/application.ts';
import { inputSchema, named, object, pageOf, type Schema, TEXT } from './schemas.ts';

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  description: string;
  schema: Schema;
  required: boolean;
}

/** Something that the API can be asked. The OpenAPI document and the MCP tools are made of these. */
export interface Operation {
  id: string;
  method: 'get' | 'post' | 'patch' | 'delete';
  path: string;
  summary: string;
  description?: string;
  parameters: Parameter[];
  body?: Schema;
  status: number;
  result?: Schema;
  /** Where they are not JSON. */
  bodyType?: string;
  resultTypes?: string[];
}

export interface RecordOperation extends Operation {
  entity: string;
  kind:
    | 'list'
    | 'read'
    | 'history'
    | 'create'
    | 'update'
    | 'delete'
    | 'comments'
    | 'comment'
    | 'do';
  /** The grant that it needs; for `do`, the transition. */
  action: string;
}

export const parameter = (
  place: Parameter['in'],
  name: string,
  description: string,
  schema = TEXT,
): Parameter => ({ name, in: place, description, schema, required: place === 'path' });

export const FLAG: Schema = { type: 'boolean' };
export const DRY_RUN = parameter('query', 'dryRun', 'Run the write and store nothing', FLAG);
export const SEARCH = parameter('query', 'q', 'Words to search for');
export const SORT = parameter('query', 'sort', 'Fields between commas, such as `-createdAt,id`');
export const FILTER = [
  parameter('query', 'where', "An expression, such as `record.state == 'open'`"),
  SEARCH,
];

const ID = parameter('path', 'id', "The record's id");
const PAGING = [
  parameter('query', 'limit', 'The size of the page; 50 by default', {
    type: 'integer',
    minimum: 1,
  }),
  parameter('query', 'after', 'The `next` of the page before'),
];
const COUNT = parameter('query', 'count', 'Also count all matching records', FLAG);
const KEY = parameter(
  'header',
  'Idempotency-Key',
  'A repeat within 24 hours gets the first result',
);
const CREATING = [DRY_RUN, KEY];
const CHANGING = [
  ID,
  ...CREATING,
  parameter('header', 'If-Match', 'The quoted version that the write is meant for'),
];

type Outline = Omit<RecordOperation, 'entity'>;

function reads({ name, label, plural, help }: EntityView, all: string): Outline[] {
  const reading = { action: 'read', method: 'get', status: 200 } as const;
  return [
    {
      ...reading,
      kind: 'list',
      id: `list${name}`,
      path: all,
      summary: `List: ${plural}`,
      description: help,
      parameters: [...FILTER, SORT, COUNT, ...PAGING],
      result: pageOf(named(name), { count: { type: 'integer' } }),
    },
    {
      ...reading,
      kind: 'read',
      id: `read${name}`,
      path: `${all}/{id}`,
      summary: `Read: ${label}`,
      parameters: [ID],
      result: named(name),
    },
    {
      ...reading,
      kind: 'history',
      id: `history${name}`,
      path: `${all}/{id}/history`,
      summary: `History: ${label}`,
      parameters: [ID, ...PAGING],
      result: pageOf(named('_HistoryItem')),
    },
  ];
}

function comments({ name, label }: EntityView, all: string): Outline[] {
  const commenting = { action: 'comment', path: `${all}/{id}/comments` };
  return [
    {
      ...commenting,
      kind: 'comments',
      id: `listComments_${name}`,
      method: 'get',
      summary: `Comments: ${label}`,
      parameters: [ID, ...PAGING],
      status: 200,
      result: pageOf(named('_Comment')),
    },
    {
      ...commenting,
      kind: 'comment',
      id: `addComment_${name}`,
      method: 'post',
      summary: `Comment on: ${label}`,
      parameters: [ID, KEY],
      body: object({ text: TEXT }),
      status: 201,
      result: named('_Comment'),
    },
  ];
}

function writes(entity: EntityView, all: string): Outline[] {
  const { name, label, fields, transitions = [] } = entity;
  const result = entity.can.includes('read')
    ? { anyOf: [named(name), named('_Unreadable')] }
    : named('_Unreadable');
  const changing = { path: `${all}/{id}`, parameters: CHANGING, status: 200 };
  const [creatable, updatable] = [
    fields.filter((field) => field.creatable),
    fields.filter((field) => field.updatable),
  ];
  return [
    {
      kind: 'create',
      action: 'create',
      id: `create${name}`,
      method: 'post',
      path: all,
      summary: `Create: ${label}`,
      description: entity.help,
      parameters: CREATING,
      body: inputSchema(creatable, true),
      status: 201,
      result,
    },
    {
      ...changing,
      kind: 'update',
      action: 'update',
      id: `update${name}`,
      method: 'patch',
      summary: `Update: ${label}`,
      description: 'Fields that are left out keep their values. A list is replaced as a whole.',
      body: inputSchema(updatable, false),
      result,
    },
    {
      ...changing,
      kind: 'delete',
      action: 'delete',
      id: `delete${name}`,
      method: 'delete',
      summary: `Delete: ${label}`,
      status: 204,
    },
    ...transitions.map(({ from, to, help, confirm, ...transition }): Outline => {
      const move = `From ${from.join(' or ')}${to.length > 0 ? ` to ${to.join(' or ')}` : ''}.`;
      return {
        ...changing,
        kind: 'do',
        action: transition.name,
        id: `do${name}_${transition.name}`,
        method: 'post',
        path: `${all}/{id}/actions/${transition.name}`,
        summary: `${transition.label}: ${label}`,
        description: [move, help, confirm && `Ask first: ${confirm}`].filter(Boolean).join(' '),
        body: inputSchema(transition.input, true),
        result,
      };
    }),
  ];
}

/** Those that are granted on at least some records. All but `create` also need `read`. */
export function recordOperations(entity: EntityView): RecordOperation[] {
  const isGranted = ({ action }: Outline) =>
    entity.can.includes(action) && (action === 'create' || entity.can.includes('read'));
  return [reads, writes, comments]
    .flatMap((outline) => outline(entity, `/api/records/${entity.name}`))
    .filter(isGranted)
    .map((operation) => ({ ...operation, entity: entity.name }));
}
