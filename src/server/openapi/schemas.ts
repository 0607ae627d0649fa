import type { EntityView, FieldView } from '../../core/api/application.ts';

export type Schema = Record<string, unknown>;

export const named = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });
export const arrayOf = (items: Schema): Schema => ({ type: 'array', items });
export const TEXT: Schema = { type: 'string' };
const OPTIONAL_TEXT: Schema = { type: ['string', 'null'] };

export function object(
  properties: Record<string, Schema>,
  required = Object.keys(properties),
): Schema {
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

export const pageOf = (item: Schema, more = {}): Schema =>
  object({ items: arrayOf(item), next: OPTIONAL_TEXT, ...more }, ['items', 'next']);

const orNull = (schema: Schema): Schema => ({ anyOf: [schema, { type: 'null' }] });

/** Their names hold an underscore, which no entity's does. */
export const SHARED_SCHEMAS: Record<string, Schema> = {
  _Reference: object({ id: TEXT, title: OPTIONAL_TEXT }),
  _File: object({ id: TEXT, name: TEXT, size: { type: 'integer' }, type: TEXT }),
  _Unreadable: {
    ...object({ id: TEXT, _can: { ...arrayOf(TEXT), maxItems: 0 } }),
    description: 'A record that the caller cannot read.',
  },
  _HistoryItem: object({
    at: OPTIONAL_TEXT,
    by: orNull(named('_Reference')),
    action: TEXT,
    version: { type: 'integer' },
    changes: { type: 'object', additionalProperties: object({ from: {}, to: {} }) },
  }),
  _Comment: object({ id: TEXT, at: TEXT, by: orNull(named('_Reference')), text: TEXT }),
  _Me: object({ id: TEXT, name: TEXT, email: TEXT, roles: arrayOf(TEXT) }),
  _Problem: object({
    title: TEXT,
    status: { type: 'integer' },
    detail: TEXT,
    code: TEXT,
    errors: arrayOf(object({ code: TEXT, field: OPTIONAL_TEXT, message: TEXT })),
  }),
};

const FORMATS: Record<string, string> = {
  email: 'email',
  url: 'uri',
  date: 'date',
  datetime: 'date-time',
};
const LISTS = ['choices', 'refs', 'files', 'lines', 'related'];

type Direction = 'in' | 'out';

function itemSchema(field: FieldView, direction: Direction): Schema {
  if (field.fields) {
    const cells = field.fields.filter(
      (cell) => direction === 'out' || cell.creatable || cell.updatable,
    );
    return object(
      { id: TEXT, ...propertiesOf(cells, direction) },
      direction === 'out' ? undefined : [],
    );
  }
  if (field.options) return { type: 'string', enum: field.options.map((option) => option.value) };
  if (field.to || field.type.startsWith('file')) {
    return direction === 'out'
      ? named(field.to ? '_Reference' : '_File')
      : { anyOf: [TEXT, object({ id: TEXT })] };
  }
  if (field.type === 'integer' || field.type === 'boolean') return { type: field.type };
  if (field.scale !== undefined)
    return direction === 'out' ? { ...TEXT, format: 'decimal' } : { type: ['string', 'number'] };
  return { ...TEXT, ...(FORMATS[field.type] && { format: FORMATS[field.type] }) };
}

/** The author's help, and what a value needs that its schema cannot say. */
function describe({ help, type, to, scale, currency }: FieldView): string | undefined {
  const notes = [
    help,
    to && `Refers to ${to}.`,
    currency && `In ${currency}.`,
    scale !== undefined && `Decimal places: ${scale}.`,
    type === 'duration' && 'A duration such as `1d2h30m`.',
  ];
  return notes.filter(Boolean).join(' ') || undefined;
}

function propertiesOf(fields: FieldView[], direction: Direction): Record<string, Schema> {
  return Object.fromEntries(
    fields.map((field) => {
      const item = itemSchema(field, direction);
      const isNeverNull =
        field.type === 'boolean' || ['id', 'version', 'state'].includes(field.name);
      const schema = LISTS.includes(field.type) ? arrayOf(item) : isNeverNull ? item : orNull(item);
      return [field.name, { ...schema, title: field.label, description: describe(field) }];
    }),
  );
}

/** Only `id` and `version` are sure to be there: access to the rest may differ from record to record. */
export function recordSchema(entity: EntityView): Schema {
  const properties = propertiesOf(
    entity.fields.filter((field) => field.readable),
    'out',
  );
  return {
    ...object({ ...properties, _title: TEXT, _can: arrayOf(TEXT) }, [
      'id',
      'version',
      '_title',
      '_can',
    ]),
    title: entity.label,
  };
}

export function inputSchema(fields: FieldView[], isNew: boolean): Schema {
  const required = fields.filter(
    (field) => isNew && field.required && !field.hasDefault && !field.conditional,
  );
  return {
    ...object(
      propertiesOf(fields, 'in'),
      required.map((field) => field.name),
    ),
    additionalProperties: false,
  };
}
