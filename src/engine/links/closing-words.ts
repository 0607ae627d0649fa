import { randomUUID } from 'node:crypto';
import type { Values } from '../../core/values/value.ts';
import { render } from '../read/render.ts';
import { type SentForm, scopeOfForm } from '../screens/form.ts';
import type { Idempotency, Outcome } from '../write/idempotency.ts';
import type { WriteContext } from '../write/write-context.ts';
import { noteLinks, revealLinks } from './unsent.ts';

/** A form's `done`. It is kept with placeholders for its links, which each answer exchanges. */
export class ClosingWords {
  private readonly carrier: string;

  constructor(
    private readonly form: SentForm,
    idempotency?: Idempotency,
  ) {
    this.carrier = idempotency ? `${idempotency.caller} ${idempotency.key}` : randomUUID();
  }

  /** Ask for this before the write, which may put a parameter's record out of reach. */
  scope(writing: WriteContext): Promise<Values> {
    return scopeOfForm(writing, this.form);
  }

  async toKeep(writing: WriteContext, variables: Values): Promise<string> {
    const text = await render(writing, this.form.screen.done ?? [], variables);
    await noteLinks(writing, this.carrier, text);
    return text;
  }

  async toShow(writing: WriteContext, kept: Outcome & { _done?: string }): Promise<Outcome> {
    if (kept._done === undefined) return kept;
    const { text } = await revealLinks(writing, this.carrier, kept._done);
    return Object.assign({}, kept, { _done: text });
  }
}
