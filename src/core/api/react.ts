import type { AnchorHTMLAttributes, ReactNode } from 'react';
import type { Fault } from '../errors.ts';
import type { Me } from './application.ts';
import type { FileInfo, Totals } from './records.ts';
import type {
  Changes,
  EntityName,
  FieldOf,
  InputOf,
  NewValues,
  RecordOf,
  TransitionOf,
  Written,
} from './typed.ts';

// The types of `ninefold/react`. The page supplies it at run time, from `web/app/shared-modules.ts`.

export type { FileInfo, Reference } from './records.ts';
export type { RecordOf };

/** A refusal by the server. Its code is `OFFLINE` if that could not be reached. */
export interface Failure extends Error {
  code: string;
  errors: Fault[];
}

interface Reading {
  /** True until the first answer. */
  loading: boolean;
  error?: Failure;
}

interface Filter {
  /** An expression, as in the API. Put a value into it with `JSON.stringify`. */
  where?: string;
  q?: string;
}

/** Readable records. `limit` is the size of a page, and `more` adds the next. With null, it reads nothing. */
export declare function useList<Name extends EntityName>(
  entity: Name,
  request?: (Filter & { sort?: string; limit?: number; count?: boolean }) | null,
): Reading & { items: RecordOf<Name>[]; count?: number; hasMore: boolean; more(): void };

/** Without an id, it reads nothing. */
export declare function useRecord<Name extends EntityName>(
  entity: Name,
  id: string | null | undefined,
): Reading & { record?: RecordOf<Name> };

export declare function useTotals<Name extends EntityName>(
  entity: Name,
  request?: Filter & { measure?: string; by?: FieldOf<Name>; per?: 'day' | 'week' | 'month' },
): Reading & Totals;

/** With a `version`, as a record has, the write is refused if the record has changed since. */
type Target = { id: string; version?: number };

/**
 * Each write is safe to repeat after a lost answer. One that is refused gives undefined, sets
 * `error` and tells the person why, unless `quiet` is set.
 */
export declare function useWrites<Name extends EntityName>(
  entity: Name,
  options?: { quiet?: boolean },
): {
  create(values: NewValues<Name>): Promise<Written<Name> | undefined>;
  update(record: Target, values: Changes<Name>): Promise<Written<Name> | undefined>;
  do<Step extends TransitionOf<Name>>(
    record: Target,
    transition: Step,
    input?: InputOf<Name, Step>,
  ): Promise<Written<Name> | undefined>;
  delete(record: Target): Promise<true | undefined>;
  /** True until the write is answered and the page shows its result. */
  busy: boolean;
  error?: Failure;
};

/** Null for a visitor. */
export declare function usePerson(): Me | null;

export declare function useSearchParams(): URLSearchParams;

export declare function Table<Name extends EntityName>(
  props: Filter & { entity: Name; columns?: FieldOf<Name>[]; sort?: string },
): ReactNode;

/** Creates a record, or with `record` edits that one. */
export declare function Form<Name extends EntityName>(props: {
  entity: Name;
  record?: RecordOf<Name>;
  fields?: FieldOf<Name>[];
  /** Set and not shown. */
  values?: Partial<NewValues<Name>>;
  /** The address of a form screen, whose fields, steps, `values`, `then` and `done` it takes. */
  screen?: string;
  submitLabel?: string;
  /** Without it, the form says that it has been sent. */
  onSaved?(written: Written<Name>): void;
  onCancel?(): void;
}): ReactNode;

export declare function Value<Name extends EntityName>(props: {
  entity: Name;
  record: RecordOf<Name>;
  field: FieldOf<Name>;
}): ReactNode;

/** A button for each transition that the person may run, and for each document. */
export declare function Actions<Name extends EntityName>(props: {
  entity: Name;
  record: RecordOf<Name>;
}): ReactNode;

/** Goes to another screen without loading the page anew. */
export declare function Link(
  props: AnchorHTMLAttributes<HTMLAnchorElement> & { href: string },
): ReactNode;

export declare function navigate(href: string, options?: { replace?: boolean }): void;

/** A time as the other screens show it: in their locale and zone, and naming a zone that may surprise. */
export declare function formatTime(time: string, options?: Intl.DateTimeFormatOptions): string;

/** Where an `<img>` finds a file. */
export declare function fileUrl(file: FileInfo): string;

/** What a screen's component is given. `Params` names the entity of each parameter. */
export interface ScreenProps<Params extends Record<string, EntityName> = Record<never, never>> {
  title: string;
  params: { [Name in keyof Params]: RecordOf<Params[Name]> };
}

/** What a widget is given. Its value is as the API gives it, and null if the field is empty. */
export interface WidgetProps<Held = unknown> {
  value: Held | null;
  field: { name: string; label: string; required: boolean };
  /** True where the value is only shown. `onChange` and `upload` then do nothing. */
  readOnly: boolean;
  onChange(value: Held | null): void;
  /** Stores a file for a file field. Pass the result to `onChange`. */
  upload(file: File): Promise<FileInfo | undefined>;
  /** Spread these on the element that takes the focus, to give it its label and its errors. */
  attributes: {
    id?: string;
    'aria-label'?: string;
    'aria-describedby'?: string;
    'aria-invalid'?: boolean;
  };
}
