import type { EntityView, FieldView } from '../../core/api/application.ts';
import { DATE_ORDERS, DECIMAL_MARKS, EXPORT_FORMATS } from '../../core/api/transfer.ts';
import { DRY_RUN, FILTER, FLAG, type Operation, parameter, SORT } from './operations.ts';
import { named, type Schema, TEXT } from './schemas.ts';

// The operations that take or give bytes.

const OCTETS = 'application/octet-stream';
const BYTES: Schema = { type: 'string', format: 'binary' };
const NAME = parameter('query', 'name', "The file's name");

const oneOf = (words: readonly string[]): Schema => ({ ...TEXT, enum: words });

const holdsFiles = (field: FieldView): boolean =>
  field.type.startsWith('file') || (field.fields ?? []).some(holdsFiles);

const UPLOAD: Operation = {
  id: 'upload',
  method: 'post',
  path: '/api/files',
  summary: 'Upload a file',
  description: 'Write the `id` of the result into the field.',
  parameters: [
    NAME,
    parameter('query', 'entity', 'The entity that it is for'),
    parameter('query', 'field', 'As `receipt`, `lines.receipt` or `transition.field`'),
  ].map((needed) => ({ ...needed, required: true })),
  body: BYTES,
  bodyType: OCTETS,
  status: 201,
  result: named('_File'),
};

const DOWNLOAD: Operation = {
  id: 'download',
  method: 'get',
  path: '/api/files/{id}',
  summary: 'Download a file',
  parameters: [parameter('path', 'id', "The file's id")],
  status: 200,
  result: BYTES,
  resultTypes: ['*/*'],
};

export function fileOperations(entities: EntityView[]): Operation[] {
  const fields = entities
    .flatMap(({ fields, transitions = [] }) => [
      ...fields,
      ...transitions.flatMap((it) => it.input),
    ])
    .filter(holdsFiles);
  return [
    ...(fields.some((field) => field.creatable || field.updatable) ? [UPLOAD] : []),
    ...(fields.some((field) => field.readable) ? [DOWNLOAD] : []),
  ];
}

export function transferOperations({ name, plural, can }: EntityView): Operation[] {
  const exporting: Operation = {
    id: `export${name}`,
    method: 'get',
    path: `/api/export/${name}`,
    summary: `Export: ${plural}`,
    parameters: [
      parameter('query', 'format', '`csv` by default', oneOf(EXPORT_FORMATS)),
      parameter('query', 'fields', 'Fields between commas; all by default'),
      ...FILTER,
      SORT,
    ],
    status: 200,
    result: BYTES,
    resultTypes: ['*/*'],
  };
  const importing: Operation = {
    id: `import${name}`,
    method: 'post',
    path: `/api/import/${name}`,
    summary: `Import: ${plural}`,
    description:
      'Takes CSV or XLSX. Each line of the answer is JSON; the last holds `report` or `error`.',
    parameters: [
      NAME,
      DRY_RUN,
      parameter('query', 'adopt', 'Load existing records with their states and numbers', FLAG),
      parameter('query', 'sheet', "The sheet's name"),
      parameter('query', 'encoding', 'Of a CSV file; worked out by default'),
      parameter('query', 'dates', 'The order of day and month', oneOf(DATE_ORDERS)),
      parameter('query', 'decimal', 'The decimal mark', oneOf(DECIMAL_MARKS)),
      parameter('query', 'columns', 'A JSON object from column names to fields or null'),
    ],
    body: BYTES,
    bodyType: OCTETS,
    status: 200,
    result: TEXT,
    resultTypes: ['application/x-ndjson'],
  };
  const holds = (...actions: string[]) => actions.every((action) => can.includes(action));
  return [
    ...(holds('export', 'read') ? [exporting] : []),
    ...(holds('import', 'create') || holds('adopt') ? [importing] : []),
  ];
}
