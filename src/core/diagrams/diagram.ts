import type { Color } from '../model/names.ts';

/** A diagram that is laid out already, in pixels. */
export interface Diagram {
  /** Safe as a file's name. */
  name: string;
  title: string;
  /** The same in sentences. */
  description: string[];
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

export interface Point {
  x: number;
  y: number;
}

/** Placed by its centre. */
export interface Box extends Point {
  name: string;
  /** `start` is the dot that new records come from. */
  shape: 'start' | 'plain' | 'final';
  color?: Color;
  width: number;
  height: number;
  lines: string[];
  /** What leads from the box to itself, in smaller type. */
  notes: string[];
}

export interface Arrow {
  from: string;
  to: string;
  points: Point[];
  label?: Point & { width: number; lines: string[] };
}

export const LINE_HEIGHT = 17;

/** Any smaller, and its words could not be read, so it scrolls instead. */
export const SMALLEST_SCALE = 0.75;
