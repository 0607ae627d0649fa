import { randomInt } from 'node:crypto';
import type { Person } from '../../core/access/actor.ts';
import type { Enrolment } from '../../core/api/identity.ts';
import { fault, invalid, type Refusal, refusal } from '../../core/errors.ts';
import type { Message } from '../../core/messages/catalogue.ts';
import { audit } from '../../engine/audit.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { type SecondFactorRow, secondFactorsTable } from '../../store/tables/second-factors.ts';
import { findCredential, HOUR, issue, revoke } from './credentials.ts';
import { openSeed, sealSeed } from './seeds.ts';
import { endSessions, hasSecondFactor } from './sessions.ts';

const STEP_MS = 30_000;
/** After these, each wrong code doubles a wait, so that a million codes cannot be tried. */
const FREE_FAILURES = 5;
const LONGEST_WAIT_MS = 6 * HOUR;

const RECOVERY_CODES = 10;
/** 24 of 32 characters are 120 bits, enough for a plain hash. None looks like another. */
const RECOVERY_ALPHABET = 'abcdefghijkmnpqrstuvwxyz23456789';
const RECOVERY_LENGTH = 24;

/** Encrypts the seeds, if the operator has set one. */
export type SeedKey = Buffer | undefined;

const library = () => import('otpauth');
const wrongCode = () => invalid([fault('WRONG_CODE', 'code', (m) => m.accounts.wrongCode)]);

/** Makes the seed for an authenticator app. Signing in does not ask for it until `confirmSecondFactor`. */
export async function beginEnrolment(
  { app, transaction }: WriteContext,
  person: Person,
  key: SeedKey,
): Promise<Enrolment> {
  if (await hasSecondFactor(transaction, person.id))
    throw refusal('WRONG_STATE', (m) => m.accounts.hasSecondFactor);
  const { Secret, TOTP } = await library();
  const secret = new Secret({ size: 20 });
  await secondFactorsTable.remove(transaction, person.id);
  await secondFactorsTable.insert(transaction, {
    person: person.id,
    seed: sealSeed(key, person.id, secret.base32),
    last_step: 0,
    failures: 0,
  });
  const issuer = (app.model.purpose.name ?? 'Ninefold').replaceAll(':', ' ');
  return {
    secret: secret.base32,
    uri: new TOTP({ issuer, label: person.email, secret }).toString(),
  };
}

/** The time step that a code belongs to, allowing one either way for a clock that is off. */
async function stepOf(seed: string, token: string, timestamp: number): Promise<number> {
  const { Secret, TOTP } = await library();
  const offset = TOTP.validate({ token, secret: Secret.fromBase32(seed), timestamp, window: 1 });
  return offset === null ? 0 : Math.floor(timestamp / STEP_MS) + offset;
}

function waitAfter({ failures, failed_at: failedAt }: SecondFactorRow, now: number): number {
  if (!failedAt || failures < FREE_FAILURES) return 0;
  const wait = Math.min(STEP_MS * 2 ** (failures - FREE_FAILURES), LONGEST_WAIT_MS);
  return Date.parse(failedAt) + wait - now;
}

async function useRecoveryCode(writing: WriteContext, person: string, secret: string) {
  const code = { kind: 'recovery', secret } as const;
  if ((await findCredential(writing.app, writing.transaction, code))?.person !== person)
    return false;
  await revoke(writing.transaction, code);
  await audit(writing, 'recoveryCodeUsed', person);
  return true;
}

/**
 * Spends a code from the app, or a recovery code. A refusal is given back, not thrown, since the
 * count of failures has to be committed.
 */
export async function spendCode(
  writing: WriteContext,
  person: string,
  key: SeedKey,
  typed: string,
): Promise<Refusal | undefined> {
  const { transaction } = writing;
  const now = Date.parse(writing.now);
  const factor = await secondFactorsTable.of(transaction, person);
  if (!factor) throw refusal('WRONG_STATE', (m) => m.accounts.noSecondFactor);
  const code = typed.replace(/[\s-]/g, '').toLowerCase();
  let step = factor.last_step;
  if (/^\d{6}$/.test(code)) {
    const seconds = Math.ceil(waitAfter(factor, now) / 1000);
    if (seconds > 0) {
      const message: Message = (m) => m.accounts.tooManyCodes(seconds);
      throw refusal('RATE_LIMITED', message);
    }
    const seed = openSeed(key, person, factor.seed);
    if (!seed) throw refusal('UNAVAILABLE', (m) => m.accounts.wrongSeedKey);
    step = await stepOf(seed, code, now);
    if (step <= factor.last_step) {
      await secondFactorsTable.noteFailure(transaction, person, writing.now);
      return wrongCode();
    }
  } else if (!(await useRecoveryCode(writing, person, code))) return wrongCode();
  await secondFactorsTable.noteSuccess(transaction, person, step);
  return undefined;
}

/** Makes new recovery codes, and revokes the earlier ones. */
export async function newRecoveryCodes({ app, transaction }: WriteContext, person: string) {
  await credentialsTable.removeAll(transaction, 'recovery', person);
  const pick = () => RECOVERY_ALPHABET[randomInt(RECOVERY_ALPHABET.length)];
  const codes = Array.from({ length: RECOVERY_CODES }, () =>
    Array.from({ length: RECOVERY_LENGTH }, pick).join(''),
  );
  for (const secret of codes) await issue(app, transaction, 'recovery', person, { secret });
  return codes.map((code) => code.replace(/.{6}(?!$)/g, '$&-'));
}

/** Ends every session, since none of them has shown the new factor. Gives the recovery codes. */
export async function confirmSecondFactor(
  writing: WriteContext,
  person: string,
): Promise<string[]> {
  const confirmed = await secondFactorsTable.confirm(writing.transaction, person, writing.now);
  if (confirmed === 0) throw refusal('WRONG_STATE', (m) => m.accounts.hasSecondFactor);
  await endSessions(writing, person);
  await audit(writing, 'secondFactorAdded', person);
  return newRecoveryCodes(writing, person);
}

export async function removeSecondFactor(writing: WriteContext, person: string): Promise<void> {
  const { transaction } = writing;
  if (!(await hasSecondFactor(transaction, person))) return;
  await secondFactorsTable.remove(transaction, person);
  await credentialsTable.removeAll(transaction, 'recovery', person);
  await endSessions(writing, person);
  await audit(writing, 'secondFactorRemoved', person);
}
