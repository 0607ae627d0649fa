import type { Expression } from '../expression/tree.ts';
import type { Position } from './model.ts';

export type Screen = {
  route: string;
  /** The default is filled in. */
  title: string;
  for?: string[];
  position?: Position;
} & ScreenBody;

/** The traits of each kind are in `screen-kinds.ts`. */
export type ScreenBody = Table | Board | CalendarView | RecordPage | Form | Dashboard | Page;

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
}

export interface Board extends Selection {
  kind: 'board';
  by: string;
  show: string[];
}

export interface CalendarView extends Selection {
  kind: 'calendar';
  start: string;
  end?: string;
}

export interface RecordPage {
  kind: 'record';
  entity: string;
  sections?: { title: string; fields: string[] }[];
}

export interface Form {
  kind: 'form';
  entity: string;
  fields?: string[];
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
