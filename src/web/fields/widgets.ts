import type { FieldView } from '../../core/api/application.ts';
import type { FieldType } from '../../core/fields/field-types.ts';
import { boolean } from '../widgets/boolean.tsx';
import { choice } from '../widgets/choice.tsx';
import { choices } from '../widgets/choices.tsx';
import { date } from '../widgets/date.ts';
import { datetime } from '../widgets/datetime.ts';
import { decimal } from '../widgets/decimal.ts';
import { duration } from '../widgets/duration.ts';
import { email } from '../widgets/email.tsx';
import { file } from '../widgets/file.tsx';
import { integer } from '../widgets/integer.ts';
import { longtext } from '../widgets/longtext.tsx';
import { money } from '../widgets/money.ts';
import { percent } from '../widgets/percent.ts';
import { ref } from '../widgets/ref.tsx';
import { text } from '../widgets/text.tsx';
import { time } from '../widgets/time.ts';
import { url } from '../widgets/url.tsx';
import type { Widget } from './widget.ts';

/** Pages and forms lay these out themselves, as tables of other fields. */
const nestedTable: Widget = { Input: null, filter: { operators: [] } };

const WIDGETS: Record<FieldType, Widget> = {
  text,
  longtext,
  email,
  url,
  integer,
  decimal,
  money,
  currency: choice,
  percent,
  boolean,
  date,
  datetime,
  time,
  duration,
  choice,
  choices,
  ref,
  refs: { ...ref, isSelfExplaining: false },
  file,
  files: file,
  lines: nestedTable,
  related: nestedTable,
};

export const widgetOf = ({ type }: Pick<FieldView, 'type'>): Widget => WIDGETS[type];
