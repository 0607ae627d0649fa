import type { Fault } from '../../core/errors.ts';
import { refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Context } from '../context.ts';
import { refusalForCaller } from '../error-overrides.ts';
import { formAt } from '../screens/form.ts';
import type { Draft } from '../write/draft.ts';
import { type Command, inWrite, perform } from '../write/write.ts';
import { isBusinessError } from '../write/write-context.ts';

/** A form as it stands: for a new record, for the one with `id`, or for a transition's input. */
export interface FormState {
  id?: string;
  transition?: string;
  /** The address of the form screen through which a new record is sent. */
  form?: string;
  values?: unknown;
}

function commandFor(
  context: Context,
  entity: Entity,
  { id, transition, form, values }: FormState,
): Command {
  if (transition && !id) throw refusal('BAD_REQUEST', (m) => m.requests.transitionNeedsId, 'id');
  if (!id) return { action: 'create', entity, values, form: formAt(context, entity, form) };
  return transition
    ? { action: 'transition', entity, id, transition, values }
    : { action: 'update', entity, id, values };
}

/**
 * Sends a form down the write path and stores nothing. `look` sees its draft; a form that is
 * refused before it has one is refused here too.
 */
export async function previewWrite<Seen>(
  context: Context,
  entity: Entity,
  form: FormState,
  look: (draft: Draft) => Promise<Seen>,
): Promise<{ seen: Seen; errors: Fault[] }> {
  let seen: Seen | undefined;
  const inspect = async (draft: Draft) => {
    seen = await look(draft);
  };
  try {
    await inWrite(
      context.app,
      context.actor,
      (writing) => perform(writing, commandFor(context, entity, form), { inspect }),
      false,
    );
    return { seen: seen as Seen, errors: [] };
  } catch (error) {
    if (seen === undefined || !isBusinessError(error)) throw error;
    return { seen, errors: (await refusalForCaller(context, error)).errors };
  }
}
