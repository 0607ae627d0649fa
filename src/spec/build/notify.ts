import { organisationEntityOf } from '../../core/access/organisations.ts';
import { constantExpression } from '../../core/expression/literals.ts';
import { holdsSecretLink } from '../../core/expression/secret-link.ts';
import type { Expression, Template } from '../../core/expression/tree.ts';
import { describeType, itemType, TEXT } from '../../core/expression/types.ts';
import type { Attachment, Notify, Recipient } from '../../core/model/call.ts';
import type { Role } from '../../core/model/model.ts';
import { findNamed } from '../../core/model/model.ts';
import type { notify } from '../keys/calls.ts';
import { quote } from '../reporter.ts';
import type { Scalar } from '../yaml/node.ts';
import type { ValueOf } from '../yaml/shape.ts';
import { type Context, resolve, type Scope } from './context.ts';
import { FAULTY, templateOf } from './expressions.ts';
import { expressionAfterEquals, isExpression } from './values.ts';

export function buildNotify(scope: Scope, draft: ValueOf<typeof notify>): Notify {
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
  const subject = draft.subject ? templateOf(scope, draft.subject) : [];
  const text = draft.text ? templateOf(scope, draft.text) : [];
  const headers = { ...scope, links: undefined };
  const mail = {
    attach: draft.attach?.flatMap((own) => attachmentOf(scope, own) ?? []),
    from: draft.from && textOf(headers, draft.from),
    replyTo: draft.replyTo && replyAddressOf(headers, draft.replyTo),
    invite: draft.invite && invitedRoleOf(context, draft.invite),
  };
  const isAlone =
    draft.digest === false ||
    Object.values(mail).some(Boolean) ||
    [subject, text].some(holdsSecretLink);
  return { kind: 'notify', to, subject, text, ...mail, ...(isAlone && { isSentAlone: true }) };
}

const textOf = (scope: Scope, scalar: Scalar): Template =>
  isExpression(scalar) ? [expressionAfterEquals(scope, scalar)] : templateOf(scope, scalar);

function replyAddressOf(scope: Scope, scalar: Scalar): Template {
  if (scalar.value.includes('{{') && !isExpression(scalar)) return templateOf(scope, scalar);
  const { value } = personOf(scope, scalar) ?? { value: FAULTY };
  const { root } = value;
  if (root.type.kind === 'list')
    scope.context.reporter.error(scalar.span, 'type-mismatch', '`replyTo` takes one address.');
  if (root.type.kind !== 'record') return [value];
  return [{ ...value, root: { kind: 'member', type: TEXT, target: root, name: 'email' } }];
}

function attachmentOf(scope: Scope, scalar: Scalar): Attachment | undefined {
  const { reporter, entities } = scope.context;
  if (isExpression(scalar)) {
    const files = expressionAfterEquals(scope, scalar);
    const { type } = files.root;
    if (files === FAULTY || itemType(type).kind === 'file') return { files };
    const message = `Expected a file or a list of files, but this is ${describeType(type)}.`;
    return reporter.error(scalar.span, 'type-mismatch', message);
  }
  const { record } = scope.variables;
  const entity = record?.kind === 'record' ? findNamed(entities, record.entity) : undefined;
  const owner = entity?.name ?? 'A call without a record';
  const document = resolve(scope.context, scalar, entity?.documents ?? [], 'document', owner);
  return document && { document };
}

function invitedRoleOf(context: Context, name: Scalar): string | undefined {
  const role: Pick<Role, 'name' | 'signUp'> | undefined = resolve(
    context,
    name,
    context.roles,
    'role',
  );
  if (!role || role.signUp) return role?.name;
  const message = `Nobody can be invited as ${quote(role.name)}, since it has no \`signUp\`.`;
  return context.reporter.error(name.span, 'invalid-value', message);
}

/** A member role stands for its holders within the record's organisation, so there must be one. */
function requireWithin({ context, variables }: Scope, role: Scalar, organisation: string): void {
  const entity = variables.record?.kind === 'record' ? variables.record.entity : '';
  if (organisationEntityOf(context.entities, entity) === organisation) return;
  const message = `\`${role.value}\` is held within each ${organisation}, and this call is about no record within one.`;
  const help = 'Notify an ordinary role, or name the people with an expression.';
  context.reporter.error(role.span, 'outside-organisation', message, help);
}

function personOf(scope: Scope, scalar: Scalar): { value: Expression } | undefined {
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
