import { isEditable, isWritable, stateOf } from '../../core/access/editable.ts';
import type { Reason, RecordExplanation, Withheld } from '../../core/api/explanation.ts';
import type { Entity, Field } from '../../core/model/entity.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { nameInWords } from '../../core/model/names.ts';
import type { Row } from '../../core/values/value.ts';
import { loadRow } from '../../store/rows.ts';
import { type Context, inScope, notFound } from '../context.ts';
import { getRecord } from '../read/get.ts';
import { write } from '../write/write.ts';
import { isBusinessError } from '../write/write-context.ts';
import { whyNotShown } from './fields.ts';
import { whyNotGranted } from './grants.ts';
import { whyNotAvailable, whyNotEditable } from './states.ts';

async function withheld<Item extends { name: string; label: string }>(
  items: Item[],
  whyNot: (item: Item) => Promise<Reason[]>,
): Promise<Withheld[]> {
  const found: Withheld[] = [];
  for (const item of items) {
    const why = await whyNot(item);
    if (why.length > 0) found.push({ name: item.name, label: item.label, why });
  }
  return found;
}

/** A transition that asks for input cannot be tried without it. */
async function whyRefused({ app, actor }: Context, entity: Entity, id: string, step: Transition) {
  if (step.input.length > 0) return [];
  try {
    const command = { action: 'transition', entity, id, transition: step.name } as const;
    await write(app, actor, command, { dryRun: true });
    return [];
  } catch (error) {
    if (!isBusinessError(error)) throw error;
    return error.errors.flatMap(({ why }) => why ?? []);
  }
}

async function whyNotDone(context: Context, entity: Entity, row: Row, action: string) {
  const ungranted = await whyNotGranted(context, { entity, row, action });
  const transition = entity.lifecycle?.transitions.find(({ name }) => name === action);
  if (transition) {
    const reasons = [...(await whyNotAvailable(context, row, transition)), ...ungranted];
    return reasons.length > 0 ? reasons : whyRefused(context, entity, row.id, transition);
  }
  const isFrozen = action !== 'comment' && !isEditable(stateOf(entity, row));
  return [...(isFrozen ? whyNotEditable(entity, row) : []), ...ungranted];
}

/** Each field and action of a record that the actor does not get, and why. */
export async function explainRecord(
  context: Context,
  entity: Entity,
  id: string,
): Promise<RecordExplanation> {
  const view = await getRecord(context, entity, id);
  const row = await loadRow(context.reader, context.app.model, entity, id);
  if (!row) throw notFound(entity);
  const ungranted = (action: string, { name }: Field) =>
    whyNotGranted(context, { entity, row, action, field: name });
  const hidden = await withheld(entity.fields, (field) =>
    Object.hasOwn(view, field.name)
      ? whyNotShown(context, field, { record: inScope(context, entity, row) })
      : ungranted('read', field),
  );
  const writable = entity.fields.filter(
    (field) => isWritable(field) && !hidden.some(({ name }) => name === field.name),
  );
  const locked = await withheld(writable, async (field) => [
    ...(isEditable(stateOf(entity, row), field.name) ? [] : whyNotEditable(entity, row)),
    ...(await ungranted('update', field)),
  ]);
  const builtIn = ['update', 'delete', 'comment']
    .filter((name) => !view._can.includes(name))
    .map((name) => ({ name, label: nameInWords(name) }));
  const actions = await withheld(
    [...builtIn, ...(entity.lifecycle?.transitions ?? [])],
    async ({ name }) => {
      const why = await whyNotDone(context, entity, row, name);
      // An update may be granted, but of no field that could be written.
      return why.length === 0 && name === 'update' ? (locked[0]?.why ?? []) : why;
    },
  );
  return { hidden, locked, actions };
}
