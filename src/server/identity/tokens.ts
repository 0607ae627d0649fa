import type { ApiToken, NewApiToken } from '../../core/api/identity.ts';
import { fault, invalid, refusal } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { DAY } from '../../core/values/duration.ts';
import { audit } from '../../engine/audit.ts';
import { signOutEvent } from '../../engine/change-events.ts';
import type { Context } from '../../engine/context.ts';
import { earlierResult, type KeyedRequest, keepResult } from '../../engine/write/idempotency.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { digest, issue } from './credentials.ts';

const LONGEST_NAME = 100;
const MOST_DAYS = 3650;
const MOST_TOKENS = 100;
/** A token's id is the start of its hash, which tells nothing of the token. */
const ID_LENGTH = 24;

export interface TokenRequest {
  name?: string;
  expiresInDays?: number;
}

/** Those that have not expired, newest first. */
export async function tokensOf({ reader, now }: Context, person: string): Promise<ApiToken[]> {
  const rows = await credentialsTable.heldBy(reader, person, 'token', now);
  return rows.map(({ hash, name, created_at: createdAt, expires_at: expiresAt }) => ({
    id: hash.slice(0, ID_LENGTH),
    name,
    createdAt,
    expiresAt,
  }));
}

function outOfRange(field: string, message: Message, kind: 'min' | 'max', bound: number) {
  return invalid([
    fault('OUT_OF_RANGE', field, message, { limit: { kind, value: String(bound) } }),
  ]);
}

export async function createToken(
  writing: WriteContext,
  person: string,
  { name: given, expiresInDays: days }: TokenRequest = {},
): Promise<NewApiToken> {
  const name = given?.trim() || null;
  if (name && name.length > LONGEST_NAME)
    throw outOfRange('name', (m) => m.accounts.tokenName(LONGEST_NAME), 'max', LONGEST_NAME);
  if (days !== undefined && (days < 1 || days > MOST_DAYS)) {
    const bound = days < 1 ? (['min', 1] as const) : (['max', MOST_DAYS] as const);
    throw outOfRange('expiresInDays', (m) => m.accounts.tokenDays(MOST_DAYS), bound[0], bound[1]);
  }
  if ((await tokensOf(writing, person)).length >= MOST_TOKENS)
    throw refusal('IN_USE', (m) => m.accounts.tooManyTokens(MOST_TOKENS));
  const lifetime = days && days * DAY;
  const token = await issue(writing.app, writing.transaction, 'token', person, { name, lifetime });
  const id = digest(token).slice(0, ID_LENGTH);
  await audit(writing, 'tokenIssued', person, { token: { id, name } });
  const stored = (await tokensOf(writing, person)).find((other) => other.id === id) as ApiToken;
  return { ...stored, token };
}

/** A token's secret is not kept, so a repeat revokes the token whose answer was lost and makes another. */
export async function createTokenOnce(
  writing: WriteContext,
  person: string,
  request: TokenRequest,
  keyed: KeyedRequest | undefined,
): Promise<NewApiToken> {
  if (!keyed) return createToken(writing, person, request);
  const earlier = await earlierResult<{ token: string }>(writing, keyed, keyed.request);
  const lost = (await tokensOf(writing, person)).find(({ id }) => id === earlier?.token);
  if (lost) await revokeTokens(writing, person, lost.id);
  const created = await createToken(writing, person, request);
  await keepResult(writing, keyed, keyed.request, { token: created.id });
  return created;
}

/** Revokes one of a person's tokens, or all of them if no id is given. */
export async function revokeTokens(
  writing: WriteContext,
  person: string,
  only?: string,
): Promise<void> {
  const tokens = (await tokensOf(writing, person)).filter(
    ({ id }) => only === undefined || id === only,
  );
  if (only !== undefined && tokens.length === 0)
    throw refusal('NOT_FOUND', (m) => m.accounts.noSuchToken);
  for (const { id, name } of tokens) {
    await credentialsTable.removeByStartOfHash(writing.transaction, person, id);
    await audit(writing, 'tokenRevoked', person, { token: { id, name } });
  }
  writing.changeEvents.add(signOutEvent(person));
}
