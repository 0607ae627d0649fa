import type { Person } from '../../core/access/actor.ts';
import type { SecondStep, SignInMethod } from '../../core/api/identity.ts';
import { audit } from '../../engine/audit.ts';
import { signOutEvent } from '../../engine/change-events.ts';
import type { WriteContext } from '../../engine/write/write-context.ts';
import type { Reader } from '../../store/database.ts';
import { credentialsTable } from '../../store/tables/credentials.ts';
import { secondFactorsTable } from '../../store/tables/second-factors.ts';
import { HOUR, issue, LIFETIMES } from './credentials.ts';
import { needsSecondFactor } from './policy.ts';

/** The provider is asked again after this long, which is when a leaver or a lost group shows. */
const SESSION_LIFETIMES = { password: LIFETIMES.session, company: 12 * HOUR };

/** What someone has shown of who they are, and from which network address. */
export interface Proof {
  method: SignInMethod;
  factors: number;
  from: string;
  /** When the session ends that this one takes the place of, if it must not outlast it. */
  until?: number;
}

/** The secret of a session; with a `step`, of a challenge, which opens nothing but that step. */
export interface Admission extends Partial<SecondStep> {
  secret: string;
}

export async function hasSecondFactor(reader: Reader, person: string): Promise<boolean> {
  return Boolean((await secondFactorsTable.of(reader, person))?.confirmed_at);
}

/** Every way in ends here, so none of them can miss the second factor. */
export async function admit(
  writing: WriteContext,
  person: Person,
  { method, factors, from, until = Infinity }: Proof,
): Promise<Admission> {
  const { app, transaction } = writing;
  if (factors < 2) {
    const isEnrolled = await hasSecondFactor(transaction, person.id);
    if (isEnrolled || (await needsSecondFactor(writing, person))) {
      const secret = await issue(app, transaction, 'challenge', person.id, { method });
      return { secret, step: isEnrolled ? 'code' : 'enrol' };
    }
  }
  await audit({ ...writing, actor: person }, 'signedIn', person.id, { method, from });
  const lifetime = Math.min(SESSION_LIFETIMES[method], until - app.clock());
  const session = { method, factors, lifetime };
  return { secret: await issue(app, transaction, 'session', person.id, session) };
}

export async function endSessions(
  { transaction, changeEvents }: WriteContext,
  person: string,
): Promise<void> {
  await credentialsTable.removeAll(transaction, 'session', person);
  await credentialsTable.removeAll(transaction, 'challenge', person);
  changeEvents.add(signOutEvent(person));
}
