import type { Fault } from '../../core/errors.ts';
import { refusal } from '../../core/errors.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Context } from '../context.ts';
import { reworded } from '../rewording.ts';
import type { Draft } from '../write/draft.ts';
import { type Command, inWriting, perform } from '../write/write.ts';
import { isVerdict } from '../write/writing.ts';

/** A form as it stands: for a new record, for the one with `id`, or for a transition's input. */
export interface FormState {
  id?: string;
  transition?: string;
  values?: unknown;
}

function commandFor(entity: Entity, { id, transition, values }: FormState): Command {
  if (transition && !id) throw refusal('BAD_REQUEST', (m) => m.requests.transitionNeedsId, 'id');
  if (!id) return { action: 'create', entity, values };
  return transition
    ? { action: 'transition', entity, id, transition, values }
    : { action: 'update', entity, id, values };
}

/**
 * Sends a form down the write path and stores nothing. `look` sees its draft; a form that is
 * refused before it has one is refused here too.
 */
export async function rehearse<Seen>(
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
    await inWriting(
      context.app,
      context.actor,
      (writing) => perform(writing, commandFor(entity, form), { inspect }),
      false,
    );
    return { seen: seen as Seen, errors: [] };
  } catch (error) {
    if (seen === undefined || !isVerdict(error)) throw error;
    return { seen, errors: (await reworded(context, error)).errors };
  }
}
