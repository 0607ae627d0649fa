import { holdsFiles, isFlag, isList, traitsOf } from '../fields/traits.ts';
import type { EntityView, FieldView } from './application.ts';
import type { HoldUp } from './records.ts';
import { FILE, REFERENCE } from './routes/shapes.ts';
import {
  arrayOf,
  component,
  described,
  type JsonSchema,
  looseObject,
  mapOf,
  orNull,
  TEXT,
  TEXT_OR_NULL,
} from './schema.ts';

// The schemas of an entity's records and of what is written to them, as one person sees them.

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
  const schema = traitsOf(field).jsonSchema(field, direction);
  if (!field.to && !holdsFiles(field)) return schema;
  if (direction === 'in') return { anyOf: [schema, looseObject({ id: schema })] };
  return field.to ? REFERENCE : FILE;
}

/** The author's help, and what a value needs that its schema cannot say. */
function describe({
  help,
  type,
  to,
  scale,
  currency,
  currencyPath,
}: FieldView): string | undefined {
  const notes = [
    help,
    to && `Refers to ${to}.`,
    currency && `In ${currency}.`,
    currencyPath && `In the currency that ${currencyPath} holds.`,
    scale !== undefined && `Decimal places: ${scale}.`,
    traitsOf({ type }).apiNote,
  ];
  return notes.filter(Boolean).join(' ') || undefined;
}

function propertiesOf(fields: FieldView[], direction: Direction): Record<string, JsonSchema> {
  return Object.fromEntries(
    fields.map((field) => {
      const item = itemSchema(field, direction);
      const isNeverNull = isFlag(field) || ['id', 'version', 'state'].includes(field.name);
      const schema = isList(field) ? arrayOf(item) : isNeverNull ? item : orNull(item);
      return [field.name, { ...schema, title: field.label, description: describe(field) }];
    }),
  );
}

export const HOLD_UPS = described(
  arrayOf(
    component<HoldUp>('_HoldUp', {
      entity: TEXT,
      id: TEXT,
      transition: TEXT,
      code: TEXT_OR_NULL,
      message: TEXT,
    }),
  ),
  'Automatic transitions that were refused. The write that set them off stands.',
);

export const CURRENCIES = described(
  mapOf(TEXT),
  'The currency of each amount that takes it from a field, by the name of the amount.',
);

/** Only `id` and `version` are sure to be there: access to the rest may differ from record to record. */
export function recordSchema(entity: EntityView): JsonSchema {
  const properties = propertiesOf(
    entity.fields.filter((field) => field.readable),
    'out',
  );
  const amounts = entity.fields.flatMap((field) => (field.readable ? (field.fields ?? field) : []));
  if (entity.transitions?.some(({ opens }) => opens))
    properties._open = described(TEXT, 'After a transition: where the person goes next.');
  if (amounts.some((field) => field.currencyPath)) properties._currencies = CURRENCIES;
  return {
    ...looseObject({ ...properties, _title: TEXT, _can: arrayOf(TEXT), _heldUp: HOLD_UPS }, [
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
    (field) =>
      isNew &&
      field.required &&
      !field.hasDefault &&
      !field.conditional &&
      field.within !== 'organisation',
  );
  return {
    ...looseObject(
      propertiesOf(fields, 'in'),
      required.map((field) => field.name),
    ),
    additionalProperties: false,
  };
}
