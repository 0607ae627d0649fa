import { byKind } from '../../core/kinds.ts';
import type { Call, Handler, Payload, Trigger } from '../../core/model/call.ts';
import { actionsOfCall, type CallAction, type CallKind } from '../../core/model/call-kinds.ts';
import { formatDuration } from '../../core/values/duration.ts';
import { code, codes } from '../words.ts';
import type { Comparison, PartialChange } from './comparison.ts';
import {
  asText,
  conditionChanges,
  existenceChanges,
  facetChanges,
  facetsOf,
  wordingOf,
} from './facets.ts';
import { valuesOf } from './lifecycles.ts';
import { isKept, pairsOf } from './pairs.ts';

const KINDS: Record<CallKind, string> = {
  notify: 'a notification',
  http: 'an HTTP request',
  code: 'a call of your own code',
};

/** An event that a call listens to, or its schedule. */
type Occasion = Pick<Trigger, 'when' | 'action'> & Partial<Trigger>;

export function bodyOf(payload: Payload): unknown {
  if ('value' in payload) return payload.value;
  if ('each' in payload) return { each: payload.each, values: bodyOf(payload.values) };
  if ('list' in payload) return payload.list.map(bodyOf);
  return Object.fromEntries(payload.entries.map(({ key, value }) => [key, bodyOf(value)]));
}

const ownKeys = byKind<CallAction, object, [role: (name: string) => string]>({
  notify: ({ to, subject, text, attach, from, replyTo, invite, isSentAlone }, role) => ({
    to: to.map((own) => ('role' in own ? { role: role(own.role) } : own.value)),
    subject: asText(subject),
    text: asText(text),
    attach: attach?.map((it) => ('document' in it ? it.document.name : it.files)),
    from: asText(from),
    replyTo: asText(replyTo),
    invite: invite && role(invite),
    digest: !isSentAlone,
  }),
  http: ({ method, url, headers, body, format = 'json', sign, attempts, timeoutMilliseconds }) => ({
    method,
    url: asText(url),
    ...Object.fromEntries(headers.map(({ name, value }) => [`headers.${name}`, asText(value)])),
    body: body && bodyOf(body),
    format,
    sign,
    attempts,
    timeout: formatDuration(timeoutMilliseconds),
  }),
  code: (code) => ({ module: code.module, export: code.export }),
});

/** The keys of a call as an author writes them. */
function keysOf(
  { action, success, failure }: Occasion,
  role: (name: string) => string,
): Record<string, unknown> {
  const handlerOf = (handler: Handler | undefined) =>
    handler && {
      do: handler.transition,
      input: handler.input.length > 0 ? valuesOf(handler.input) : undefined,
    };
  const common = { kind: action.kind, success: handlerOf(success), failure: handlerOf(failure) };
  return { ...common, ...ownKeys(action, role) };
}

function eventsOf(
  { triggers, schedule }: Call,
  entity = (name: string) => name,
): { name: string; trigger: Occasion }[] {
  if (schedule) return [{ name: 'schedule', trigger: schedule }];
  return triggers.map((trigger) => ({
    name: `${entity(trigger.entity)}.${trigger.event}`,
    trigger,
  }));
}

function inWords(call: Call): string {
  const events = call.schedule
    ? `the schedule ${code(call.schedule.cron)}`
    : codes(eventsOf(call).map(({ name }) => name));
  const [first] = actionsOfCall(call);
  return `${first ? KINDS[first.kind] : 'a call'} on ${events}`;
}

export async function* callChanges(comparison: Comparison): AsyncIterable<PartialChange> {
  const { renames } = comparison;
  for (const pair of pairsOf(comparison.old.calls, comparison.next.calls)) {
    yield* existenceChanges('call', pair, { detail: pair.to && inWords(pair.to) });
    if (!isKept(pair)) continue;
    const subject = `the call ${code(pair.to.name)}`;
    const [old, next] = [eventsOf(pair.from, (name) => renames.entity(name)), eventsOf(pair.to)];
    const namesOf = (events: typeof old) =>
      events
        .flatMap(({ name, trigger }) => (trigger.entity && !trigger.isAsked ? name : []))
        .sort();
    yield* facetChanges(comparison, subject, {
      on: [namesOf(old), namesOf(next)],
      schedule: [pair.from.schedule?.cron, pair.to.schedule?.cron],
      ...facetsOf(pair, 'error'),
      ...wordingOf(pair),
    });
    const kept = pairsOf(old, next).filter(isKept);
    const [first, second] = [old[0], next[0]];
    // With no event in common, the rest can still be compared for one entity.
    if (
      kept.length === 0 &&
      first &&
      second &&
      renames.entity(first.trigger.entity ?? '') === second.trigger.entity
    )
      kept.push({ from: first, to: second });
    for (const { from, to } of kept) {
      const before = keysOf(from.trigger, (role) => renames.role(role));
      const after = keysOf(to.trigger, (role) => role);
      const keys = Object.keys({ ...before, ...after });
      yield* facetChanges(
        comparison,
        subject,
        Object.fromEntries(keys.map((key) => [key, [before[key], after[key]]])),
      );
      yield* conditionChanges(
        comparison,
        subject,
        ['when', from.trigger.when, to.trigger.when],
        'is made',
      );
    }
  }
}
