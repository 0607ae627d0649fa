import type { Actor } from '../../core/access/actor.ts';
import { mentions, type Template } from '../../core/expression/tree.ts';
import { isEmailAddress } from '../../core/fields/text.ts';
import type { Notify } from '../../core/model/call.ts';
import { expressionsOfDocument } from '../../core/model/document.ts';
import { asList } from '../../core/values/value.ts';
import { fixDocument } from '../documents/fix.ts';
import type { ReaderView } from '../read/render.ts';
import type { Step, WriteContext } from '../write/write-context.ts';
import type { MailPayload } from './delivery.ts';

const LONGEST_NAME = 100;

interface Reading {
  reader: Actor;
  view: ReaderView;
  /** An answer must find its way even if the recipient cannot read the address in the record. */
  replyTo?: string;
}

/** The attachments and headers of one recipient's mail, as they read them at the event. */
export async function mailPayload(
  writing: WriteContext,
  step: Step | undefined,
  action: Notify,
  { reader, view, replyTo }: Reading,
): Promise<MailPayload> {
  const attach: MailPayload['attach'] = [];
  for (const part of action.attach ?? []) {
    if ('files' in part) {
      for (const file of new Set(asList(await view.value(part.files))))
        if (typeof file === 'string') attach.push({ file });
    } else if (step) {
      const fixed = await fixDocument(writing, reader, step.entity, step.after, part.document);
      const isEmpty = fixed?.kind === 'calendar' && !fixed.event;
      if (fixed && !isEmpty)
        attach.push({
          document: part.document.name,
          fixed: fixed.kind === 'pdf' ? { ...fixed, template: undefined } : fixed,
        });
    }
  }
  const from = action.from && (await view.text(action.from)).replace(/\s+/g, ' ').trim();
  return {
    isAlone: true,
    from: from ? [...from].slice(0, LONGEST_NAME).join('') : undefined,
    replyTo: replyTo && isEmailAddress(replyTo) ? replyTo : undefined,
    invite: action.invite,
    attach,
  };
}

/** What the attachments show, as templates. The cells of a document's rows count as their list. */
export function attachedTemplates({ attach = [] }: Notify): Template[] {
  return attach.map((part) =>
    'files' in part
      ? [part.files]
      : expressionsOfDocument(part.document).filter(({ root }) => !mentions(root, 'item')),
  );
}
