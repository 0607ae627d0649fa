import { refusal } from '../../core/errors.ts';
import { memoize } from '../../core/memo.ts';
import type { Entity } from '../../core/model/entity.ts';
import { isValues, type Row, type Value } from '../../core/values/value.ts';

/** A record is always read whole, with its lines. Without a bound, repeated edits could make one too large to read. */
const LARGEST_RECORD = 8_000_000;

function charactersIn(value: Value | undefined): number {
  if (typeof value === 'string') return value.length;
  if (Array.isArray(value)) return value.reduce<number>((sum, part) => sum + charactersIn(part), 0);
  return isValues(value) ? charactersIn(Object.values(value)) : 0;
}

const ownNames = memoize(({ fields }: Entity) =>
  fields.filter(({ builtIn }) => !builtIn).map(({ name }) => name),
);

/** A record that is beyond the limit already may still be changed, as long as it does not grow. */
export function requireBearableSize(entity: Entity, before: Row | null, after: Row): void {
  const size = (row: Row | null) =>
    ownNames(entity).reduce((sum, name) => sum + charactersIn(row?.[name]), 0);
  if (size(after) <= LARGEST_RECORD || size(after) <= size(before)) return;
  throw refusal('TOO_LARGE', (m) => m.limits.recordSize);
}
