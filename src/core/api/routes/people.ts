import {
  type Access,
  type ApiToken,
  type AuditEntry,
  type NewApiToken,
  type OpenAssignment,
  SECOND_FACTOR_POLICIES,
  type SecurityPolicy,
  type WaitingCount,
} from '../identity.ts';
import type { RouteTable } from '../route.ts';
import {
  arrayOf,
  closed,
  component,
  FLAG,
  INTEGER,
  object,
  oneOf,
  opaque,
  optional,
  TEXT,
  TEXT_OR_NULL,
} from '../schema.ts';
import { itemsOf, PAGING, paged } from './shapes.ts';

const ACCESS = component<Access>('_Access', {
  password: FLAG,
  companyAccount: FLAG,
  secondFactor: FLAG,
  secondFactorRequired: FLAG,
  recoveryCodesLeft: INTEGER,
});

const TOKEN = { id: TEXT, name: TEXT_OR_NULL, createdAt: TEXT, expiresAt: TEXT_OR_NULL };
const TOKENS = itemsOf(component<ApiToken>('_Token', TOKEN));

const ISSUES_TOKEN = {
  description: 'The token is shown this once.',
  body: closed(object({ name: optional(TEXT), expiresInDays: optional(INTEGER) })),
  result: component<NewApiToken>('_NewToken', { ...TOKEN, token: TEXT }),
};

const WAITING_COUNT = component<WaitingCount>('_WaitingCount', {
  entity: TEXT,
  entityLabel: TEXT,
  count: INTEGER,
});

const OPEN_ASSIGNMENT = component<OpenAssignment>('_HeldWork', {
  entity: TEXT,
  field: TEXT,
  entityLabel: TEXT,
  fieldLabel: TEXT,
  count: INTEGER,
});

const POLICY = { secondFactor: oneOf(SECOND_FACTOR_POLICIES) };
const SECURITY_POLICY = component<SecurityPolicy>('_SecurityPolicy', POLICY);

/** People are records of User. These routes are about how they sign in. */
export const PEOPLE_ROUTES = {
  'GET /api/me/access': {
    id: 'getOwnAccess',
    summary: 'How the caller can sign in',
    access: 'person',
    result: ACCESS,
  },
  'GET /api/me/tokens': {
    id: 'getOwnTokens',
    summary: "The caller's API tokens",
    access: 'person',
    result: TOKENS,
  },
  'POST /api/me/tokens': {
    id: 'issueOwnToken',
    summary: 'Make an API token, when signed in with a cookie',
    access: 'person',
    headers: ['Idempotency-Key'],
    ...ISSUES_TOKEN,
  },
  'DELETE /api/me/tokens': {
    id: 'revokeOwnTokens',
    summary: "Revoke all the caller's tokens",
    access: 'person',
    headers: ['Idempotency-Key'],
  },
  'DELETE /api/me/tokens/:token': {
    id: 'revokeOwnToken',
    summary: "Revoke one of the caller's tokens",
    access: 'person',
    headers: ['Idempotency-Key'],
  },
  'GET /api/people/:id/access': {
    id: 'getAccess',
    summary: 'How a person can sign in',
    access: 'administrator',
    result: ACCESS,
  },
  'GET /api/people/:id/tokens': {
    id: 'getTokens',
    summary: "A person's API tokens",
    access: 'administrator',
    result: TOKENS,
  },
  'POST /api/people/:id/tokens': {
    id: 'issueToken',
    summary: 'Make an API token for a person',
    access: 'administrator',
    headers: ['Idempotency-Key'],
    ...ISSUES_TOKEN,
  },
  'DELETE /api/people/:id/tokens': {
    id: 'revokeTokens',
    summary: "Revoke all a person's tokens",
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'DELETE /api/people/:id/tokens/:token': {
    id: 'revokeToken',
    summary: "Revoke one of a person's tokens",
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'POST /api/people/:id/password-link': {
    id: 'issuePasswordLink',
    summary: "Make a link that sets a person's password",
    access: 'administrator',
    result: object({ url: TEXT }),
  },
  'POST /api/people/:id/invitation': {
    id: 'invite',
    summary: 'Mail a person an invitation',
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'GET /api/people/:id/work': {
    id: 'getHeldWork',
    summary: 'How many unfinished records name a person, and how many wait for them',
    access: 'administrator',
    query: object({
      keeping: optional(
        TEXT,
        'Roles, with commas, or `public` for none. `waiting` then counts only what they would lose if they kept just these',
      ),
    }),
    result: object({ items: arrayOf(OPEN_ASSIGNMENT), waiting: arrayOf(WAITING_COUNT) }),
  },
  'DELETE /api/people/:id/sessions': {
    id: 'endSessions',
    summary: 'Sign a person out everywhere',
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'DELETE /api/people/:id/second-factor': {
    id: 'resetSecondFactor',
    summary: "Remove a person's second factor",
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'DELETE /api/people/:id/company-account': {
    id: 'unlinkCompanyAccount',
    summary: "Unlink a person's company account",
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'POST /api/people/:id/erasure': {
    id: 'erasePerson',
    summary: "Erase a deactivated person's name, address and added fields for good",
    access: 'administrator',
    headers: ['Idempotency-Key'],
  },
  'GET /api/audit': {
    id: 'getAudit',
    summary: 'The audit log, newest first',
    access: 'administrator',
    query: object({ person: optional(TEXT, 'Only the entries about this person'), ...PAGING }),
    result: object(
      paged(opaque<AuditEntry>('`at`, `event`, `person`, `by`, and what the event adds.')),
    ),
  },
  'GET /api/security': {
    id: 'getSecurityPolicy',
    summary: 'Who must have a second factor',
    access: 'administrator',
    result: SECURITY_POLICY,
  },
  'PATCH /api/security': {
    id: 'setSecurityPolicy',
    summary: 'Change who must have a second factor',
    access: 'administrator',
    body: object(POLICY),
    result: SECURITY_POLICY,
  },
} satisfies RouteTable;
