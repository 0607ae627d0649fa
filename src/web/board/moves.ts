import type { RefObject } from 'react';
import type { EntityView, FieldView, TransitionView } from '../../core/api/application.ts';
import type { RecordView } from '../../core/api/records.ts';
import { isWritable } from '../form/edits.ts';
import { transitionsOpenTo } from '../form/use-transitions.tsx';

export interface Column {
  value: string | null;
  label: string;
}

/** A transition, or a change of the choice that the board is arranged by. */
export interface Move {
  label: string;
  /** Where the card may land. */
  columns: Column[];
  transition?: TransitionView;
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
}

export function columnsOf(by: FieldView, noneLabel: string): Column[] {
  const options = by.options ?? [];
  return by.name === 'state' || by.required
    ? options
    : [...options, { value: null, label: noneLabel }];
}

export function movesOf(
  entity: EntityView,
  by: FieldView,
  columns: Column[],
  record: RecordView,
): Move[] {
  const others = columns.filter((column) => column.value !== record[by.name]);
  if (by.name !== 'state') {
    const allowed = record._can.includes('update') && by.updatable && isWritable(by);
    return allowed ? others.map((column) => ({ label: column.label, columns: [column] })) : [];
  }
  return transitionsOpenTo(entity, record)
    .map((transition) => ({
      label: transition.label,
      columns: others.filter(({ value }) => value !== null && transition.to.includes(value)),
      transition,
    }))
    .filter((move) => move.columns.length > 0);
}
