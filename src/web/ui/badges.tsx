import { type ReactNode, useEffect, useState } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { State } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { COLORS, type Color } from '../../core/model/names.ts';
import { formatRelative, formatTime } from '../format/dates.ts';

export function Badge({ color = 'gray', children }: { color?: Color; children: ReactNode }) {
  return (
    <span className="badge" data-color={color}>
      {children}
    </span>
  );
}

/** A state with no colour of its own is grey at the start and the end, and blue in between. */
export function stateColor({ states }: EntityView, state: State): Color {
  return state.color ?? (state.final || state === states?.[0] ? 'gray' : 'blue');
}

export function StateBadge({ entity, state }: { entity?: EntityView; state: unknown }) {
  const found = findNamed(entity?.states ?? [], String(state));
  if (!entity || !found) return null;
  return (
    <Badge color={stateColor(entity, found)}>
      <span className={`state-dot ${found.final ? 'final' : ''}`} />
      {found.label}
    </Badge>
  );
}

export function Avatar({ name }: { name: string }) {
  const letters = name.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu) ?? [];
  const hash = [...name].reduce((sum, letter) => (sum * 3 + (letter.codePointAt(0) ?? 0)) >>> 0, 0);
  return (
    <span
      className="avatar"
      aria-hidden
      data-color={COLORS[1 + (hash % (COLORS.length - 1))]}
      data-initials={letters.slice(0, 2).join('')}
    />
  );
}

/** Such as "5 minutes ago", kept true on a page that stays open. */
export function Relative({ time }: { time: string }) {
  const [, setShown] = useState('');
  useEffect(() => {
    const timer = setInterval(() => setShown(formatRelative(time)), 30_000);
    return () => clearInterval(timer);
  }, [time]);
  return formatRelative(time);
}

/** Paper gets the exact time, because "2 days ago" goes out of date. */
export function Moment({ time }: { time: string }) {
  return (
    <time dateTime={time} title={formatTime(time)}>
      <span className="no-print">
        <Relative time={time} />
      </span>
      <span className="print-only">{formatTime(time)}</span>
    </time>
  );
}
