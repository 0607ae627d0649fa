import type { ComponentType } from 'react';
import type { FieldView } from '../../core/api/application.ts';
import type { FieldType } from '../../core/fields/field-types.ts';
import type { ControlProps, OptionSource, UploadTarget } from './control.ts';

export type InputProps = ControlProps & { options: OptionSource; upload: UploadTarget };

export interface DisplayProps {
  field: FieldView;
  /** Never empty. */
  value: unknown;
  /** The value as plain text. */
  text: string;
  /** On one line and without links, for a row or a card that is itself a link. */
  brief?: boolean;
}

/** How a number, date, time or duration is typed in the application's locale. */
export interface Typing {
  /** Gives the API's form, or null if the text is not a value. */
  parse: (typed: string) => string | null;
  show: (value: string) => string;
  /** What to say when `parse` gives null. */
  complaint: string;
  placeholder?: string;
  /** The unit, shown after the input. */
  suffix?: string;
  /** Offers a calendar beside the input. */
  picker?: 'date' | 'datetime';
}

export type Operator =
  | 'equals'
  | 'atLeast'
  | 'atMost'
  | 'above'
  | 'below'
  | 'on'
  | 'from'
  | 'until'
  | 'earliest'
  | 'latest'
  | 'is'
  | 'not'
  | 'contains'
  | 'empty'
  | 'filled';

export interface FilterInputProps {
  field: FieldView;
  values: unknown[];
  onChange: (values: unknown[]) => void;
}

export interface Filtering {
  /** The conditions on offer, apart from empty and filled. */
  operators: Operator[];
  /** Asks for the values of a condition. Without it, one value is typed as in a form. */
  Input?: ComponentType<FilterInputProps>;
  /** The type whose values it is compared with, if not its own. */
  valueType?: FieldType;
  /** Whether text from an address is a value. Absent if any text is. */
  isValue?: (text: string) => boolean;
  /** A value in a comparison. Absent if it stands there as it is. */
  literal?: (value: string) => string;
}

/** How the browser shows, edits and filters the fields of one type. */
export interface Widget {
  /** Null where a form has no single control for it. */
  Input: ComponentType<InputProps> | null;
  /** Absent if the value is shown as plain text. */
  Display?: ComponentType<DisplayProps>;
  /** Present if its input is text that has to be parsed. */
  typing?: (field: FieldView) => Typing;
  filter: Filtering;
  /** A card shows it without its label. */
  isSelfExplaining?: boolean;
}
