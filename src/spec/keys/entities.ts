import { fieldTypesWhere, takesKey, traitsOf } from '../../core/fields/traits.ts';
import type { Scalar } from '../yaml/node.ts';
import { anything, boolean, integer, oneOf, parsed, scalar, text } from '../yaml/scalars.ts';
import {
  type Draft,
  either,
  type Key,
  list,
  located,
  type NamedDraft,
  named,
  nonEmpty,
  optional,
  record,
  required,
  type Shape,
  withShorthand,
} from '../yaml/shape.ts';
import {
  definitions,
  described,
  expression,
  formerName,
  reference,
  someReferences,
  template,
} from './common.ts';
import { documents } from './documents.ts';

const TYPES = fieldTypesWhere();
const DEFAULT_SCALES = fieldTypesWhere((field) => takesKey(field, 'scale'))
  .map((type) => `${traitsOf({ type }).defaultScale} for ${type}`)
  .join(', ');

const currency = located(
  parsed('a three-letter code such as `EUR`, or a path such as `=record.currency`', (written) =>
    /^([A-Z]{3}|= *\w+(\.\w+){1,8})$/.test(written) ? written : undefined,
  ),
);

const mediaType = parsed(
  'media types such as `image/*`, or extensions such as `.pdf`',
  (written) =>
    /^(([\w.+-]+|\*)\/([\w.+-]+|\*)|\.[a-z0-9]{1,12})$/i.test(written)
      ? written.toLowerCase()
      : undefined,
);

const megabytes = parsed(
  'a number of megabytes above 0',
  (size) => (/^\d{1,6}(\.\d{1,6})?$/.test(size) && Number(size) > 0 ? Number(size) : undefined),
  { type: 'number', exclusiveMinimum: 0 },
);

const optionValue = scalar('text', { type: ['string', 'number', 'boolean'] });

const option = withShorthand(
  record({
    label: optional(text, 'What people see.'),
    was: optional(list(optionValue), 'Former values that map to this one.'),
  }),
  'label',
  text.schema,
);

const options = either(
  (node) => node.kind === 'mapping',
  nonEmpty(named(option)),
  nonEmpty(list(optionValue)),
);

const rows: typeof anything = { ...anything, schema: { type: ['object', 'array'] } };

const plainKeys = {
  type: required(oneOf(TYPES), `What the field holds: ${TYPES.join(', ')}.`),
  ...described,
  required: optional(boolean, 'Whether it must have a value.'),
  unique: optional(boolean, 'Whether no two records may share a value. Nulls never collide.'),
  ignoreCase: optional(boolean, 'Whether unique ignores case, alone and in a combination.'),
  readonly: optional(boolean, 'Whether only defaults, set and effects write it.'),
  default: optional(anything, 'The value when none is given: a literal, or = and an expression.'),
  when: optional(expression, 'It is shown, accepted and required only while this holds.'),
  was: optional(formerName('camelCase'), 'Its former name.'),
  widget: optional(scalar('a path'), 'A file whose React component draws its input and value.'),
  compute: optional(
    either((node) => node.kind === 'scalar', expression, rows),
    'The expression that gives its value; for lines also { each, values }. It is never written.',
  ),
  min: optional(anything, 'The least value; for text a length, for lines a count.'),
  max: optional(anything, 'The greatest value; for text a length, for lines a count.'),
  pattern: optional(scalar('a pattern'), 'A regular expression that the whole text must match.'),
  scale: optional(integer(0, 12), `Decimal places. The default is ${DEFAULT_SCALES}.`),
  currency: optional(currency, 'The currency of a money field: EUR, or =record.currency.'),
  options: optional(options, 'The values to choose from: a list, or a map from value to label.'),
  to: optional(reference, 'The entity that it points to.'),
  where: optional(expression, 'Which target may be picked.'),
  create: optional(boolean, 'Whether the picker offers to add a record.'),
  onDelete: optional(
    located(oneOf(['refuse', 'clear', 'cascade'])),
    'What deleting the target does. The default is refuse.',
  ),
  accept: optional(
    nonEmpty(list(mediaType)),
    'Media types such as image/*, or extensions such as .pdf.',
  ),
  maxMb: optional(megabytes, 'The largest file, in megabytes.'),
  from: optional(reference, 'Entity.field: the reference whose records are listed here.'),
};

export type FieldDraft = Draft<typeof plainKeys & { fields: Key<unknown> }> & {
  fields?: NamedDraft<FieldDraft>[];
};

const FIELDS_REFERENCE = { allOf: [{ $ref: '#/definitions/fields' }] };

const field: Shape<FieldDraft> = withShorthand(
  record({
    ...plainKeys,
    fields: optional(
      {
        schema: FIELDS_REFERENCE,
        read: (node, reporter, owner) => fields.read(node, reporter, owner),
      },
      'The fields of each row of lines.',
    ),
  }),
  'type',
  { enum: TYPES },
);

const fieldMap = definitions('camelCase', field);

/** Fields nest, so the schema holds them once and refers to them. */
export const FIELDS_SCHEMA = fieldMap.schema;

export const fields: Shape<NamedDraft<FieldDraft>[]> = {
  schema: FIELDS_REFERENCE,
  read: fieldMap.read,
};

/** A flat `[room, day]` could mean one combination or two unique fields, so it is refused. */
const combinations: Shape<Scalar[][]> = {
  schema: { type: 'array', items: { type: 'array', items: reference.schema } },
  read(node, reporter, owner) {
    if (node.kind === 'sequence' && node.items.every((item) => item.kind === 'sequence')) {
      return list(someReferences).read(node, reporter, owner);
    }
    if (node.kind === 'faulty') return undefined;
    const message = '`unique` takes a list of lists of fields.';
    return reporter.error(node.span, 'wrong-shape', message, 'Write it as in `[[room, day]]`.');
  },
};

const series = withShorthand(
  record({
    pattern: required(scalar('a series'), 'How the numbers are written: INV-{year}-{0000}.'),
    on: optional(someReferences, 'Transitions, of which the first to run gives the number.'),
  }),
  'pattern',
  scalar('a series').schema,
);

export const entity = record({
  ...described,
  plural: optional(text, 'What several of them are called.'),
  title: optional(template, 'What one record is called: text with {{ record.field }}.'),
  number: optional(series, 'A series that numbers the records: EXP-{year}-{0000}.'),
  within: optional(
    scalar('a path of references'),
    'The required references that lead to its organisation: org, or job.org.',
  ),
  unique: optional(
    combinations,
    'Combinations of fields that no two records may share: [[room, day]].',
  ),
  was: optional(formerName('PascalCase'), 'Its former name.'),
  fields: required(fields, 'A map from field name to its type, or to its keys.'),
  documents: optional(
    documents,
    'A map from name to a PDF or a calendar event made from a record.',
  ),
});
