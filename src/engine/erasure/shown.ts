import type { Expression, Node } from '../../core/expression/tree.ts';
import { itemType, recordType, typeOfField } from '../../core/expression/types.ts';
import { byKind } from '../../core/kinds.ts';
import { memoize } from '../../core/memo.ts';
import type { Payload } from '../../core/model/call.ts';
import type { CallAction } from '../../core/model/call-kinds.ts';
import { payloadOfDocument } from '../../core/model/document.ts';
import type { Entity } from '../../core/model/entity.ts';
import type { Values } from '../../core/values/value.ts';
import type { Context } from '../context.ts';
import { UseFinder } from '../read/uses.ts';

// What a stored text shows. Each notification and call notes the records that it quotes, so that an
// erasure can find it however the specification changes later.

/** The expressions anywhere in a part of the model, such as a template or a call. */
export function expressionsIn(part: unknown): Expression[] {
  if (typeof part !== 'object' || part === null) return [];
  return 'root' in part ? [part as Expression] : Object.values(part).flatMap(expressionsIn);
}

/** A record as the API gives it: its title and its fields, computed ones too. */
export function viewOf(entity: Entity): Expression[] {
  const record: Node = { kind: 'variable', name: 'record', type: recordType(entity.name) };
  const members = entity.fields
    .filter(({ from }) => !from)
    .map(
      (field): Node => ({
        kind: 'member',
        target: record,
        name: field.name,
        type: typeOfField(field, entity.name),
      }),
    );
  return [record, ...members].map((root) => ({ source: '', root }));
}

const asPayload = (part: unknown): Payload => ({
  list: expressionsIn(part).map((value) => ({ value })),
});

const shownBy = byKind<CallAction, Payload, [Entity | undefined]>({
  notify: ({ attach = [], ...rest }) => ({
    list: [
      asPayload(rest),
      ...attach.map((part) =>
        'files' in part ? { value: part.files } : payloadOfDocument(part.document),
      ),
    ],
  }),
  http: ({ body, ...rest }) => ({ list: [asPayload(rest), ...(body ? [body] : [])] }),
  code: (_, entity) => asPayload(entity && viewOf(entity)),
});

const shownOnSchedule = memoize((action: CallAction) => shownBy(action, undefined));
const shownOn = memoize((entity: Entity) =>
  memoize((action: CallAction) => shownBy(action, entity)),
);

/** Quotations are recognised by their words, and a count, a sum or a date holds none. */
const mayHoldWords = ({ type }: Node) =>
  ['text', 'file', 'record', 'line', 'object'].includes(itemType(type).kind);

async function quotedIn(context: Context, payload: Payload, variables: Values): Promise<string[]> {
  const finder = new UseFinder(context, mayHoldWords);
  await finder.payload(payload, variables);
  return [...new Set([...finder.uses.values()].map(({ source }) => source))];
}

/** The ids of the records whose words a call may hold. */
export const quotedByCall = (
  context: Context,
  action: CallAction,
  entity: Entity | undefined,
  variables: Values,
) => quotedIn(context, (entity ? shownOn(entity) : shownOnSchedule)(action), variables);

export const quotedByTitle = (context: Context, entity: Entity, record: string) =>
  quotedIn(context, asPayload(entity.title), { record });
