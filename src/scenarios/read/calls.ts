import { isEmailAddress } from '../../core/fields/text.ts';
import type { Call } from '../../core/model/call.ts';
import { type CallKind, traitsOfCall } from '../../core/model/call-kinds.ts';
import { findNamed } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import { refuseKeys } from '../../spec/build/context.ts';
import { quote } from '../../spec/reporter.ts';
import type { Scalar } from '../../spec/yaml/node.ts';
import type { Called, Given } from '../scenario.ts';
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
  const kind = call?.triggers[0]?.action.kind;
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

export function answerableCall(reading: ReadContext, name?: Scalar): Call | undefined {
  const call = resolveCall(reading, name);
  if (!name || !call || traitsOfCall(call).hasReply) return call;
  const message = `${quote(call.name)} is a notification, which has no reply.`;
  return reading.reporter.error(name.span, 'invalid-value', message, 'Count it with `called`.');
}
