import { randomUUID } from 'node:crypto';
import type { Template } from '../../core/expression/tree.ts';
import { render } from '../read/render.ts';
import type { Idempotency, Outcome } from '../write/idempotency.ts';
import type { WriteContext } from '../write/write-context.ts';
import { noteLinks, revealLinks } from './unsent.ts';

/** A form's `done`. It is kept with placeholders for its links, which each answer exchanges. */
export class ClosingWords {
  private readonly carrier: string;

  constructor(
    private readonly template: Template,
    idempotency?: Idempotency,
  ) {
    this.carrier = idempotency ? `${idempotency.caller} ${idempotency.key}` : randomUUID();
  }

  async toKeep(writing: WriteContext, id: string): Promise<string> {
    const text = await render(writing, this.template, { record: id });
    await noteLinks(writing, this.carrier, text);
    return text;
  }

  async toShow(writing: WriteContext, kept: Outcome & { _done?: string }): Promise<Outcome> {
    if (kept._done === undefined) return kept;
    const { text } = await revealLinks(writing, this.carrier, kept._done);
    return Object.assign({}, kept, { _done: text });
  }
}
