import { personOf } from '../../core/access/actor.ts';
import { readsAllOf } from '../../core/access/permissions.ts';
import { FieldFault } from '../../core/fields/field-fault.ts';
import { emptyValue } from '../../core/fields/read-value.ts';
import { isList } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { getNamed } from '../../core/model/model.ts';
import { asList } from '../../core/values/value.ts';
import { readEach } from '../../store/database.ts';
import { hasLines, referencesAmong } from '../../store/schema/names.ts';
import { readableIds } from '../read/get.ts';
import type { Draft, Holder } from './draft.ts';
import type { WriteContext } from './write-context.ts';

export const UNKNOWN = new FieldFault('UNKNOWN_REFERENCE', (m) => m.complaints.unknownReference);

export function idsIn(
  holder: Holder,
  field: Field,
): { old: string[]; all: string[]; added: string[] } {
  const old = asList(holder.old?.[field.name]) as string[];
  const all = asList(holder.values[field.name]) as string[];
  const held = new Set(old);
  return { old, all, added: all.filter((id) => !held.has(id)) };
}

/** Refuses a field for these ids as if there were no such records, and puts back what it held. */
export function dropReferences(draft: Draft, holder: Holder, field: Field, ids: string[]): void {
  holder.unknown = { ...holder.unknown, [field.name]: ids };
  draft.fail(holder, field, UNKNOWN);
  holder.values[field.name] = holder.old?.[field.name] ?? emptyValue(field);
}

/**
 * Takes out the new references that the writer cannot read, before anything follows them: what
 * happens next must not differ from what happens for a record that does not exist.
 */
export async function dropUnreadableReferences(draft: Draft): Promise<void> {
  const groups = new Map<string, Slot[]>();
  for (const holder of draft.holders) {
    for (const field of holder.given.size > 0 ? referencesAmong(holder.fields) : []) {
      const source = holder.given.get(field.name);
      if (!source) continue;
      const key = `${field.to} ${source}`;
      const slots = groups.get(key) ?? [];
      groups.set(key, slots);
      slots.push({ holder, field, ids: idsIn(holder, field) });
    }
  }
  if (groups.size === 0) return;
  const readable = new Map<Slot[], Set<string>>();
  await readEach(draft.writing.reader, [...groups.values()], async (slots) =>
    readable.set(slots, await readableIn(draft.writing, slots)),
  );
  for (const slots of groups.values())
    for (const slot of slots) keepReadable(draft, slot, readable.get(slots) as Set<string>);
}

/** A reference field that was given a value. */
interface Slot {
  holder: Holder;
  field: Field;
  ids: ReturnType<typeof idsIn>;
}

/** The slots refer to one entity, and were all filled by the request or all by expressions. */
async function readableIn(writing: WriteContext, slots: Slot[]): Promise<Set<string>> {
  const named: string[] = [];
  for (const { field, ids } of slots) named.push(...(isList(field) ? ids.old : []), ...ids.added);
  const [first] = named;
  if (first === undefined) return new Set();
  const { holder, field } = slots[0] as Slot;
  const { app, rollUps } = writing;
  const entity = getNamed(app.model.entities, field.to ?? '');
  const actor = holder.given.get(field.name) === 'derived' ? 'system' : writing.actor;
  // People are never deleted, so the system need not look for the writer, or for those already named.
  if (actor === 'system' && entity.name === 'User') {
    const self = personOf(writing.actor)?.id;
    if (slots.every(({ ids }) => ids.added.every((id) => id === self))) return new Set(named);
  }
  // Where any record will do, the one that a condition is about to load shows that it exists.
  const willBeLoaded = rollUps && field.where && named.length === 1 && !hasLines(entity);
  if (willBeLoaded && readsAllOf(app.model, actor, entity.name))
    return new Set((await rollUps.rows.load(entity, first)) ? named : []);
  return readableIds(actor === writing.actor ? writing : { ...writing, actor }, entity.name, named);
}

function keepReadable(draft: Draft, { holder, field, ids }: Slot, readable: Set<string>): void {
  const { old, all, added } = ids;
  const unknown = (isList(field) ? all : added).filter((id) => !readable.has(id));
  const hidden = isList(field) ? old.filter((id) => !readable.has(id)) : [];
  if (unknown.length > 0) {
    dropReferences(draft, holder, field, unknown);
  } else if (hidden.length > 0) {
    const isAsItWas = all.join() === old.filter((id) => readable.has(id)).join();
    holder.values[field.name] = isAsItWas ? old : [...all, ...hidden];
  }
}
