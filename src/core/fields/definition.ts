import type { JsonValue } from '../api/records.ts';
import type { JsonSchema } from '../api/schema.ts';
import type { Type } from '../expression/tree.ts';
import type { Field } from '../model/entity.ts';
import type { WordedRegion } from '../values/localized.ts';
import type { Value } from '../values/value.ts';
import type { FieldFault } from './field-fault.ts';
import type { FieldType } from './field-types.ts';

/** What the model's fields and the browser's view of them have in common. */
export type FieldShape = Pick<
  Field,
  'type' | 'scale' | 'currency' | 'currencyPath' | 'options' | 'to'
> &
  Partial<Pick<Field, 'name' | 'unique'>>;

/** A key of the specification that only some types take. */
export type TypeKey = Extract<
  keyof Field,
  | 'min'
  | 'max'
  | 'pattern'
  | 'ignoreCase'
  | 'scale'
  | 'currency'
  | 'options'
  | 'to'
  | 'where'
  | 'onDelete'
  | 'create'
  | 'accept'
  | 'maxMb'
  | 'fields'
  | 'from'
>;

export type Aggregate = 'sum' | 'avg' | 'min' | 'max';

/** How a spreadsheet writes a value. `address` is text in which `-` and `n/a` stand for nothing. */
export type CellKind =
  | 'text'
  | 'address'
  | 'number'
  | 'truth'
  | 'day'
  | 'moment'
  | 'clock'
  | 'timeSpan'
  | 'option'
  | 'options';

/** How the explorer makes up a value. It picks options, records, files and rows by itself. */
export type Sample =
  | { draw: 'words' | 'truth' | 'day' | 'moment' | 'clock' | 'timeSpan' | 'picked' }
  /** Text of a fixed form. Each count gives another. */
  | { draw: 'address'; example: (count: number) => string }
  /** With `hasUnit`, numbers that other types of field hold are not tried. */
  | { draw: 'number'; usual: readonly string[]; hasUnit?: boolean };

export interface Converted {
  value: Value;
  /** Whether it still says all that the old value said. */
  isExact: boolean;
}

/**
 * Everything that depends on the type of a field, apart from its widget in the browser. Other code
 * reads these traits through `traitsOf`, and never compares the names of types.
 */
export interface FieldDefinition {
  // In the specification

  /** The keys that it takes besides those of any field. */
  keys: readonly TypeKey[];
  /** Its decimal places, if it takes `scale` and the author gives none. */
  defaultScale?: number;
  /** Its `max`, if the author gives none. */
  defaultMaxLength?: number;
  /** Its type in expressions. The type of its column follows from this, on both databases. */
  expressionType(field: FieldShape, entityName: string): Type;
  /** Present if a constant can have this type. `places` are those of its literal. */
  constantType?(places: number): Type;
  /** What the handbook says it holds. `{0}` is its entity, currency, scale or options. */
  words: { en: string; de: string };

  // Values

  /** Present on a list: the type of field that one of its items would fit. */
  itemType?: FieldType;
  /** Its values are the ids of uploaded files. */
  holdsFiles?: true;
  /** Its values are currency codes, so a money field can take its currency from it. */
  isCurrency?: true;
  /** It is true or false, and so never empty. */
  isFlag?: true;
  /** It is a number without decimal places, which JSON carries as a number and not as text. */
  isWhole?: true;
  /** It is a line of free text, and so can be the title of its record. */
  isName?: true;
  /** It holds paragraphs, which may be very long. */
  isProse?: true;
  /**
   * Turns what was given, other than null, into the stored value. A derived value comes from an
   * expression, and is rounded where a given one would be refused.
   */
  read(given: unknown, field: Field, isDerived: boolean): Value | FieldFault;
  /** One value or item as the API writes it. Absent if that is the stored value itself. */
  write?(value: Value, field: Field): JsonValue;
  /** One value or item for people, given as the API writes it. Absent if that is what they see. */
  format?(written: string, field: FieldShape, region: WordedRegion): string;
  /** What `min` and `max` are compared with. */
  bounds: 'length' | 'count' | 'time' | 'value';

  // In the database

  /**
   * `links` and `rows` have a table of their own. An `inverse` field stores nothing: it is found
   * from the references that point to its record.
   */
  storage: 'column' | 'links' | 'rows' | 'inverse';
  /** `column` sorts by the column as it is, so an index helps. `key` works out a sort key first. */
  sorting: 'column' | 'key' | 'none';
  /** Whether records can be told apart by it: it can be unique, and a chart can group by it. */
  isDistinctive: boolean;
  /** `words` go into the search index. An `option` is matched by its label, without the index. */
  search: 'words' | 'option' | 'none';
  /** The totals that can be taken of it. */
  totals: readonly Aggregate[];

  // Import and export

  cell: CellKind;
  /** If it is unique, a cell of another sheet can name a record by it. */
  isKey?: true;
  /** For numbers: whether an imported number counts hundredths, or why it cannot be read. */
  isCellInHundredths?(
    cell: { number: string; hasPercentSign: boolean },
    field: Field,
  ): boolean | FieldFault;
  /** A value in CSV, given as the API writes it. Absent if the two are the same. */
  csvText?(written: string): string;
  /** The number format of its cells in a workbook. */
  workbookFormat?(field: FieldShape): string;

  // In the API's description

  /** The JSON Schema of one value or item; for a record, a file or a row, that of its id. */
  jsonSchema(field: FieldShape, direction: 'in' | 'out'): JsonSchema;
  /** What a program needs to know that the schema cannot say. */
  apiNote?: string;

  // When a field changes its type

  /** The other type that holds every value of this one, besides text and numbers of more places. */
  widensTo?: FieldType;
  /** It holds any single value, as text. */
  holdsAnyText?: true;
  /** Converts from these types. From any other, it reads the old value's text. */
  convertFrom?: Partial<Record<FieldType, (written: string, timezone: string) => Converted>>;
  /** Whether reading this text drops a part of what it says. */
  losesPartOf?(text: string): boolean;

  sample: Sample;
}
