import type { EntityView, FieldView } from './application.ts';
import { FILE, REFERENCE } from './routes/shapes.ts';
import { arrayOf, type JsonSchema, looseObject, orNull, TEXT } from './schema.ts';

// The schemas of an entity's records and of what is written to them, as one person sees them.

const FORMATS: Record<string, string> = {
  email: 'email',
  url: 'uri',
  date: 'date',
  datetime: 'date-time',
};
const LISTS = ['choices', 'refs', 'files', 'lines', 'related'];

type Direction = 'in' | 'out';

function itemSchema(field: FieldView, direction: Direction): JsonSchema {
  if (field.fields) {
    const cells = field.fields.filter(
      (cell) => direction === 'out' || cell.creatable || cell.updatable,
    );
    return looseObject(
      { id: TEXT, ...propertiesOf(cells, direction) },
      direction === 'out' ? undefined : [],
    );
  }
  if (field.options) return { type: 'string', enum: field.options.map((option) => option.value) };
  if (field.to || field.type.startsWith('file')) {
    return direction === 'out'
      ? field.to
        ? REFERENCE
        : FILE
      : { anyOf: [TEXT, looseObject({ id: TEXT })] };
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

function propertiesOf(fields: FieldView[], direction: Direction): Record<string, JsonSchema> {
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
export function recordSchema(entity: EntityView): JsonSchema {
  const properties = propertiesOf(
    entity.fields.filter((field) => field.readable),
    'out',
  );
  return {
    ...looseObject({ ...properties, _title: TEXT, _can: arrayOf(TEXT) }, [
      'id',
      'version',
      '_title',
      '_can',
    ]),
    title: entity.label,
  };
}

export function inputSchema(fields: FieldView[], isNew: boolean): JsonSchema {
  const required = fields.filter(
    (field) => isNew && field.required && !field.hasDefault && !field.conditional,
  );
  return {
    ...looseObject(
      propertiesOf(fields, 'in'),
      required.map((field) => field.name),
    ),
    additionalProperties: false,
  };
}
