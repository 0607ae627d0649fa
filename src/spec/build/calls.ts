import { posix } from 'node:path';
import { organisationEntityOf } from '../../core/access/organisations.ts';
import { constantExpression } from '../../core/expression/literals.ts';
import { describeType, inputType, RESPONSE, TEXT } from '../../core/expression/types.ts';
import { kindsIn, type OfKind } from '../../core/kinds.ts';
import type { Call, CodeCall, Notify, Recipient, Trigger } from '../../core/model/call.ts';
import { CALL_KINDS, type CallAction, type CallKind } from '../../core/model/call-kinds.ts';
import type { Role } from '../../core/model/model.ts';
import { findNamed } from '../../core/model/model.ts';
import type { call, code, notify } from '../keys/calls.ts';
import { quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { NamedDraft, ValueOf } from '../yaml/shape.ts';
import {
  type Context,
  chooseKey,
  extend,
  namedFrom,
  refuseKeys,
  resolve,
  type Scope,
  scopeOf,
} from './context.ts';
import { transitionCall } from './effects.ts';
import { splitAtDot } from './entity-outline.ts';
import { conditionOf, FAULTY, templateOf } from './expressions.ts';
import { buildHttp } from './http.ts';
import { withSecretLinks } from './link-roles.ts';
import { expressionAfterEquals, isExpression } from './values.ts';

type CallDraft = ValueOf<typeof call>;
type HasFile = (path: string) => boolean;

const EVENTS = ['create', 'update', 'delete', 'comment'];
const HANDLERS = ['success', 'failure'] as const;

/** Gives nothing if the draft is at fault. */
type Builder<Action> = (scope: Scope, draft: CallDraft, hasFile: HasFile) => Action | undefined;

const BUILDERS: { [Kind in CallKind]: Builder<OfKind<CallAction, Kind>> } = {
  notify: (scope, { notify }) => notify && buildNotify(scope, notify),
  http: (scope, { http }) => http && buildHttp(scope, http),
  code: ({ context }, { code }, hasFile) => code && buildCode(context, code, hasFile),
};

export function buildCalls(
  context: Context,
  drafts: NamedDraft<CallDraft>[],
  hasFile: HasFile,
): Call[] {
  return drafts.flatMap(({ name, draft }) => {
    if (!draft) return [];
    const kind = chooseKey(context, draft, kindsIn(CALL_KINDS));
    if (kind && !CALL_KINDS[kind].hasReply)
      refuseKeys(context, draft, HANDLERS, `with \`${kind}\`, which has no reply`);
    // An event that is listed twice must not send twice.
    const events = new Map(draft.on?.map((event) => [event.value, event]));
    const triggers = [...events.values()].flatMap(
      (event) => buildTrigger(context, event, draft, kind, hasFile) ?? [],
    );
    return [{ ...namedFrom(name, draft), triggers }];
  });
}

function buildTrigger(
  context: Context,
  on: Scalar,
  draft: CallDraft,
  kind: CallKind | undefined,
  hasFile: HasFile,
): Trigger | undefined {
  const parts = splitAtDot(context, on, 'Entity.event, as in `Order.create`');
  const entity = resolve(context, parts?.[0], context.entities, 'entity');
  if (!entity) return undefined;
  const transitions = entity.lifecycle?.transitions ?? [];
  const events = [...EVENTS, ...transitions.map(({ name }) => name)];
  const event = resolve(context, parts?.[1], events, 'event', entity.name);
  if (!event) return undefined;
  if (event === 'delete') refuseKeys(context, draft, HANDLERS, 'once the record is deleted');

  const input = findNamed(transitions, event)?.input;
  const base = scopeOf(context, entity, 'before', 'user');
  const scope = input ? extend(base, { input: inputType(input, entity.name) }) : base;
  const replied = extend(scopeOf(context, entity), { response: RESPONSE });
  const [success, failure] = HANDLERS.map((key) => {
    const handler = draft[key];
    return handler && transitionCall(replied, entity, handler);
  });
  const when = conditionOf(scope, draft.when);
  const action = kind && BUILDERS[kind](withSecretLinks(scope), draft, hasFile);
  return action && { entity: entity.name, event, when, action, success, failure };
}

function buildNotify(scope: Scope, draft: ValueOf<typeof notify>): Notify {
  const { context } = scope;
  const roles: Pick<Role, 'name' | 'heldThrough' | 'byLink'>[] = context.roles.filter(
    ({ name }) => name !== 'public',
  );
  const to = (draft.to ?? []).flatMap((own): Recipient | [] => {
    if (!('keys' in own)) return personOf(scope, own) ?? [];
    if (own.role?.value === 'public') {
      const message = '`public` is everyone, and cannot be notified.';
      return context.reporter.error(own.role.span, 'invalid-value', message) ?? [];
    }
    const role = resolve(context, own.role, roles, 'role');
    if (own.role && role?.byLink) {
      const message = `${quote(role.name)} is held by a link, so there is nobody to notify.`;
      context.reporter.error(own.role.span, 'invalid-value', message, 'Give an address instead.');
    }
    if (own.role && role?.heldThrough)
      requireWithin(scope, own.role, role.heldThrough.organisation);
    return { role: role?.name ?? '' };
  });
  return {
    kind: 'notify',
    to,
    subject: draft.subject ? templateOf(scope, draft.subject) : [],
    text: draft.text ? templateOf(scope, draft.text) : [],
  };
}

/** A member role stands for its holders within the record's organisation, so there must be one. */
function requireWithin({ context, variables }: Scope, role: Scalar, organisation: string): void {
  const entity = variables.record?.kind === 'record' ? variables.record.entity : '';
  if (organisationEntityOf(context.entities, entity) === organisation) return;
  const message = `\`${role.value}\` is held within each ${organisation}, and this call is about no record within one.`;
  const help = 'Notify an ordinary role, or name the people with an expression.';
  context.reporter.error(role.span, 'outside-organisation', message, help);
}

function personOf(scope: Scope, scalar: Scalar): Recipient | undefined {
  const { reporter, roles } = scope.context;
  const { value: text, span } = scalar;
  if (!isExpression(scalar)) {
    if (/^[^\s@,;<>]+@[^\s@,;<>]+$/.test(text)) return { value: constantExpression(TEXT, text) };
    const help = findNamed(roles, text)
      ? `For a role, write \`{ role: ${text} }\`.`
      : 'Write one address, `=` and an expression, `{ role: name }`, or a list of these.';
    return reporter.error(span, 'invalid-value', `${quote(text)} is not an address.`, help);
  }
  const value = expressionAfterEquals(scope, scalar);
  const { type } = value.root;
  const item = type.kind === 'list' ? type.item : type;
  const isUser = item.kind === 'record' && item.entity === 'User';
  if (value === FAULTY || isUser || item.kind === 'text') return { value };
  const message = `A recipient is a user or an address, but this is ${describeType(type)}.`;
  return reporter.error(span, 'type-mismatch', message);
}

function buildCode(
  { reporter }: Context,
  draft: ValueOf<typeof code>,
  hasFile: HasFile,
): CodeCall | undefined {
  if (!draft.module) return undefined;
  const { value, span } = draft.module;
  const module = posix.normalize(value.replaceAll('\\', '/'));
  if (/^(\/|\.\.\/|[a-z]+:)/i.test(module) || !/\.[cm]?js$/.test(module)) {
    const message = "`module` takes a .js, .mjs or .cjs file inside the application's folder.";
    reporter.error(span, 'invalid-value', message);
  } else if (!hasFile(module)) {
    const help = "The path is read from the application's folder.";
    reporter.error(span, 'file-not-found', `There is no file ${quote(module)}.`, help);
  }
  return { kind: 'code', module, export: draft.export?.value ?? 'default' };
}
