import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { fault, invalid } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { codePointLength } from '../../core/values/text.ts';
import type { Connection, Reader } from '../../store/database.ts';
import { passwordsTable } from '../../store/tables/passwords.ts';

const SHORTEST = 8;
const LONGEST = 256;
/** 32 MiB and three passes. A hash carries its own settings, so these can be raised. */
const COST = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { ...cost, maxmem: 256 * cost.N * cost.r };
    scrypt(password.normalize('NFKC'), salt, 32, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

async function isCommon(password: string): Promise<boolean> {
  const { dictionary } = await import('@zxcvbn-ts/language-common');
  return dictionary['passwords-common'].includes(password.normalize('NFKC').toLowerCase());
}

export async function hashPassword(password: string): Promise<string> {
  const length = codePointLength(password);
  if (length < SHORTEST || length > LONGEST) {
    const limit =
      length < SHORTEST
        ? ({ kind: 'min', value: String(SHORTEST) } as const)
        : ({ kind: 'max', value: String(LONGEST) } as const);
    throw invalid([
      fault('OUT_OF_RANGE', 'password', (m) => m.accounts.passwordLength(SHORTEST, LONGEST), {
        limit,
      }),
    ]);
  }
  if (await isCommon(password)) {
    const message: Message = (m) => m.accounts.commonPassword;
    throw invalid([fault('COMMON_PASSWORD', 'password', message)]);
  }
  const salt = randomBytes(16).toString('base64url');
  return [
    'scrypt',
    COST.N,
    COST.r,
    COST.p,
    salt,
    (await derive(password, salt, COST)).toString('base64url'),
  ].join(':');
}

export async function storePassword(
  transaction: Connection,
  person: string,
  hash: string,
): Promise<void> {
  await passwordsTable.put(transaction, person, hash);
}

export function storedPassword(
  reader: Reader,
  person: string | undefined,
): Promise<string | undefined> {
  return passwordsTable.hashOf(reader, person ?? '');
}

/** Takes as long for a person who has no password, or does not exist, as for one who does. */
export async function matchesPassword(
  stored: string | undefined,
  password: string,
): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = '', key] = stored?.split(':') ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}

export async function requirePassword(stored: string | undefined, current: string): Promise<void> {
  if (await matchesPassword(stored, current)) return;
  const message: Message = (m) => m.accounts.notPresentPassword;
  throw invalid([fault('INVALID', 'current', message)]);
}
