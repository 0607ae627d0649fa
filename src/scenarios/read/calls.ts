import { isEmailAddress } from '../../core/fields/text.ts';
import type { Call } from '../../core/model/call.ts';
import { actionsOfCall, type CallKind, traitsOfCall } from '../../core/model/call-kinds.ts';
import type { Transition } from '../../core/model/lifecycle.ts';
import { findNamed } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import { refuseKeys } from '../../spec/build/context.ts';
import { quote } from '../../spec/reporter.ts';
import type { Scalar } from '../../spec/yaml/node.ts';
import type { Called, Given, Move, Reply } from '../scenario.ts';
import type { StepDraft } from './keys.ts';
import { type ReadContext, resolvePerson } from './names.ts';
import { jsonFrom } from './values.ts';

const CHECKS = ['to', 'as', 'subject', 'text', 'body'] as const;

/** What a step can check of each kind of call. */
const CHECKS_OF: Record<CallKind, (typeof CHECKS)[number][]> = {
  notify: ['to', 'as', 'subject', 'text'],
  http: ['body'],
  code: [],
};

export function calledFrom(reading: ReadContext, draft: StepDraft): Called | undefined {
  const call = resolveCall(reading, draft.called);
  const kind = call && actionsOfCall(call)[0]?.kind;
  if (!call || !kind) return undefined;
  const foreign = CHECKS.filter((key) => !CHECKS_OF[kind].includes(key));
  refuseKeys(reading, draft, foreign, `with a call of the kind \`${kind}\``);
  if (draft.times === 0) refuseKeys(reading, draft, CHECKS_OF[kind], 'together with `times: 0`');
  const { as } = draft;
  if (as && 'keys' in as)
    return reading.reporter.error(as.span, 'wrong-shape', 'Here `as` takes a person.');
  return {
    kind: 'called',
    call: call.name,
    times: draft.times,
    to: draft.to?.flatMap((recipient) => recipientFrom(reading, recipient) ?? []),
    as: resolvePerson(reading, as),
    subject: draft.subject?.value,
    text: draft.text?.value,
    body: draft.body && jsonFrom(reading, draft.body),
  };
}

function recipientFrom(reading: ReadContext, word: Scalar): Given | undefined {
  if (isEmailAddress(word.value)) return { kind: 'literal', value: word.value.toLowerCase() };
  const name = resolvePerson(reading, word);
  return name === undefined ? undefined : { kind: 'name', name };
}

function resolveCall({ model, reporter }: ReadContext, name?: Scalar): Call | undefined {
  const call = name && findNamed(model.calls, name.value);
  if (call || !name) return call;
  const names = model.calls.map((other) => other.name);
  const message = `The specification has no call ${quote(name.value)}.`;
  return reporter.error(name.span, 'unknown-call', message, suggestion(name.value, names));
}

const answerFrom = (
  reading: ReadContext,
  { status = 200, body }: Pick<StepDraft, 'status' | 'body'>,
): Reply => ({
  status,
  body: body && jsonFrom(reading, body),
});

export function replyFrom(reading: ReadContext, draft: StepDraft): Move | undefined {
  const { reporter } = reading;
  const { reply: name } = draft;
  if (name && 'keys' in name)
    return reporter.error(
      name.span,
      'wrong-shape',
      'Without `do`, `reply` takes the name of a call.',
    );
  const call = resolveCall(reading, name);
  if (!name || !call) return undefined;
  const refuse = (what: string, help: string) =>
    reporter.error(name.span, 'invalid-value', `${quote(call.name)} is ${what}.`, help);
  if (!traitsOfCall(call).hasReply)
    return refuse('a notification, which has no reply', 'Count it with `called`.');
  if (call.triggers.some(({ isAsked }) => isAsked))
    return refuse(
      'asked by a transition, and never queued',
      'Give the `do` step `reply: { status, body }`.',
    );
  return { kind: 'reply', call: call.name, ...answerFrom(reading, draft) };
}

/** The `reply` of a `do` step. */
export function askReplyFrom(
  reading: ReadContext,
  draft: StepDraft,
  { name, ask }: Transition,
): Reply | undefined {
  const { reply } = draft;
  if (!reply) return undefined;
  if (ask && 'keys' in reply) return answerFrom(reading, reply);
  const message = ask
    ? 'With `do`, `reply` takes `{ status, body }`.'
    : `The transition ${quote(name)} has no \`ask\`, so nothing replies.`;
  return reading.reporter.error(
    reply.span,
    'wrong-shape',
    message,
    'A queued call is answered in a step of its own.',
  );
}
