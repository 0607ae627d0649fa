import { CALL_KINDS, type CallKind } from '../../core/model/call-kinds.ts';
import type { call } from '../keys/calls.ts';
import { quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import { type Context, refuseKeys, requireKey, resolve } from './context.ts';
import type { EntityOutline } from './entity-outline.ts';

// A call with neither `on` nor `schedule` is made by the transitions that name it in `ask`.

type CallDraft = ValueOf<typeof call>;

/** Those transitions, written as the events of `on` are. */
export function askingEvents(
  context: Context,
  name: Scalar,
  draft: CallDraft,
  kind?: CallKind,
): Scalar[] {
  const events = context.entities.flatMap((entity) =>
    (entity.lifecycle?.transitions ?? [])
      .filter(({ ask }) => ask === name.value)
      .map((transition) => ({ ...name, value: `${entity.name}.${transition.name}` })),
  );
  if (events.length === 0 || (kind && !CALL_KINDS[kind].hasReply)) {
    requireKey(context, draft, 'on', '[Entity.create]');
    return [];
  }
  const where = 'on a call that a transition asks';
  const help = 'It is made once, and the transition has its reply as `response`.';
  refuseKeys(context, draft, ['when', 'success', 'failure'], where, help);
  if (draft.http) refuseKeys(context, draft.http, ['attempts'], where, help);
  return events;
}

export function checkAskedNames(
  context: Context,
  outlines: EntityOutline[],
  drafts: NamedDraft<CallDraft>[],
): void {
  const calls = drafts.map(({ name, draft }) => ({ name: name.value, keys: draft?.keys }));
  for (const { draft } of outlines.flatMap(({ lifecycle }) => lifecycle?.transitions ?? [])) {
    const named = resolve(context, draft.ask, calls, 'call');
    if (!draft.ask || !(named?.keys?.on ?? named?.keys?.schedule)) continue;
    const message = `${quote(draft.ask.value)} is made by itself, so no transition can ask it.`;
    context.reporter.error(
      draft.ask.span,
      'invalid-value',
      message,
      'Remove its `on` or `schedule`.',
    );
  }
}
