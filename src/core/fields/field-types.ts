import type { FieldDefinition } from './definition.ts';
import { boolean } from './types/boolean.ts';
import { choice } from './types/choice.ts';
import { choices } from './types/choices.ts';
import { currency } from './types/currency.ts';
import { date } from './types/date.ts';
import { datetime } from './types/datetime.ts';
import { decimal } from './types/decimal.ts';
import { duration } from './types/duration.ts';
import { email } from './types/email.ts';
import { file } from './types/file.ts';
import { files } from './types/files.ts';
import { integer } from './types/integer.ts';
import { lines } from './types/lines.ts';
import { longtext } from './types/longtext.ts';
import { money } from './types/money.ts';
import { percent } from './types/percent.ts';
import { ref } from './types/ref.ts';
import { refs } from './types/refs.ts';
import { related } from './types/related.ts';
import { text } from './types/text.ts';
import { time } from './types/time.ts';
import { url } from './types/url.ts';

export type FieldType =
  | 'text'
  | 'longtext'
  | 'email'
  | 'url'
  | 'integer'
  | 'decimal'
  | 'money'
  | 'currency'
  | 'percent'
  | 'boolean'
  | 'date'
  | 'datetime'
  | 'time'
  | 'duration'
  | 'choice'
  | 'choices'
  | 'ref'
  | 'refs'
  | 'file'
  | 'files'
  | 'lines'
  | 'related';

/** Messages and `schema.json` list the types in this order. */
export const FIELD_TYPES: Record<FieldType, FieldDefinition> = {
  text,
  longtext,
  email,
  url,
  integer,
  decimal,
  money,
  currency,
  percent,
  boolean,
  date,
  datetime,
  time,
  duration,
  choice,
  choices,
  ref,
  refs,
  file,
  files,
  lines,
  related,
};
