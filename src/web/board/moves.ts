import type { RefObject } from 'react';
import type { EntityView, FieldView, TransitionView } from '../../core/api/application.ts';
import type { RecordView, Reference } from '../../core/api/records.ts';
import { transitionsOpenTo } from '../form/use-transitions.tsx';
import { mayEdit } from '../model/application.ts';

export interface Column {
  value: string | null;
  label: string;
}

/** A transition, or a change of the field that the board is arranged by. */
export interface Move {
  label: string;
  /** Where the card may land. */
  columns: Column[];
  transition?: TransitionView;
  /** Where automatic transitions may take it from there. */
  onwards?: Column[];
}

export interface Board {
  entity: EntityView;
  by: FieldView;
  columns: Column[];
  shown: FieldView[];
  query: { where?: string; q?: string };
  /** The card that is being moved, and the index of the column that it is over. */
  held: { record: RecordView; over: number; byKeyboard: boolean } | null;
  hold: (held: Board['held']) => void;
  /** The card that takes the focus when its next version appears. */
  followed: RefObject<{ id: string; version: number } | null>;
  movesOf: (record: RecordView) => Move[];
  run: (record: RecordView, move: Move) => void;
  drop: (record: RecordView, column: Column) => void;
  askToDelete: (record: RecordView) => void;
}

/** `options` are the field's own, or the records that it may refer to. */
export function columnsOf(by: FieldView, options: Column[], noneLabel: string): Column[] {
  return by.name === 'state' || by.required
    ? options
    : [...options, { value: null, label: noneLabel }];
}

export function isIn({ value }: Column, by: FieldView, record: RecordView): boolean {
  const held = record[by.name];
  return value === (by.to ? ((held as Reference | null)?.id ?? null) : held);
}

/** All that a card can do, also what moves it nowhere. */
export function movesOf(
  entity: EntityView,
  by: FieldView,
  columns: Column[],
  record: RecordView,
): Move[] {
  const others = columns.filter((column) => !isIn(column, by, record));
  const among = (states: string[] = []) =>
    by.name === 'state'
      ? others.filter(({ value }) => value !== null && states.includes(value))
      : [];
  const edits = mayEdit(entity, record, by) ? others : [];
  return [
    ...edits.map((column) => ({ label: column.label, columns: [column] })),
    ...transitionsOpenTo(entity, record).map((transition) => ({
      label: transition.label,
      columns: among(transition.to),
      onwards: among(transition.onwards),
      transition,
    })),
  ];
}

/** The moves that a drop on this column may mean: those that lead there, or else those that may lead on there. */
export function movesTo(column: Column, moves: Move[]): Move[] {
  const direct = moves.filter((move) => move.columns.includes(column));
  return direct.length > 0 ? direct : moves.filter((move) => move.onwards?.includes(column));
}
