import { evaluateConstant } from '../../core/expression/evaluate.ts';
import { DURATION } from '../../core/expression/types.ts';
import { suggestion } from '../../core/suggest.ts';
import { parseDuration } from '../../core/values/duration.ts';
import {
  chooseKey,
  distinct,
  refuseKeys,
  requireKey,
  resolveEntity,
} from '../../spec/build/context.ts';
import { isExpression } from '../../spec/build/values.ts';
import { type Located, quote, type Span } from '../../spec/reporter.ts';
import type { Scalar } from '../../spec/yaml/node.ts';
import { promisesOf } from '../promises.ts';
import type { Move, Step } from '../scenario.ts';
import { calledFrom, replyFrom } from './calls.ts';
import type { StepDraft } from './keys.ts';
import { declareName, type ReadContext, resolveName } from './names.ts';
import { receiveFrom, requestFrom } from './requests.ts';
import { expressionFrom } from './values.ts';
import { whereFrom } from './where.ts';

type Key = keyof StepDraft['keys'];

const ACTING = ['as', 'within', 'error'] as const;
const CHECKING = [...ACTING, 'expect', 'hidden', 'can', 'cannot'] as const;

const KEYS: Record<Step['kind'], readonly Key[]> = {
  create: ['values', 'form', 'name', ...CHECKING],
  update: ['values', ...CHECKING],
  do: ['on', 'input', 'reply', ...CHECKING],
  read: CHECKING,
  delete: ACTING,
  comment: ['text', ...ACTING],
  list: ['where', 'count', ...ACTING],
  setConstant: ['value', ...ACTING],
  wait: [],
  called: ['times', 'to', 'as', 'subject', 'text', 'body'],
  reply: ['status', 'body'],
  receive: ['body', 'error'],
  find: ['where', 'name'],
  broken: ['on'],
};

const KINDS = Object.keys(KEYS) as Step['kind'][];
const DETAILS = distinct(Object.values(KEYS).flat());

export function stepsFrom(reading: ReadContext, drafts: Located<StepDraft>[] = []): Step[] {
  return drafts.flatMap(({ value, span }) => stepFrom(reading, value, span) ?? []);
}

function stepFrom(reading: ReadContext, draft: StepDraft, span: Span): Step | undefined {
  const kind = chooseKey(
    reading,
    draft,
    draft.keys.do ? KINDS.filter((it) => it !== 'reply') : KINDS,
  );
  if (!kind) return draft.name && reading.reporter.suppressUsesOf(draft.name.value);
  const allowed = KEYS[kind];
  const foreign = DETAILS.filter((key) => key !== kind && !allowed.includes(key));
  const help = `It takes ${allowed.map(quote).join(', ') || 'no other key'}.`;
  refuseKeys(reading, draft, foreign, `in a step with \`${kind}\``, help);
  if (kind === 'wait') {
    const milliseconds = draft.wait && waitFrom(reading, draft.wait);
    return milliseconds === undefined ? undefined : { kind, span, milliseconds };
  }
  let move: Move | undefined;
  if (kind === 'called') move = calledFrom(reading, draft);
  else if (kind === 'reply') move = replyFrom(reading, draft);
  else if (kind === 'receive') move = receiveFrom(reading, draft);
  else if (kind === 'find') move = findFrom(reading, draft);
  else if (kind === 'broken') move = brokenFrom(reading, draft);
  else move = requestFrom(reading, draft, kind);
  return move && { ...move, span };
}

function findFrom(reading: ReadContext, draft: StepDraft): Move | undefined {
  requireKey(reading, draft, 'name', 'order');
  const entity = resolveEntity(reading, draft.find);
  const where = entity && draft.where && whereFrom(reading, draft.where, entity);
  const name = draft.name && declareName(reading, draft.name, entity);
  return entity && name ? { kind: 'find', entity: entity.name, where, name } : undefined;
}

function brokenFrom(reading: ReadContext, draft: StepDraft): Move | undefined {
  requireKey(reading, draft, 'on', '$name');
  const target = resolveName(reading, draft.on);
  if (!target || !draft.broken) return undefined;
  const { value: promise, span } = draft.broken;
  const entity = target.entity.name;
  const names = promisesOf(target.entity).map(({ name }) => name);
  if (names.includes(promise)) return { kind: 'broken', entity, record: target.name, promise };
  const help = suggestion(promise, names) ?? 'A promise is a rule with `never`.';
  const message = `${entity} has no promise ${quote(promise)}.`;
  return reading.reporter.error(span, 'unknown-promise', message, help);
}

/** It cannot depend on the clock, since a demo counts back from the present by its waits. */
function waitFrom(reading: ReadContext, node: Scalar): number | undefined {
  const { reporter } = reading;
  const earlierErrors = reporter.errorCount;
  const milliseconds = isExpression(node)
    ? evaluateConstant(expressionFrom(reading, node, DURATION, {}).root)
    : parseDuration(node.value);
  if (typeof milliseconds === 'number' && milliseconds >= 0) return milliseconds;
  if (reporter.errorCount > earlierErrors) return undefined;
  const message = `\`wait\` takes a duration that is not negative, not ${quote(node.value)}.`;
  const help =
    'Write a number and one of ms, s, m, h, d, as in 3d or 1h30m, or a constant that is not editable.';
  return reporter.error(node.span, 'invalid-value', message, help);
}
