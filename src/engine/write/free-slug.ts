import { substring } from '../../core/expression/text-functions.ts';
import type { Field } from '../../core/model/entity.ts';
import { asList, type Row } from '../../core/values/value.ts';
import { hasTwin } from '../../store/rows.ts';
import { resolve } from '../resolve.ts';
import type { Draft, Holder } from './draft.ts';
import { comparable } from './uniqueness.ts';

const TRIED_IN_TURN = 16;

/**
 * A number that is not taken, and follows one that is. After the first few it doubles and then
 * bisects, so that an import of many records with one title does not try every number for each.
 */
async function freeNumber(isTaken: (number: number) => Promise<boolean>): Promise<number> {
  let [taken, free] = [0, 1];
  while (await isTaken(free)) [taken, free] = [free, free < TRIED_IN_TURN ? free + 1 : free * 2];
  while (free - taken > 1) {
    const middle = Math.floor((taken + free) / 2);
    if (await isTaken(middle)) taken = middle;
    else free = middle;
  }
  return free;
}

async function isHeld(draft: Draft, { within, values }: Holder, field: Field, slug: string) {
  const { writing, entity, row } = draft;
  if (!within) return hasTwin(writing.transaction, entity, [field], { ...row, [field.name]: slug });
  return (asList(row[within.name]) as Row[]).some(
    (line) => line !== values && line[field.name] && comparable(field, line[field.name]) === slug,
  );
}

/** The slug, or if another record has it, the slug with `-2`, `-3` and so on, cut to fit the field. */
export async function freeSlug(draft: Draft, holder: Holder, field: Field, slug: string) {
  const max = field.max && (await resolve(draft.writing, field.max, draft.scopeOf(holder)));
  function numbered(number: number): string {
    if (number === 1) return slug;
    const room = Number(max ?? Number.POSITIVE_INFINITY) - `-${number}`.length;
    return `${substring(slug, 0, room).replace(/-$/, '')}-${number}`;
  }
  return numbered(await freeNumber((number) => isHeld(draft, holder, field, numbered(number))));
}
