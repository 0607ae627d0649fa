import type { FieldView } from '../../core/api/application.ts';
import type { Reference } from '../../core/api/records.ts';

export interface OptionSource {
  /** Changes whenever the same search could give another answer. */
  key: unknown;
  search: (q: string, signal: AbortSignal) => Promise<Reference[]>;
}

export interface ControlProps {
  field: FieldView;
  value: unknown;
  onChange: (value: unknown) => void;
  /** For the element that takes the focus. */
  attributes: {
    id: string;
    'aria-label'?: string;
    'aria-describedby'?: string;
    'aria-invalid'?: boolean;
    'aria-required'?: boolean;
  };
}

/** The attributes of an element whose value is the field's text. */
export function textAttributes({ value, onChange, attributes }: ControlProps) {
  return {
    ...attributes,
    className: 'input',
    dir: 'auto',
    value: typeof value === 'string' ? value : '',
    onChange: (event: { target: { value: string } }) => onChange(event.target.value || null),
  };
}

/** In a filter on a reference, this stands for the person who is signed in. */
export const ME = 'me';

export interface UploadTarget {
  entity: string;
  field: string;
  /** Called with 1 when an upload starts and -1 when it ends. */
  onBusy: (change: number) => void;
}
