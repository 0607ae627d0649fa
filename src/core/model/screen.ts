import type { Expression, Template } from '../expression/tree.ts';
import type { Assignment } from './lifecycle.ts';
import type { Position } from './model.ts';

export type Screen = {
  route: string;
  /** The default is filled in. */
  title: string;
  for?: string[];
  /** In the order of the route. Their records are `params` in the screen's expressions. */
  params?: RouteParameter[];
  /** The title, if it has values in it. */
  heading?: Template;
  /** For search engines and previews of links. Scope: `params`, and `record` on a record screen. */
  description?: Template;
  /** The title of its group in the menu, or false to leave it out. */
  menu?: string | false;
  /** It is shown without side bar, state panel and history. */
  plain?: true;
  /** The origins that may frame it. */
  embed?: string[];
  /** A path from the specification's folder, or an expression that gives a file. */
  logo?: string | Expression;
  color?: string | Expression;
  position?: Position;
} & ScreenBody;

/** `:name` in a route stands for the record of `entity` that has this value in `field`. */
export interface RouteParameter {
  name: string;
  entity: string;
  field: string;
}

/** The traits of each kind are in `screen-kinds.ts`. */
export type ScreenBody =
  Table | Board | Cards | CalendarView | RecordPage | Form | Dashboard | Page | OwnComponent;

/** Records as one person sees them. `where` is checked as a request's would be. */
interface Selection {
  entity: string;
  where?: Expression;
}

export interface Table extends Selection {
  kind: 'table';
  columns?: string[];
  /** As in a request: `-total,purpose`. */
  sort?: string;
  /** Fields offered as quick filters. */
  filters: string[];
  /** A bare field name stands for its sum. */
  totals: Measure[];
  groupBy?: string;
}

export interface Board extends Selection {
  kind: 'board';
  by: string;
  /** Where `by` is a reference: how its targets are sorted into columns. */
  order?: string;
  show: string[];
}

export interface Cards extends Selection {
  kind: 'cards';
  sort?: string;
  image?: string;
  show: string[];
}

export const CALENDAR_VIEWS = ['month', 'week', 'day'] as const;

export interface CalendarView extends Selection {
  kind: 'calendar';
  start: string;
  end?: string;
  /** Absent for a month. */
  view?: (typeof CALENDAR_VIEWS)[number];
}

export interface RecordPage {
  kind: 'record';
  entity: string;
  /** The unique field by which the route names the record. Absent for `id`. */
  key?: string;
  sections?: FieldGroup[];
}

export interface FieldGroup {
  title: string;
  fields: string[];
}

export interface Form {
  kind: 'form';
  entity: string;
  fields?: string[];
  /** Divides `fields` into pages. */
  steps?: FieldGroup[];
  /** Fields that are set and not shown. Scope: `params`, `user`, `now`, `today`. */
  values?: Assignment[];
  /** Its `then`: the transition that follows in the same write. */
  transition?: string;
  /** Text with `{{ }}`, rendered by the server for the person who sent the form. */
  done?: (string | Expression)[];
}

export interface Dashboard {
  kind: 'dashboard';
  tiles: Tile[];
}

export interface Page {
  kind: 'page';
  markdown: string;
  /** The text, if it has values in it. */
  text?: Template;
}

export interface OwnComponent {
  kind: 'component';
  /** A path from the specification's folder. */
  module: string;
}

export interface Tile extends Selection {
  title: string;
  measure: Measure;
  by?: string;
  /** Always set when `by` is a date or a time. */
  per?: 'day' | 'week' | 'month';
  chart: 'number' | 'bar' | 'line';
}

export type Measure = { of: 'count' } | { of: 'sum' | 'avg' | 'min' | 'max'; field: string };
