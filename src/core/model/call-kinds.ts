import type { OfKind } from '../kinds.ts';
import type { Call, Trigger } from './call.ts';

/** What a call does when it is set off. */
export type CallAction = Trigger['action'];
export type CallKind = CallAction['kind'];

interface CallDefinition<Action> {
  /** Whether it ends in success or failure, which a handler or a scenario can take up. */
  hasReply: boolean;
  /** Whether it can write as the system, and so fire any transition without a grant. */
  actsAsSystem: boolean;
  /** The environment variables that it needs in order to be sent. */
  variables(action: Action): string[];
  /** The roles whose people it is addressed to. */
  roles(action: Action): string[];
}

/** The environment variables that a request names, whether it is declared or already queued. */
export function variablesIn(request: {
  url: readonly unknown[];
  headers: readonly { value: readonly unknown[] }[];
  sign?: string;
}): string[] {
  const parts = [...request.url, ...request.headers.flatMap((header) => header.value)];
  const names = parts.flatMap((part) =>
    typeof part === 'object' && part && 'env' in part ? String(part.env) : [],
  );
  return [...new Set(request.sign ? [...names, request.sign] : names)];
}

/** Messages list the kinds in this order. */
export const CALL_KINDS: { [Kind in CallKind]: CallDefinition<OfKind<CallAction, Kind>> } = {
  notify: {
    hasReply: false,
    actsAsSystem: false,
    variables: () => [],
    roles: ({ to }) => to.flatMap((recipient) => ('role' in recipient ? recipient.role : [])),
  },
  http: { hasReply: true, actsAsSystem: false, variables: variablesIn, roles: () => [] },
  code: { hasReply: true, actsAsSystem: true, variables: () => [], roles: () => [] },
};

/** What a call does on each of its events, or on its schedule. All are of one kind. */
export const actionsOfCall = ({ triggers, schedule }: Call) =>
  (schedule ? [schedule] : triggers).map(({ action }) => action);

export function traitsOfCall(call: Call) {
  const all = actionsOfCall(call).map((action) => {
    const definition: CallDefinition<CallAction> = CALL_KINDS[action.kind];
    return { definition, action };
  });
  return {
    hasReply: all.every(({ definition }) => definition.hasReply),
    actsAsSystem: all.some(({ definition }) => definition.actsAsSystem),
    variables: [...new Set(all.flatMap(({ definition, action }) => definition.variables(action)))],
    roles: [...new Set(all.flatMap(({ definition, action }) => definition.roles(action)))],
  };
}

/** What the outbox sends: each kind of call as it is, except that a notification leaves as mail. */
export type DeliveryKind = Exclude<CallKind, 'notify'> | 'email';

interface DeliveryDefinition {
  /** Whether `dev` holds it back until the author types in its reply. */
  isAnsweredByAuthor: boolean;
}

export const DELIVERY_KINDS: Record<DeliveryKind, DeliveryDefinition> = {
  http: { isAnsweredByAuthor: true },
  code: { isAnsweredByAuthor: false },
  email: { isAnsweredByAuthor: false },
};

export const deliveryKindOf = (kind: CallKind): DeliveryKind =>
  kind === 'notify' ? 'email' : kind;
